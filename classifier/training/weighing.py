"""Fits the weights with which a model combines its evidence, on cases that the sources did not see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import Array
from classifier.evidence.batch import Batch
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.learned import CLOSED, LearnedRanker
from classifier.training.listwise import Lists, fit_listwise, joined
from classifier.training.split import Case, in_batches


class Sample(NamedTuple):
    """Shortlists, with the truth about them."""

    features: dict[str, Array]
    doubts: dict[str, Array]
    open: Array
    right: Array
    weights: Array


def samples(cases: Sequence[Case], guided: GuidedRanker, learned: LearnedRanker) -> Iterator[Sample]:
    def sample(chunk: Sequence[Case], batch: Batch) -> Sample:
        shortlist = learned.shortlist(batch, guided.guess(batch))
        right = np.take_along_axis(guided.columns.marked(case.label for case in chunk), shortlist.subjects, 1)
        weights = shortlist.handed[:, 0] * [case.weight for case in chunk]
        return Sample(shortlist.features, shortlist.doubts, shortlist.open, right * shortlist.open, weights)

    return in_batches(cases, sample)


def fit_weights(unseen: Iterable[Sample], prior: Mapping[str, float], pull: float) -> dict[str, float]:
    """One fit orders the labels of a shortlist, and another tells when the subject is none of them."""
    unseen = list(unseen)
    weights: dict[str, float] = {}
    for names, lists in ((unseen[0].features, _labels), (unseen[0].doubts, _doubts)):
        start = np.array([prior.get(name, 0) for name in names])
        fitted = fit_listwise(joined(map(lists, unseen)), start, pull)
        weights |= zip(names, fitted.round(3).tolist(), strict=True)
    return weights


def _labels(sample: Sample) -> Lists:
    features = np.stack(list(sample.features.values()), axis=2)
    return Lists(features, CLOSED * ~sample.open, sample.right, sample.weights * sample.right.any(axis=1))


def _doubts(sample: Sample) -> Lists:
    """Two options: a label of the shortlist, which has no features, and any other subject."""
    doubts = np.stack(list(sample.doubts.values()), axis=1)
    listed = sample.right.any(axis=1)
    right = np.column_stack([listed, ~listed])
    return Lists(
        np.stack([0 * doubts, doubts], axis=1), np.zeros(right.shape, np.float32), right, sample.weights
    )
