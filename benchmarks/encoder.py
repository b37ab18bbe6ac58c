"""Measures the encoder: `python -m benchmarks.encoder CHECK…`. docs/encoders.md has the figures.

On a CPU it counts processor seconds on one thread, and on a GPU seconds on the clock.
"""

import json
import random
import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from sklearn.linear_model import LogisticRegression

from benchmarks.encoder_plain import Plain
from benchmarks.ranking_data import FILES, Document, corpus, examples, whole_table
from classifier.encoder import backend
from classifier.encoder.blend import Weights
from classifier.encoder.combined import Combined, Encoder, Scope
from classifier.encoder.contract import FOLDER, WEIGHTS, Job, Paths
from classifier.encoder.hardware import Memory, best_device, has_bf16
from classifier.encoder.options import Approach, Strategy, resolve
from classifier.encoder.predictor import Predictor, features
from classifier.encoder.study import Study
from classifier.evidence.arrays import Array
from classifier.ranking.engine import Engine
from classifier.ranking.results import Query
from classifier.training.metrics import Answer, scores
from classifier.training.run import train

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES.setdefault("long-dev", FILES["long-train"].with_name("long-dev.jsonl.gz"))
GPU = backend.has_gpu()
clock = time.perf_counter if GPU else time.process_time


def report(name: str, **figures: Any) -> None:
    print(json.dumps({"check": name, **figures}), flush=True)


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = clock()
    return work(), round(clock() - start, 1)


def subset(name: str, size: int) -> list[Document]:
    return random.Random(0).sample(corpus(name), size)


def answers(documents: Sequence[Document], labels: Sequence[Paths], probabilities: Array) -> list[Answer]:
    return [
        Answer(document.codes, [labels[index][0][-1] for index in np.argsort(-row)[:3]], row.max())
        for document, row in zip(documents, probabilities, strict=True)
    ]


def figures(found: Sequence[Answer], against: Sequence[Answer] = ()) -> dict[str, str]:
    """Each score, or its paired gain, with half the width of its 95% bootstrap interval."""

    def measure(rows: Sequence[int]) -> Array:
        ours, theirs = (scores([side[row] for row in rows if side]) for side in (found, against))
        return np.array([ours[name] - theirs.get(name, 0) for name in names])

    names, rows = ("top1", "top3", "macro_f1"), range(len(found))
    errors = np.std([measure(random.Random(seed).choices(rows, k=len(rows))) for seed in range(200)], axis=0)
    return {
        name: f"{x:.3f} ± {1.96 * e:.3f}" for name, x, e in zip(names, measure(rows), errors, strict=True)
    }


def fit(study: Study, into: Path, **recipe: Any) -> float:
    """Returns the seconds from loading the encoder to saving it. Early stopping is left out."""
    job = Job(
        options=resolve(recipe, gpu=GPU),
        lessons=study.lessons(),
        checks=[],
        checkpoints=Path(mkdtemp(dir=into.parent)),
    )
    return timed(lambda: backend.fit(job, into))[1]


def study_of(documents: Sequence[Document]) -> Study:
    return Study(examples(documents), whole_table(), Scope())


def claims(work: Path, encoder: str) -> None:
    """The encoder alone. It leaves the model for the next three checks."""
    dev, folder = corpus("claims-dev"), work / "claims" / FOLDER
    folder.parent.mkdir()
    seconds = fit(study_of(corpus("claims-train")), folder, encoder=encoder, max_steps=0 if GPU else 364)
    (work / "seconds").write_text(str(seconds))
    model = backend.load(folder)
    found = answers(dev, model.labels, model.probabilities([one.text for one in dev]))
    report("encoder alone", seconds=seconds, **figures(found))


def combined(work: Path, encoder: str) -> None:
    """The gain on the sparse engine: as the held-out cases decide, and with the encoder forced in."""
    sparse, folder = Path(mkdtemp(dir=work)), work / "claims" / FOLDER
    train(examples(corpus("claims-train")), whole_table(), into=sparse, champion=None, cache=work)
    engine, forced, dev = (
        Engine(whole_table(), model=sparse, cache=work),
        Encoder(folder),
        corpus("claims-dev"),
    )
    report("held out", **study_of(corpus("claims-train")).judge(folder, engine))
    forced.weights = {"summary": Weights(sparse=0.9, encoder=0.1)}
    alone: list[Answer] = []
    for name, encoders in {"sparse": [], "gain": [Encoder(folder)], "forced gain": [forced]}.items():
        ranked = Combined(engine, whole_table(), encoders).rank([Query(one.text) for one in dev], 3)
        found = [
            Answer(one.codes, [s.code for s in ranking.suggestions], ranking.suggestions[0].confidence)
            for one, (ranking, _) in zip(dev, ranked, strict=True)
        ]
        report(name, asked=sum(bool(one.encoder) for one in ranked), **figures(found, alone))
        alone = alone or found


