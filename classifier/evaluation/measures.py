"""Scores with their bootstrap intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from classifier.evidence.arrays import Array
from classifier.training.metrics import BINS, Answer, Tally, bins_of, by_threshold, firsts

ROUNDS = 1000
_TAILS = (0.025, 0.975)
_COVERAGE_STEPS = 50

Estimate = dict[str, float]
"""`value`, and the `low` and `high` ends of its 95% interval."""
Row = dict[str, Any]


def estimate(samples: Array) -> Estimate:
    """The first sample is the cases themselves. A resample in which the measure is undefined is NaN."""
    low, high = np.nanquantile(samples, _TAILS).round(4).tolist()
    return {"value": round(float(samples[0]), 4), "low": low, "high": high}


class Bootstrap:
    """Resamples whole families, as fifty copies of one template are no more evidence than one is.

    The draws depend on the cases alone, so figures repeat, and two engines' can be subtracted.
    """

    def __init__(self, families: Sequence[int]) -> None:
        distinct, members = np.unique(families, return_inverse=True)
        draw = np.random.default_rng(0)
        self._weights = np.ones((ROUNDS + 1, len(families)), np.float32, order="F")
        for row in self._weights[1:]:
            row[:] = np.bincount(draw.integers(len(distinct), size=len(distinct)), None, len(distinct))[
                members
            ]
        self._totals = self._weights.sum(axis=1)

    def mean(self, values: Any) -> Estimate:
        return estimate(self._weights @ np.asarray(values, np.float32) / self._totals)

    def right_within(self, answers: Sequence[Answer], places: int) -> Estimate:
        return self.mean([answer.right_within(places) for answer in answers])

    def scores(self, answers: Sequence[Answer]) -> Row:
        """Top-k, and the micro, macro and weighted averages of precision, recall and F1."""
        tops = {f"top{places}": self.right_within(answers, places) for places in (1, 3, 5)}
        averages = Tally(answers, self._weights).averages()
        return {"cases": len(answers), **tops, **{name: estimate(one) for name, one in averages.items()}}

    def by_subject(self, answers: Sequence[Answer]) -> list[Row]:
        """A subject that was never suggested has no precision, and one never recorded has no recall."""
        tally = Tally(answers, self._weights)
        bases = {
            "precision": tally.suggested,
            "recall": tally.recorded,
            "f1": tally.recorded + tally.suggested,
        }
        samples = {name: np.where(bases[name], values, np.nan) for name, values in tally.by_class().items()}
        return [
            {
                "code": code,
                "cases": int(tally.recorded[0, at]),
                "suggested": int(tally.suggested[0, at]),
                "right": int(tally.agreed[0, at]),
                **{
                    name: estimate(one[:, at]) if bases[name][0, at] else None
                    for name, one in samples.items()
                },
            }
            for at, code in enumerate(tally.codes)
            if bases["f1"][0, at]
        ]

    def reliability(self, answers: Sequence[Answer]) -> list[Row]:
        """For each tenth of confidence that has cases: what was stated, and how often it was right."""
        right, confidences = firsts(answers)
        rows, bins = [], bins_of(confidences)
        for inside in filter(np.any, (bins == index for index in range(BINS))):
            weights = self._weights[:, inside]
            with np.errstate(invalid="ignore"):
                observed = estimate(weights @ right[inside] / weights.sum(axis=1))
            stated = round(float(confidences[inside].mean()), 4)
            rows.append({"confidence": stated, "cases": int(inside.sum()), "top1": observed})
        return rows


def coverage(answers: Sequence[Answer]) -> list[Row]:
    """How often the first suggestion is right among the cases of at least some confidence."""
    thresholds, taken, hits = by_threshold(*firsts(answers))
    steps = np.unique(np.searchsorted(taken, np.linspace(0, len(answers), _COVERAGE_STEPS + 1)[1:]))
    points = np.array([thresholds, taken / len(answers), hits / taken]).T[steps].round(4).tolist()
    return [dict(zip(("confidence", "coverage", "precision"), point, strict=True)) for point in points]
