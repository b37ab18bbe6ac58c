"""Weighs the encoder against the sparse engine, and only if held-out cases show that it helps.

The encoder only moves confidence among the candidates that it was trained on. Any other subject keeps what
the sparse engine gave it, so the whole table stays within reach.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from classifier.encoder.contract import Predictor
from classifier.encoder.options import Approach
from classifier.evidence.arrays import Array
from classifier.ranking.results import Ranking

CANDIDATES = 30
SURE = 0.8
"""On a CPU, the encoder is not asked about a petition whose first suggestion has this confidence."""
_LEAST_CASES = 30
_FLOOR = 1e-4


class Weights(NamedTuple):
    """The power to which each side's probability is raised."""

    sparse: float
    encoder: float


class Opinions(NamedTuple):
    """Each is texts by candidates."""

    sparse: Array
    encoder: Array
    pools: Array
    """Confidence moves within a pool. Zero is for the candidates that the encoder does not know."""

    def rows(self, chosen: Array) -> "Opinions":
        return Opinions(*(part[chosen] for part in self))

    def blended(self, weights: Weights) -> Array:
        odds = self.sparse**weights.sparse * (self.encoder + _FLOOR) ** weights.encoder
        pools = self.pools + (CANDIDATES + 1) * np.arange(len(self.pools))[:, None]
        held, total = (np.bincount(pools.ravel(), part.ravel())[pools] for part in (self.sparse, odds))
        return np.where(self.pools > 0, held * odds / (total + 1e-300), self.sparse)


def opinions(predictor: Predictor, probabilities: Array, rankings: Sequence[Ranking]) -> Opinions:
    labels_of, roots = defaultdict(list), {}
    for index, label in enumerate(predictor.labels):
        for path in label:
            labels_of[path[-1]].append(index)
            # An encoder of the group approach has never compared subjects of different roots.
            roots[path[-1]] = path[0] if predictor.options.approach == Approach.GROUP else ""
    shape = len(rankings), CANDIDATES
    found = Opinions(np.zeros(shape), np.zeros(shape), np.zeros(shape, int))
    for row, ranking in enumerate(rankings):
        pools: dict[str, int] = {}
        for place, candidate in enumerate(ranking.suggestions[:CANDIDATES]):
            found.sparse[row, place] = candidate.confidence
            if candidate.code in roots:
                found.encoder[row, place] = probabilities[row, labels_of[candidate.code]].sum()
                found.pools[row, place] = pools.setdefault(roots[candidate.code], len(pools) + 1)
    return found


def fit_weights(heard: Opinions, right: Array) -> Weights | None:
    """The likeliest weights, or None unless they beat the sparse engine beyond what luck explains."""
    if len(right) < _LEAST_CASES:
        return None

    def likelihoods(weights: Weights) -> Array:
        logs: Array = np.log((heard.blended(weights) * right).sum(axis=1) + _FLOOR)
        return logs

    def best(encoder_weights: Sequence[float]) -> Weights:
        grid = map(Weights._make, product([tenths / 10 for tenths in range(1, 16)], encoder_weights))
        return max(grid, key=lambda weights: likelihoods(weights).sum())

    weights = best([tenths / 10 for tenths in range(1, 16)])
    # Against the best that the sparse engine does alone, or mere recalibration would pass for help.
    likelier = clearly_positive(likelihoods(weights) - likelihoods(best([0.0])))
    rows = np.arange(len(right))
    gained = 1 * right[rows, heard.blended(weights).argmax(axis=1)] - right[:, 0]
    first_more_often = clearly_positive(gained, errors=1) and gained[heard.sparse[:, 0] < SURE].sum() >= 0
    return weights if likelier and first_more_often else None


def clearly_positive(gains: Array, errors: float = 2) -> bool:
    """By this many standard errors. The added one is a case that went the other way: few prove nothing."""
    return len(gains) > 1 and bool(gains.sum() > errors * np.sqrt(len(gains) * gains.var() + 1))
