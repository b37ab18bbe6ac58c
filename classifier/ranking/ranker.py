"""From a batch of readings to a confidence for every subject."""

from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import Array
from classifier.evidence.batch import Batch
from classifier.ranking.guided import Guess
from classifier.ranking.learned import LearnedRanker, Shortlist

BATCH_SIZE = 64


class Belief(NamedTuple):
    batch: Batch
    guess: Guess
    shortlist: Shortlist | None
    confidences: Array
    """Texts by subjects. A row adds up to less than one if its text may not be a legal matter."""


def believe(batch: Batch, guess: Guess, learned: LearnedRanker | None) -> Belief:
    if learned is None:
        return Belief(batch, guess, None, guess.probabilities * guess.legal[:, None])
    shortlist = learned.shortlist(batch, guess)
    # A text much like a decided case is a legal matter, whatever its words.
    like_a_case = np.interp(shortlist.nearest.similarities[:, 0], (0.4, 0.6), (0, 1)).astype(np.float32)
    legal = np.maximum(guess.legal, like_a_case)
    return Belief(batch, guess, shortlist, learned.revise(shortlist) * legal[:, None])
