"""Scores for ranked subjects."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np


class Answer(NamedTuple):
    """What was suggested for a case, beside what was right."""

    accepted: Sequence[str]
    """The right subjects. The first names the case's class in the macro average."""
    suggested: Sequence[str]
    confidence: float
    """Of the first suggestion."""

    def right_within(self, places: int) -> bool:
        return any(code in self.accepted for code in self.suggested[:places])


def scores(answers: Collection[Answer]) -> dict[str, float]:
    """Top-1, top-3, macro-F1, coverage at 90% precision and calibration error. Empty for no answers."""
    if not answers:
        return {}
    right = np.array([answer.right_within(1) for answer in answers])
    confidences = np.array([answer.confidence for answer in answers])
    gaps = np.bincount(np.minimum(confidences * 10, 9).astype(int), confidences - right)

    order = np.argsort(-confidences)
    taken = np.arange(1, len(order) + 1)
    last_of_tie = np.diff(confidences[order], append=-1) < 0
    precise = np.cumsum(right[order]) >= 0.9 * taken
    return {
        "top1": float(right.mean()),
        "top3": float(np.mean([answer.right_within(3) for answer in answers])),
        "macro_f1": _macro_f1(answers),
        "coverage_at_90": float(taken[last_of_tie & precise].max(initial=0) / len(order)),
        "calibration_error": float(np.abs(gaps).sum() / len(order)),
    }


def _macro_f1(answers: Collection[Answer]) -> float:
    true = Counter(answer.accepted[0] for answer in answers)
    agreed = Counter(answer.accepted[0] for answer in answers if answer.right_within(1))
    mistaken = Counter(
        code for answer in answers if not answer.right_within(1) for code in answer.suggested[:1]
    )
    return sum(2 * agreed[code] / (true[code] + agreed[code] + mistaken[code]) for code in true) / len(true)
