"""Served encoders against a plain fp32 loop: `python -m benchmarks.encoder_inference FOLDER[:SIZE]…`.

Each folder is a trained encoder's. The sides have the same weights and windows, and take turns.
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.encoder import GPU, answers, clock, figures, report, subset
from benchmarks.encoder_plain import BATCH, plain_loop
from benchmarks.ranking_data import Document
from classifier.encoder import backend
from classifier.encoder.hardware import best_device
from classifier.encoder.predictor import Predictor
from classifier.evidence.arrays import Array

_A_TURN = 32 * BATCH if GPU else BATCH


def compare(folder: Path, documents: Sequence[Document], *, unpadded: bool) -> None:
    served, exact = backend.load(folder), Predictor(folder, best_device(), exact=True)
    sides: dict[str, Callable[[Sequence[str]], Array]] = {
        "served": served.probabilities,
        "plain": partial(plain_loop, exact),
    }
    if unpadded:
        sides["unpadded"] = partial(plain_loop, exact, batch=1)
    texts, seconds, found = [one.text for one in documents], dict.fromkeys(sides, 0.0), defaultdict(list)
    exact.cutter.cut(texts)  # Or the first side would fill the caches of masking for the others.
    for work in sides.values():
        work(texts[:2])
    for start in range(0, len(texts), _A_TURN):
        for name, work in sides.items():
            began = clock()
            found[name].append(work(texts[start : start + _A_TURN]))
            seconds[name] += clock() - began
    ours, theirs = np.vstack(found["served"]), np.vstack(found["plain"])
    report(
        str(folder),
        texts=len(texts),
        seconds={name: round(spent, 1) for name, spent in seconds.items()},
        times_as_fast={name: round(seconds[name] / seconds["served"], 2) for name in list(sides)[1:]},
        same_first=round(np.mean(ours.argmax(axis=1) == theirs.argmax(axis=1)), 4),
        change=figures(answers(documents, served.labels, ours), answers(documents, served.labels, theirs)),
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", metavar="FOLDER[:SIZE]", help="by default, 800 texts")
    parser.add_argument("--corpus", default="claims-dev", choices=["claims-dev", "long-dev"])
    parser.add_argument("--unpadded", action="store_true", help="also time fp32 with one text at a time")
    arguments = parser.parse_args()
    if not GPU:
        torch.set_num_threads(1)
    for model in arguments.models:
        folder, _, size = model.partition(":")
        compare(Path(folder), subset(arguments.corpus, int(size or 800)), unpadded=arguments.unpadded)


if __name__ == "__main__":
    main()
