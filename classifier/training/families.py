"""Finds near-duplicates, such as the petitions of mass litigation that come from one template."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from classifier.evidence.arrays import Array

_ALIKE = 0.7
"""The share of their pairs of adjacent words that two near-duplicates have in common."""
_BIN_BITS = 7
_BINS_IN_A_BAND = 4
_EMPTY = np.uint32(2**32 - 1)
_MIX = np.uint32(0x9E3779B1)


def families(texts: Sequence[Array]) -> Array:
    """From the word keys of each text, the position of the first that a chain of near-duplicates reaches."""
    if not texts:
        return np.zeros(0, int)
    sketches = np.array([_sketch(words) for words in texts])
    bands = np.split(sketches, sketches.shape[1] // _BINS_IN_A_BAND, axis=1)
    ones, others = np.unique(np.concatenate([_candidates(band) for band in bands], axis=1), axis=1)
    alike = np.concatenate(
        [_likeness(sketches[a], sketches[b]) >= _ALIKE for a, b in zip(*_pieces(ones, others), strict=True)]
    )
    links = coo_array((alike[alike], (ones[alike], others[alike])), shape=(len(texts), len(texts)))
    _, firsts, members = np.unique(connected_components(links, False)[1], True, True)
    found: Array = firsts[members]
    return found


def _sketch(words: Array) -> Array:
    """One-permutation MinHash: the pairs' hashes fall into bins, and each bin keeps its least."""
    pairs = words * _MIX + np.append(words[1:], np.uint32(0))
    pairs = (pairs ^ (pairs >> 15)) * _MIX
    sketch = np.full(2**_BIN_BITS, _EMPTY)
    np.minimum.at(sketch, pairs >> (32 - _BIN_BITS), pairs)
    return sketch


def _candidates(band: Array) -> Array:
    """Pairs of texts that are equal in these bins: each with the first and the previous of its bucket."""
    filled = np.flatnonzero((band != _EMPTY).any(axis=1))
    keys = band[filled].astype(np.uint64) @ (np.uint64(_MIX) ** np.arange(band.shape[1], dtype=np.uint64))
    order = np.argsort(keys, kind="stable")
    keys, texts = keys[order], filled[order]
    later = np.flatnonzero(keys[1:] == keys[:-1]) + 1
    firsts = np.searchsorted(keys, keys[later])
    return np.array([np.tile(texts[later], 2), texts[np.concatenate([firsts, later - 1])]])


def _pieces(*arrays: Array) -> list[list[Array]]:
    return [np.array_split(array, len(array) // 50_000 + 1) for array in arrays]


def _likeness(ones: Array, others: Array) -> Array:
    either = (ones != _EMPTY) | (others != _EMPTY)
    share: Array = ((ones == others) & either).sum(axis=1) / either.sum(axis=1)
    return share