def plain(work: Path, encoder: str) -> None:
    """The plain fine-tune, for as long as `claims` took."""
    cases, dev = [(one.text, one.codes[0]) for one in corpus("claims-train")], subset("claims-dev", 400)
    texts, seconds = [one.text for one in dev], float((work / "seconds").read_text())
    theirs = Plain(
        encoder,
        [code for _, code in cases],
        tokens=160,
        device=best_device().type,
        bf16=has_bf16(best_device()),
    )
    seen = theirs.fit(cases, seconds, clock)
    found = answers(dev, [((code,),) for code in theirs.codes], theirs.probabilities(texts))
    report("plain fine-tune", seconds=seconds, cases_seen=seen, **figures(found))
    ours = backend.load(work / "claims" / FOLDER)
    report("gain on it", **figures(answers(dev, ours.labels, ours.probabilities(texts)), found))


def deep(work: Path, encoder: str) -> None:
    """Two models with every layer, for `benchmarks.encoder_inference`, as a CPU cannot train one in time.

    `full` has the windows of that preset and is good only for timing. `frozen` has a head fitted on what the
    untrained layers make of a text's first tokens, so any drift of the layers shows in its answers.
    """
    study = study_of(subset("claims-train", 2000))
    untrained = {"encoder": encoder, "preset": "full", "max_steps": 1, "batch": 1, "rate": 0, "word_rate": 0}
    fit(study_of(subset("claims-train", 20)), work / "full", **untrained)
    fit(study, work / "frozen", **untrained, head_rate=0, strategy=Strategy.FIRST, window=48)
    model, lessons = Predictor(work / "frozen", torch.device("cpu"), exact=True), study.lessons()
    with torch.no_grad():
        cut = model.cutter.cut([lesson.text for lesson in lessons])
        read = features(model.network, cut, Memory(torch.device("cpu")))[:, -1].numpy()
    labels = [model.labels.index(lesson.label) for lesson in lessons]
    head = LogisticRegression(C=0.1, max_iter=300).fit(read, labels)
    weights = load_file(work / "frozen" / WEIGHTS)
    weights["heads.2.weight"], weights["heads.2.bias"] = head.coef_.copy(), head.intercept_
    save_file(weights, work / "frozen" / WEIGHTS)


def approaches(work: Path, encoder: str) -> None:
    """Right at the root, at the node below it, and at the subject."""
    study, dev = study_of(subset("claims-train", 3000)), subset("claims-dev", 600)
    truths = [[tuple(whole_table().path(code)) for code in one.codes] for one in dev]
    for approach in Approach:
        fit(
            study,
            work / approach,
            encoder=encoder,
            approach=approach,
            max_steps=0 if GPU else 100,
            batch=8 + 24 * GPU,
        )
        model = backend.load(work / approach)
        probabilities = model.probabilities([one.text for one in dev])

        def agreement(depth: int, labels: Sequence[Paths] = model.labels) -> Array:
            right = [{path[:depth] for path in paths} for paths in truths]
            return np.array([[any(path[:depth] in ok for path in label) for label in labels] for ok in right])

        for told in (True,) if approach == Approach.GROUP else (False, True):
            chosen = (probabilities * (agreement(1) if told else 1)).argmax(axis=1)
            levels = [round(agreement(depth)[range(len(dev)), chosen].mean(), 3) for depth in (1, 2, 99)]
            report(approach, told_the_root=told, levels=levels)


def long(work: Path, encoder: str) -> None:
    """Each way of reading a long text."""
    study, dev = study_of(subset("long-train", 600)), subset("long-dev", 200)
    for strategy in Strategy:
        budget = {} if GPU or strategy == Strategy.SECTIONS else {"budget": 2048}
        sizes = {} if GPU else {"layers": 1, "batch": 8, "trained_windows": 2}
        seconds = fit(study, work / strategy, encoder=encoder, strategy=strategy, **budget, **sizes)
        model = backend.load(work / strategy)
        found = answers(dev, model.labels, model.probabilities([one.text for one in dev]))
        report(strategy, seconds=seconds, **figures(found))


def main() -> None:
    checks = {check.__name__: check for check in (claims, combined, plain, deep, approaches, long)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="+", choices=checks, help="combined and plain need claims")
    parser.add_argument("--encoder", default=MINILM)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the models")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    if not GPU:
        torch.set_num_threads(1)
    for name in arguments.checks:
        checks[name](arguments.work, arguments.encoder)


if __name__ == "__main__":
    main()
