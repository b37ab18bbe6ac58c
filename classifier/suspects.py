"""Finds the cases whose labels are probably wrong, with models that did not see those labels."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, membership, softmax
from classifier.evidence.batch import Batch
from classifier.evidence.cases import Linear
from classifier.evidence.columns import Columns
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.index import cached_index
from classifier.ranking.learned import LearnedRanker
from classifier.ranking.model import Model
from classifier.ranking.ranker import believe
from classifier.ranking.results import Example
from classifier.taxonomy.tree import Taxonomy
from classifier.training.fit import Fitter
from classifier.training.split import Case, in_batches, split

LEAST_CASES = 20
MOST_SUSPECTS = 2000

_FOLDS = 5
_SMALL_FAMILY = 5
# The engine compares a text with every case, so it is asked only about those that the linear model doubts.
_SHORTLISTED_IN_A_FOLD = MOST_SUSPECTS // 2
_LEAST_ODDS = 20
# Of another subject: the least worth suggesting, and what is enough whatever the odds.
_LEAST_CONFIDENCE, _SURE = 0.1, 0.7
# A model gives little to a rare label even where it is right, and nothing to one that it never saw.
_POWER_OF_SHARE, _CASES_TO_KNOW = 0.25, 2


class Doubt(NamedTuple):
    case: str
    """The `id` of an example."""
    recorded: str
    """Of its label's namesakes, the one that fits the text best."""
    suggested: str
    confidence: float
    score: float
    """The higher, the likelier that the label is wrong. It is no probability."""


class Findings(NamedTuple):
    examined: int
    doubts: list[Doubt]
    """The likeliest to be wrong first."""


def find_suspects(
    examples: Iterable[Example], taxonomy: Taxonomy, *, cache: Path, settled: Collection[str] = ()
) -> Findings:
    """The examples whose ids are in `settled` are learnt from, but not doubted."""
    columns = Columns(taxonomy)
    cases = sorted(split(examples, columns).cases, key=lambda case: case.hash)
    if len(cases) < LEAST_CASES:
        return Findings(len(cases), [])
    guided = GuidedRanker(columns, cached_index(columns, cache))
    fitter, folds = Fitter(cases, guided), _folds(cases)
    weights = fitter.fit().weights
    doubts: list[Doubt] = []
    for fold in range(_FOLDS):
        unseen = [cases[at] for at in np.flatnonzero(folds == fold) if cases[at].id not in settled]
        if unseen:
            model = replace(fitter.trial(np.flatnonzero(folds != fold)), weights=weights)
            doubts += _Judge(model, guided).doubts(unseen)
    return Findings(len(cases), sorted(doubts, key=lambda doubt: -doubt.score)[:MOST_SUSPECTS])


def _folds(cases: Sequence[Case]) -> Array:
    """A few near-duplicates share a fold, or they would vouch for one another's mistake.

    Many are spread over the folds: they show the court's practice, and so the odd one among them.
    """
    _, family, sizes = np.unique([case.family for case in cases], return_inverse=True, return_counts=True)
    folds: Array = np.where(sizes[family] <= _SMALL_FAMILY, family, np.arange(len(cases))) % _FOLDS
    return folds


class _Judge:
    """Averages the linear model's belief in a label with the engine's.

    The engine knows subjects that the history lacks, but tells little among those that it finds unlikely.
    """

    def __init__(self, model: Model, guided: GuidedRanker) -> None:
        self._guided, self._columns = guided, guided.columns
        self._linear, self._learned = Linear(model.arrays), LearnedRanker(guided.columns, model)
        members = ([self._columns.of[code] for code in label] for label in model.labels)
        self._members = membership(members, len(self._columns))
        self._totals = model.arrays["label_weights"] + 0.5

    def doubts(self, cases: Sequence[Case]) -> Iterator[Doubt]:
        linear, expected = map(np.concatenate, zip(*in_batches(cases, self._skim), strict=True))
        shortlist = np.argsort(linear / expected, kind="stable")[:_SHORTLISTED_IN_A_FOLD]
        opinions = in_batches([cases[at] for at in shortlist], self._weigh)
        columns = map(np.concatenate, zip(*opinions, strict=True))
        for at, own, recorded, confidence, suggested in zip(shortlist, *columns, strict=True):
            belief = (own + linear[at]) / 2
            if confidence >= np.clip(_LEAST_ODDS * belief, _LEAST_CONFIDENCE, _SURE):
                codes = self._columns.codes[recorded], self._columns.codes[suggested]
                score = np.log(expected[at] / belief)
                yield Doubt(cases[at].id, *codes, min(float(confidence), 1.0), float(score))

    def _skim(self, cases: Sequence[Case], batch: Batch) -> tuple[Array, Array]:
        """The linear model's belief in each label, and how much to expect for a label so rare."""
        marks = self._columns.marked(case.label for case in cases)
        fitting = marks @ self._members.T > 0
        beliefs = softmax(self._linear.signals(batch)["linear"].scores + np.log(self._totals) / 2)
        seen = fitting @ self._totals
        expected = (seen / self._totals.sum()) ** _POWER_OF_SHARE * seen / (seen + _CASES_TO_KNOW)
        return (beliefs * fitting).sum(axis=1) + 1e-9, expected

    def _weigh(self, cases: Sequence[Case], batch: Batch) -> tuple[Array, ...]:
        """The engine's belief in each label and its best column, and the same for the best other subject."""
        confidences = believe(batch, self._guided.guess(batch), self._learned).confidences
        is_own = self._columns.marked(case.label for case in cases) > 0
        own, others = np.where(is_own, confidences, -1), np.where(is_own, -1, confidences)
        return own.clip(0).sum(axis=1), own.argmax(axis=1), others.max(axis=1), others.argmax(axis=1)
