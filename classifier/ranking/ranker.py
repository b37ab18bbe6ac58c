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
    shortlist, probabilities, ceiling = None, guess.probabilities, guess.ceiling
    if learned:
        shortlist = learned.shortlist(batch, guess)
        probabilities = learned.revise(shortlist)
        # A text much like a decided case is a legal matter, whatever its words.
        ceiling = np.maximum(ceiling, np.interp(shortlist.nearest.similarities[:, 0], (0.35, 0.5), (0, 1)))
    # The second bound keeps a whole area from looking safe when no subject in it is.
    scale = np.minimum(ceiling / np.maximum(probabilities.max(axis=1), ceiling), 4 * ceiling).astype(
        np.float32
    )
    return Belief(batch, guess, shortlist, probabilities * scale[:, None])
