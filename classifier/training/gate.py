"""Decides whether a challenger may replace the champion, on cases that neither was trained on."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, top_columns
from classifier.evidence.batch import Batch
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.learned import LearnedRanker
from classifier.ranking.model import Model
from classifier.ranking.ranker import believe
from classifier.training.metrics import Answer, scores
from classifier.training.split import Case, in_batches

_MOST_JUDGED = 5000
_STANDARD_ERRORS = 2.0
_TOLERANCES = (0.01, 0.01, 0.04)
"""For top-1, for top-3, and for the confidence in the right subject, which moves with calibration."""
_LEAST_FOR_CHANCE = 30
_LEAST_AGREEMENT = 0.1


class Verdict(StrEnum):
    BETTER = "better"
    NOT_WORSE = "not_worse"
    WORSE = "worse"
    RANDOM_LABELS = "random_labels"
    """The subjects of the new cases, or of the old ones, have nothing to do with their texts."""
    NO_DATA = "no_data"


class Result(NamedTuple):
    """How one model did on one case."""

    answer: Answer
    given_to_right: float

    def merits(self) -> tuple[float, float, float]:
        return self.answer.right_within(1), self.answer.right_within(3), self.given_to_right


def judge(
    held_out: Sequence[Case], guided: GuidedRanker, challenger: Model, champion: Model | None
) -> tuple[Verdict, dict[str, Any]]:
    """The verdict and the scores behind it. With no champion, the challenger faces the guide alone."""
    judged_before = set(champion.judged_on if champion else ())
    old = [case for case in held_out if case.hash in judged_before][:_MOST_JUDGED]
    new = [case for case in held_out if case.hash not in judged_before][:_MOST_JUDGED]
    pairs = _results(old + new, guided, [challenger, champion])
    gains = np.array([np.subtract(ours.merits(), theirs.merits()) for ours, theirs in pairs]).reshape(-1, 3)
    # Confidence counts only on the old cases: on wrong labels, the model that knows least would win.
    ranks, old_merits = gains[:, :2], gains[: len(old)]

    if any(_is_chance([ours.answer for ours, _ in part]) for part in (pairs[: len(old)], pairs[len(old) :])):
        verdict = Verdict.RANDOM_LABELS
    elif _clearly_positive(-ranks) or _clearly_positive(-old_merits):
        verdict = Verdict.WORSE
    else:
        verdict = Verdict.BETTER if _clearly_positive(ranks) else Verdict.NOT_WORSE
    return verdict, {
        side: {
            name: round(value, 4) for name, value in scores([pair[index].answer for pair in pairs]).items()
        }
        for index, side in enumerate(("challenger", "champion"))
    }


def _results(cases: Sequence[Case], guided: GuidedRanker, models: list[Model | None]) -> list[list[Result]]:
    """Cases by models."""
    columns = guided.columns
    rankers = [LearnedRanker(columns, model) if model else None for model in models]

    def result(case: Case, confidences: Array) -> Result:
        best = top_columns(confidences[None], 3)[0]
        answer = Answer(case.label, [columns.codes[column] for column in best], confidences[best[0]])
        return Result(answer, sum(confidences[columns.of[code]] for code in case.label))

    def on_batch(chunk: Sequence[Case], batch: Batch) -> list[list[Result]]:
        guess = guided.guess(batch)
        beliefs = [believe(batch, guess, ranker).confidences for ranker in rankers]
        return [[result(case, belief[row]) for belief in beliefs] for row, case in enumerate(chunk)]

    return list(chain.from_iterable(in_batches(cases, on_batch)))


def _clearly_positive(gains: Array) -> bool:
    """Whether any measure's mean gain is past both the tolerance and what luck explains."""
    if len(gains) < 2:
        return False
    # The added term stands for one more case that went the other way: a handful proves nothing.
    errors = np.sqrt(gains.var(axis=0) / len(gains) + 1 / len(gains) ** 2)
    return bool((gains.mean(axis=0) > _STANDARD_ERRORS * errors + _TOLERANCES[: gains.shape[1]]).any())


def _is_chance(answers: Sequence[Answer]) -> bool:
    """Whether the first suggestions are right little more often than they would be if shuffled."""
    if len(answers) < _LEAST_FOR_CHANCE:
        return False
    labels = Counter(code for answer in answers for code in answer.accepted)
    chance = sum(labels[answer.suggested[0]] for answer in answers) / len(answers) ** 2
    accuracy = sum(answer.right_within(1) for answer in answers) / len(answers)
    return chance < 0.5 and accuracy - chance < _LEAST_AGREEMENT
