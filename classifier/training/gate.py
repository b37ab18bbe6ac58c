"""Decides whether a challenger may replace the champion, on cases that neither was trained on."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, top_columns
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.learned import LearnedRanker
from classifier.ranking.model import Model
from classifier.ranking.ranker import believe
from classifier.training.metrics import Answer, scores
from classifier.training.split import Case, batches

_MOST_JUDGED = 5000
_STANDARD_ERRORS = 2.0
_TOLERANCE = 0.01
_LEAST_FOR_CHANCE = 30
_LEAST_AGREEMENT = 0.1


class Verdict(StrEnum):
    BETTER = "better"
    NOT_WORSE = "not_worse"
    WORSE = "worse"
    RANDOM_LABELS = "random_labels"
    """The subjects of the new cases have nothing to do with their texts."""
    NO_DATA = "no_data"


class Trial(NamedTuple):
    """How one model did on the held-out cases."""

    answers: list[Answer]
    confidences: list[float]
    """What it gave to the right subject."""

    def merits(self) -> Array:
        """Cases by measures, each from 0 to 1."""
        places = [[answer.right_within(1), answer.right_within(3)] for answer in self.answers]
        return np.column_stack([np.reshape(places, (-1, 2)), self.confidences])


def judge(
    held_out: Sequence[Case], guided: GuidedRanker, challenger: Model, champion: Model | None
) -> tuple[Verdict, dict[str, Any]]:
    """The verdict and the scores behind it. With no champion, the challenger faces the guide alone."""
    judged_before = set(champion.judged_on if champion else ())
    old = [case for case in held_out if case.hash in judged_before][:_MOST_JUDGED]
    new = [case for case in held_out if case.hash not in judged_before][:_MOST_JUDGED]
    ours, theirs = _trials(old + new, guided, [challenger, champion])
    gains = ours.merits() - theirs.merits()

    if _is_chance(ours.answers[len(old) :]):
        verdict = Verdict.RANDOM_LABELS
    elif _clearly_positive(-gains[:, :2]) or _clearly_positive(-gains[: len(old)]):
        verdict = Verdict.WORSE
    else:
        verdict = Verdict.BETTER if _clearly_positive(gains[:, :2]) else Verdict.NOT_WORSE
    return verdict, {"challenger": _rounded(ours), "champion": _rounded(theirs)}


def _trials(cases: Sequence[Case], guided: GuidedRanker, models: list[Model | None]) -> list[Trial]:
    columns = guided.columns
    rankers = [LearnedRanker(columns, model) if model else None for model in models]
    trials = [Trial([], []) for _ in models]
    for chunk, batch in batches(cases):
        guess, right = guided.guess(batch), columns.marked(case.label for case in chunk)
        for ranker, trial in zip(rankers, trials, strict=True):
            confidences = believe(batch, guess, ranker).confidences
            trial.confidences.extend((confidences * right).sum(axis=1))
            for case, row, best in zip(chunk, confidences, top_columns(confidences, 3), strict=True):
                trial.answers.append(
                    Answer(case.label, [columns.codes[column] for column in best], row[best[0]])
                )
    return trials


def _clearly_positive(gains: Array) -> bool:
    """Whether any measure's mean gain is past both the tolerance and what luck explains."""
    if len(gains) < 2:
        return False
    # The added term stands for one more case that went the other way: a handful proves nothing.
    errors = np.sqrt(gains.var(axis=0) / len(gains) + 1 / len(gains) ** 2)
    return bool((gains.mean(axis=0) > _STANDARD_ERRORS * errors + _TOLERANCE).any())


def _is_chance(answers: Sequence[Answer]) -> bool:
    """Whether the first suggestions are right little more often than they would be if shuffled."""
    if len(answers) < _LEAST_FOR_CHANCE:
        return False
    labels = Counter(code for answer in answers for code in answer.accepted)
    chance = sum(labels[answer.suggested[0]] for answer in answers) / len(answers) ** 2
    accuracy = sum(answer.right_within(1) for answer in answers) / len(answers)
    return chance < 0.5 and accuracy - chance < _LEAST_AGREEMENT


def _rounded(trial: Trial) -> dict[str, float]:
    return {name: round(value, 4) for name, value in scores(trial.answers).items()}
