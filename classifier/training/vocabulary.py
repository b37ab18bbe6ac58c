"""Chooses a model's terms and weighs them."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from classifier.evidence.arrays import Array, Stored
from classifier.training.split import Case, in_batches

_COMMON_WEIGHT = 0.6
_MOST_TERMS = 400_000
_MOST_WEIGHTS = 150_000_000
_BATCHES_AT_ONCE = 64
_MOST_COUNTED = 8_000_000


def vocabulary(cases: Sequence[Case], label_count: int, common: Array) -> Stored:
    """Sorted keys and their IDF, which has one more entry at the end for any other term."""
    keys, counts = _case_counts(cases)
    # A term of one case teaches nothing, and may be a name that masking missed.
    shared = np.flatnonzero(counts >= (2 if len(cases) < 2000 else 3))
    most = min(_MOST_TERMS, _MOST_WEIGHTS // label_count)
    kept = np.sort(shared[np.argsort(-counts[shared], kind="stable")[:most]])
    idf = np.log((len(cases) + 1) / (counts[kept] + 1)) + 1
    # A small history cannot tell the wording of its kind from that of every petition.
    idf[np.isin(keys[kept], common)] *= _COMMON_WEIGHT
    return {"terms": keys[kept], "idf": np.append(idf, 0.5 * np.log(len(cases) + 1) + 1).astype(np.float32)}


def _case_counts(cases: Sequence[Case]) -> tuple[Array, Array]:
    """In how many cases each term is, in bounded memory: past a limit, the rarest are forgotten."""
    keys, counts = np.zeros(0, np.uint32), np.zeros(0, np.int64)
    batches = in_batches(cases, lambda _, batch: batch.cell_keys)
    while pending := list(islice(batches, _BATCHES_AT_ONCE)):
        new_keys, new_counts = np.unique(np.concatenate(pending), return_counts=True)
        keys, places = np.unique(np.concatenate([keys, new_keys]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([counts, new_counts])).astype(np.int64)
        if len(keys) > _MOST_COUNTED:
            kept = counts > np.median(counts)
            keys, counts = keys[kept], counts[kept]
    return keys, counts
