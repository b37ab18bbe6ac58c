"""Scores for ranked subjects."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, sparse

NO_SUGGESTION = ""
BINS = 10


class Answer(NamedTuple):
    """What was suggested for a case, beside what was right."""

    accepted: Sequence[str]
    """The right subjects. The first names the case's class."""
    suggested: Sequence[str]
    confidence: float
    """Of the first suggestion."""

    def right_within(self, places: int) -> bool:
        return any(code in self.accepted for code in self.suggested[:places])

    @property
    def classes(self) -> tuple[str, str]:
        """The case's class and the one it was given. A right namesake counts as the class itself."""
        first = self.suggested[0] if self.suggested else NO_SUGGESTION
        return self.accepted[0], self.accepted[0] if first in self.accepted else first


class Tally:
    """Counts for each class. `weights` says how often each answer counts, in each of several samples."""

    def __init__(self, answers: Collection[Answer], weights: Array) -> None:
        codes, places = np.unique([answer.classes for answer in answers], return_inverse=True)
        true, given = places.reshape(-1, 2).T

        def count(classes: Array, counted: Array) -> Array:
            cells = sparse(counted, np.arange(len(classes)), classes, (len(classes), len(codes)))
            return np.asarray(weights @ cells, float)

        self.codes: list[str] = codes.tolist()
        self.recorded = count(true, np.ones(len(true)))
        self.suggested = count(given, codes[given] != NO_SUGGESTION)
        self.agreed = count(true, true == given)

    def by_class(self) -> dict[str, Array]:
        """Samples by classes."""
        return _measures(self.agreed, self.recorded, self.suggested)

    def averages(self, among: Array | slice = slice(None)) -> dict[str, Array]:
        """For each sample, over some classes. The macro average is over those that some case has."""
        counts = [one[:, among] for one in (self.agreed, self.recorded, self.suggested)]
        micro = _measures(*(one.sum(axis=1) for one in counts))
        found = {f"micro_{name}": values for name, values in micro.items()}
        for name, values in _measures(*counts).items():
            for average, weights in (("macro", counts[1] > 0), ("weighted", counts[1])):
                found[f"{average}_{name}"] = (values * weights).sum(axis=1) / np.maximum(
                    weights.sum(axis=1), 1
                )
        return {name: np.where(counts[1].any(axis=1), values, np.nan) for name, values in found.items()}


def _measures(agreed: Array, recorded: Array, suggested: Array) -> dict[str, Array]:
    return {
        "precision": agreed / np.maximum(suggested, 1),
        "recall": agreed / np.maximum(recorded, 1),
        "f1": 2 * agreed / np.maximum(recorded + suggested, 1),
    }


def firsts(answers: Collection[Answer]) -> tuple[Array, Array]:
    """Whether each first suggestion is right, and its confidence."""
    right = np.array([answer.right_within(1) for answer in answers])
    return right, np.array([answer.confidence for answer in answers])


def bins_of(confidences: Array) -> Array:
    bins: Array = np.minimum(confidences * BINS, BINS - 1).astype(int)
    return bins


def by_threshold(right: Array, confidences: Array) -> tuple[Array, Array, Array]:
    """Each confidence, falling; how many cases have at least that; and how many of those are right."""
    order = np.argsort(-confidences)
    last_of_tie = np.flatnonzero(np.diff(confidences[order], append=-1) < 0)
    return confidences[order][last_of_tie], last_of_tie + 1, np.cumsum(right[order])[last_of_tie]


def scores(answers: Collection[Answer]) -> dict[str, float]:
    """Top-1, top-3, macro-F1, coverage at 90% precision and calibration error. Empty for no answers."""
    if not answers:
        return {}
    right, confidences = firsts(answers)
    gaps = np.bincount(bins_of(confidences), confidences - right)
    _, taken, hits = by_threshold(right, confidences)
    return {
        "top1": float(right.mean()),
        "top3": float(np.mean([answer.right_within(3) for answer in answers])),
        "macro_f1": float(Tally(answers, np.ones((1, len(answers)))).averages()["macro_f1"][0]),
        "coverage_at_90": float(taken[hits >= 0.9 * taken].max(initial=0) / len(answers)),
        "calibration_error": float(np.abs(gaps).sum() / len(answers)),
    }
