"""Several readings as flat arrays, so that the sources do no work word by word."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from functools import wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array

from classifier.evidence.arrays import Array, Sparse
from classifier.evidence.reading import Reading, Zone

Argument = TypeVar("Argument")
Result = TypeVar("Result")


class Sort(IntEnum):
    """The sorts of term."""

    WORD = 0
    PAIR = 1
    CITATION = 2


class Emphasis(NamedTuple):
    """How much an occurrence counts, by its zone and by how early it comes."""

    zones: Mapping[Zone, float]
    openings: Mapping[Zone, tuple[float, float]] = {}
    """What a zone's first word gains, and over how many words that gain fades."""


def per_batch(compute: Callable[["Batch", Argument], Result]) -> Callable[["Batch", Argument], Result]:
    """Compute once for each batch and argument. Callers must not change the result."""

    @wraps(compute)
    def remembered(batch: "Batch", argument: Argument) -> Result:
        key = (compute, id(argument))
        if key not in batch.memory:
            batch.memory[key] = (
                argument,
                compute(batch, argument),
            )  # Kept alive, to keep its id.
        result: Result = batch.memory[key][1]
        return result

    return remembered


class Batch:
    """The terms of some texts. An occurrence is a term in a place; a cell is a term in a text."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self.readings = readings
        words, zones, cited, cited_zones = (
            np.concatenate([reading[field] for reading in readings]) for field in range(4)
        )
        texts = np.arange(len(readings), dtype=np.uint64)
        word_texts = np.repeat(texts, [len(reading.words) for reading in readings])
        cited_texts = np.repeat(texts, [len(reading.cited) for reading in readings])
        paired = np.flatnonzero(word_texts[1:] == word_texts[:-1])
        # Mixing after the sum keeps a pair's key the same in either order.
        pairs = (words[paired] + words[paired + 1]) * np.uint32(0x9E3779B1) + np.uint32(1)

        self.places = np.concatenate([np.arange(len(words)), paired, np.arange(len(cited))])
        """For each occurrence, the index of its first word or of its citation."""
        self.sorts = np.repeat(np.arange(3, dtype=np.uint8), [len(words), len(pairs), len(cited)])
        self.zones = np.concatenate([zones, zones[paired], cited_zones])
        depths = _depths(zones, word_texts)
        self._depths = np.concatenate([depths, depths[paired], np.full(len(cited), np.inf, np.float32)])

        owners = np.concatenate([word_texts, word_texts[paired], cited_texts])
        cells, self.cell_of = np.unique(
            owners << 32 | np.concatenate([words, pairs, cited]), return_inverse=True
        )
        self.cell_keys = cells.astype(np.uint32)
        self.cell_texts = (cells >> 32).astype(np.int32)
        self.cell_sorts = np.zeros(len(cells), np.uint8)
        self.cell_sorts[self.cell_of] = self.sorts
        self.repeats = np.bincount(self.cell_of, minlength=len(cells)).astype(np.float32)
        """How many occurrences each cell has."""
        self.memory: dict[object, Any] = {}

    def __len__(self) -> int:
        return len(self.readings)

    @per_batch
    def weights(self, emphasis: Emphasis) -> Array:
        """What each occurrence counts for."""
        weights: Array = np.array([emphasis.zones.get(zone, 0) for zone in Zone], np.float32)[self.zones]
        if emphasis.openings:
            gains, fadings = np.array([emphasis.openings.get(zone, (0, 1)) for zone in Zone], np.float32).T
            weights *= 1 + gains[self.zones] * np.exp(-self._depths / fadings[self.zones])
        return weights

    @per_batch
    def counts(self, emphasis: Emphasis) -> Array:
        """The weighted count of each cell."""
        return np.bincount(self.cell_of, self.weights(emphasis), len(self.cell_keys)).astype(np.float32)

    @per_batch
    def find(self, vocabulary: Array) -> Array:
        """Each cell's index in a sorted array of keys, or -1."""
        if not len(vocabulary):
            return np.full(len(self.cell_keys), -1, np.int32)
        indexes = np.searchsorted(vocabulary, self.cell_keys).astype(np.int32)
        indexes[vocabulary.take(indexes, mode="clip") != self.cell_keys] = -1
        return indexes

    def unit(self, values: Array, slack: float = 1e-9) -> Array:
        """Cell values scaled so that each text has length one, or less if it is short beside `slack`."""
        lengths = np.sqrt(np.bincount(self.cell_texts, values**2, len(self)) + slack**2)
        scaled: Array = values / lengths.astype(np.float32)[self.cell_texts]
        return scaled

    def matrix(self, values: Array, columns: Array, width: int) -> Sparse:
        """Texts by terms, from the cells that have a value and a column."""
        kept = np.flatnonzero((columns >= 0) & (values != 0))
        starts = np.searchsorted(self.cell_texts[kept], np.arange(len(self) + 1)).astype(np.int32)
        return csr_array((values[kept].astype(np.float32), columns[kept], starts), shape=(len(self), width))

    def spread(self, credit: Array, emphasis: Emphasis) -> Array:
        """Share out each cell's credit among its occurrences."""
        shares: Array = self.weights(emphasis) * (credit / (self.counts(emphasis) + 1e-9))[self.cell_of]
        return shares


def _depths(zones: Array, texts: Array) -> Array:
    """How many words of the same zone come before each word, in its own text."""
    groups = texts.astype(np.intp) * len(Zone) + zones
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    lengths = np.diff(starts, append=len(groups))
    order = np.argsort(groups[starts], kind="stable")
    runs = groups[starts][order]
    before = np.cumsum(lengths[order]) - lengths[order]
    offsets = np.empty_like(starts)
    offsets[order] = before - before[np.searchsorted(runs, runs)]
    depths: Array = (np.arange(len(groups)) - np.repeat(starts - offsets, lengths)).astype(np.float32)
    return depths
