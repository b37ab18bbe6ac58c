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

_EXCLUDED = np.float32(-1e4)


class Guess(NamedTuple):
    """What the guide makes of a batch."""

    signals: dict[str, Signal]
    logits: Array
    probabilities: Array
    allowed: Array
    legal: Array
    """From 0 to 1: whether each text is about a legal matter at all."""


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
        return Guess(signals, logits, softmax(logits) * allowed, allowed, self._legal(batch))

    def _legal(self, batch: Batch) -> Array:
        """Any Portuguese text has some of the guide's words, but only a legal one has many of its pairs."""
        known = self.index["in_guide"][batch.find(self.index["vocabulary"])]
        is_pair = batch.cell_sorts == Sort.PAIR
        found, pairs = (
            np.bincount(batch.cell_texts, cells, len(batch)) for cells in (known & is_pair, is_pair)
        )
        share: Array = found / (pairs + 1)
        return np.interp(share, (0.02, 0.07), (0.05, 1)).astype(np.float32)
