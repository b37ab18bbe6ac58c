"""Scores with their bootstrap intervals."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from classifier.evidence.arrays import Array
from classifier.training.metrics import BINS, Answer, Tally, bins_of, by_threshold, firsts

ROUNDS = 1000
_QUANTILES = (0.025, 0.5, 0.975)
_COVERAGE_STEPS = 50

Estimate = dict[str, float]
"""`value`, and the `low` and `high` ends of its 95% interval."""
Row = dict[str, Any]


def estimate(samples: Array) -> Estimate:
    """The first sample is the cases themselves. A resample in which the measure is undefined is NaN.

    The interval is centred on the value: resamples miss rare subjects, which lifts their macro averages.
    """
    low, middle, high = np.quantile(samples[~np.isnan(samples)], _QUANTILES)
    ends = np.clip(
        np.array([middle, low, high]) - middle + samples[0], -1 if min(low, samples[0]) < 0 else 0, 1
    )
    return dict(zip(("value", "low", "high"), ends.astype(float).round(4).tolist(), strict=True))


class Bootstrap:
    """Resamples whole families, as fifty copies of one template are no more evidence than one is.

    The draws depend on the cases alone, so figures repeat, and two engines' can be subtracted.
    """

    def __init__(self, families: Sequence[int]) -> None:
        distinct, members = np.unique(families, return_inverse=True)
        self._members, draw = members, np.random.default_rng(0)
        self._weights = np.ones((ROUNDS + 1, len(families)), np.float32, order="F")
        for row in self._weights[1:]:
            row[:] = np.bincount(draw.integers(len(distinct), size=len(distinct)), None, len(distinct))[
                members
            ]

    def mean(self, values: Any, inside: Array | slice = slice(None)) -> Estimate:
        weights, chosen = self._weights[:, inside], np.asarray(values)[inside]
        with np.errstate(invalid="ignore"):
            found = estimate(weights @ chosen.astype(np.float32) / weights.sum(axis=1))
        if chosen.dtype == bool and found["value"] in (0, 1):
            # Resamples of cases that are all right, or all wrong, agree. The exact binomial bound does not.
            bound = round(_QUANTILES[0] ** (1 / len(np.unique(self._members[inside]))), 4)
            found |= {"low": bound} if found["value"] else {"high": round(1 - bound, 4)}
        return found

    def right_within(self, answers: Sequence[Answer], places: int) -> Estimate:
        return self.mean([answer.right_within(places) for answer in answers])

    def scores(self, answers: Sequence[Answer]) -> Row:
        """Top-k, and the micro, macro and weighted averages of precision, recall and F1."""
        return self.by_group(answers, lambda _: "")[""]

    def by_group(self, answers: Sequence[Answer], group_of: Callable[[str], str]) -> dict[str, Row]:
        """Scores for groups of subjects. Another group's case that was given one of them lowers precision."""
        tally, rows = Tally(answers, self._weights), {}
        of_codes = np.array([code and group_of(code) for code in tally.codes])
        of_cases = np.array([group_of(answer.accepted[0]) for answer in answers])
        rights = {places: [answer.right_within(places) for answer in answers] for places in (1, 3, 5)}
        for group, cases in Counter(of_cases.tolist()).most_common():
            tops = {f"top{places}": self.mean(right, of_cases == group) for places, right in rights.items()}
            averages = {name: estimate(one) for name, one in tally.averages(of_codes == group).items()}
            rows[group] = {"cases": cases, **tops, **averages}
        return rows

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
            stated = round(float(confidences[inside].mean()), 4)
            rows.append({"confidence": stated, "cases": int(inside.sum()), "top1": self.mean(right, inside)})
        return rows


def coverage(answers: Sequence[Answer]) -> list[Row]:
    """How often the first suggestion is right among the cases of at least some confidence."""
    thresholds, taken, hits = by_threshold(*firsts(answers))
    steps = np.unique(np.searchsorted(taken, np.linspace(0, len(answers), _COVERAGE_STEPS + 1)[1:]))
    points = np.array([thresholds, taken / len(answers), hits / taken]).T[steps].round(4).tolist()
    return [dict(zip(("confidence", "coverage", "precision"), point, strict=True)) for point in points]
