"""The ranker that needs no training: a softmax over every active subject, from the guide and the table."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, Stored, softmax
from classifier.evidence.batch import Batch, Sort
from classifier.evidence.columns import Columns
from classifier.evidence.source import Signal, Source
from classifier.ranking.index import GUIDE_SOURCES
from classifier.ranking.weights import shipped_weights

NOT_LEGAL = 0.1
"""The highest confidence for a text that is no legal matter."""
_EXCLUDED = np.float32(-1e4)


class Guess(NamedTuple):
    """What the guide makes of a batch."""

    signals: dict[str, Signal]
    logits: Array
    probabilities: Array
    gist: Array
    """The probabilities sharpened, so that their long tail drops out: what kind of text this is."""
    allowed: Array
    ceiling: Array
    """The most confidence that each text deserves: little, if it is not about a legal matter."""


class GuidedRanker:
    def __init__(self, columns: Columns, index: Stored) -> None:
        self.columns = columns
        self.index = index
        self.sources: list[Source] = [source(index) for source in GUIDE_SOURCES]
        self.weights: Mapping[str, Mapping[str, float]] = shipped_weights()

    def weights_for(self, whole: bool) -> Mapping[str, float]:
        return self.weights["petition" if whole else "summary"]

    def guess(self, batch: Batch, roots: list[str | None] | None = None) -> Guess:
        signals = {name: signal for source in self.sources for name, signal in source.signals(batch).items()}
        weights = [self.weights_for(reading.whole) for reading in batch.readings]
        allowed = self.columns.allowed(roots or [None] * len(batch))
        logits = ~allowed * _EXCLUDED
        for name, signal in signals.items():
            logits += np.array([[row.get(name, 0)] for row in weights], np.float32) * signal.scores
        probabilities = softmax(logits) * allowed
        gist = probabilities**2
        gist /= gist.sum(axis=1, keepdims=True) + 1e-12
        return Guess(signals, logits, probabilities, gist, allowed, self._ceiling(batch))

    def _ceiling(self, batch: Batch) -> Array:
        """Any text has some of the guide's words. A legal one has its pairs, or the courts' stock words."""
        of_guide = self.index["in_guide"][batch.find(self.index["vocabulary"])]
        of_courts = batch.find(self.index["common"]) >= 0
        words, pairs = batch.cell_sorts == Sort.WORD, batch.cell_sorts == Sort.PAIR

        def share(found: Array, among: Array, slack: int) -> Array:
            part, total = (
                np.bincount(batch.cell_texts, cells, len(batch)) for cells in (found * among, among)
            )
            shares: Array = part / (total + slack)
            return shares

        legal = 2 * share(of_guide, pairs, slack=1) + share(of_courts, words * batch.repeats, slack=8)
        return np.asarray(np.interp(legal, (0.2, 0.3), (NOT_LEGAL, 1)), np.float32)
