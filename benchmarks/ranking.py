"""The ranking engine beside Annif: `python -m benchmarks.ranking --annif VENV [--only PART]`.

VENV is an environment with `annif[fasttext,omikuji]`. The corpora are read from `TRIAGEM_SHARED`, or from a
`shared` folder beside the checkout. Run it on a quiet machine.
"""

import argparse
import os
import platform
import tempfile
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks import ranking_ablations
from benchmarks.ranking_data import corpus, large_history
from benchmarks.ranking_systems import ANNIF_BACKENDS, Annif, Cost, Suggestions, Triagem
from classifier.training.metrics import Answer, scores

PARTS = ("accuracy", "speed", "scale", "ablations")
_RESAMPLES = 500
_FEW = 500
_PROBE = 32


def answers(name: str, suggestions: Sequence[Suggestions]) -> list[Answer]:
    return [
        Answer(document.codes, [code for code, _ in found], found[0][1] if found else 0.0)
        for document, found in zip(corpus(name), suggestions, strict=True)
    ]


def with_intervals(given: list[Answer]) -> dict[str, str]:
    """Each score, and the range of 95% of its bootstrap resamples."""
    draws = np.random.default_rng(0).integers(len(given), size=(_RESAMPLES, len(given)))
    resampled = [scores([given[index] for index in draw]) for draw in draws.tolist()]
    return {
        name: "{:.3f} ({:.2f}–{:.2f})".format(
            value, *np.quantile([one[name] for one in resampled], (0.025, 0.975))
        )
        for name, value in scores(given).items()
    }


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def took(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s ({cost.cpu_seconds:.1f} s of CPU)"


class Benchmark:
    """Each system is trained once, by the first part that needs it."""

    def __init__(self, folder: Path, venv: Path | None, backends: Sequence[str]) -> None:
        self._folder, self._venv, self._backends = folder, venv, backends

    def _annifs(self, name: str, backends: Sequence[str]) -> dict[str, Annif]:
        venv = self._venv
        return {one: Annif(self._folder / f"{name}-{one}", venv, one) for one in backends} if venv else {}

    @cached_property
    def _ours(self) -> tuple[Triagem, Cost]:
        triagem = Triagem(self._folder / "trained")
        return triagem, triagem.train(corpus("claims-train"))

    @cached_property
    def _theirs(self) -> tuple[dict[str, Annif], dict[str, Cost]]:
        annifs = self._annifs("trained", self._backends)
        return annifs, {backend: annif.train(corpus("claims-train")) for backend, annif in annifs.items()}

    def accuracy(self) -> None:
        heading("Accuracy", "Set-up", "Measure", "Target", "Triagem", "Annif's best backend")
        fresh = Triagem(self._folder / "fresh")
        trained, annifs = self._ours[0], self._theirs[0]
        self._compare("petitions", "untrained", fresh, {}, top1="0.70", top3="0.88")
        self._compare("petitions", "all of claims-train", trained, annifs, top1="as above", top3="as above")
        self._compare("claims-dev", "untrained", fresh, {}, top3="0.45")
        few = self._annifs("few", [backend for backend in self._backends if backend != "fasttext"])
        for train in (fresh.train, *(annif.train for annif in few.values())):
            train(corpus("claims-train")[:_FEW])
        self._compare("claims-dev", f"first {_FEW} rows", fresh, few, top3="0.625")
        targets = {"top1": "0.55", "top3": "0.75", "macro_f1": "0.46", "coverage_at_90": "0.33"}
        self._compare(
            "claims-dev", "all of claims-train", trained, annifs, **targets, calibration_error="≤ 0.03"
        )

    def _compare(
        self, name: str, set_up: str, ours: Triagem, theirs: Mapping[str, Annif], **targets: str
    ) -> None:
        own = with_intervals(answers(name, ours.suggest(corpus(name))[0]))
        peers = {
            backend: with_intervals(answers(name, annif.suggest(corpus(name))[0]))
            for backend, annif in theirs.items()
        }
        for measure, target in targets.items():
            best = min if measure == "calibration_error" else max
            peer = best((f"{found[measure]}, {backend}" for backend, found in peers.items()), default="–")
            row(f"{name}, {set_up}", measure, target, own[measure], peer)

    def speed(self) -> None:
        (triagem, training), (annifs, trainings) = self._ours, self._theirs
        heading("Speed", "Job", "Target", "Triagem", "Annif", "Ratio")
        documents = corpus("long-train")
        ours = triagem.suggest(documents)[1]
        jobs = [("Training on claims-train, gate included", training, "omikuji", trainings.get("omikuji"))]
        fastest = min(annifs, key=lambda name: annifs[name].suggest(documents[:_PROBE])[1], default="")
        theirs = annifs[fastest].suggest(documents)[1] if fastest else None
        jobs.append((f"Classifying long-train's {len(documents)} texts", ours, fastest, theirs))
        for job, own, backend, peer in jobs:
            against = (
                (f"{took(peer)}, {backend}", f"{peer.seconds / own.seconds:.1f}x") if peer else ("–", "–")
            )
            row(job, "2x", took(own), *against)
        print("\nTriagem's times are of whole commands. Annif's classifying leaves out start-up and loading.")

    def scale(self) -> None:
        small = self._ours[1]
        large = Triagem(self._folder / "large").train(large_history(130_000, 1_000))
        heading("Training on 130,000 made-up documents over 1,000 subjects", "Measure", "Target", "Triagem")
        row("Time", "≤ 12x claims-train's", f"{took(large)}, {large.seconds / small.seconds:.1f}x")
        row("Peak memory", "< 4 GB", f"{large.gigabytes:.2f} GB")

    def ablations(self) -> None:
        columns = (
            "petitions, untrained",
            "petitions, trained",
            "claims-dev, untrained",
            "claims-dev, trained",
        )
        heading("Ablations: top-1 / top-3", "Engine", *columns)
        for ablation in ranking_ablations.ABLATIONS:
            with ranking_ablations.engines(ablation, self._folder / ablation) as engines:
                found = [
                    scores(answers(name, ranking_ablations.suggest(engine, corpus(name))))
                    for name in ("petitions", "claims-dev")
                    for engine in engines
                ]
            row(ablation, *(f"{one['top1']:.3f} / {one['top3']:.3f}" for one in found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--annif", type=Path, metavar="VENV", help="without it, only Triagem is measured")
    parser.add_argument("--backends", nargs="+", choices=[*ANNIF_BACKENDS], default=[*ANNIF_BACKENDS])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(Path(folder), arguments.annif, arguments.backends)
        for part in arguments.only:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
