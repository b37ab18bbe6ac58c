"""Multinomial logistic regression on sparse vectors, by mini-batch gradient descent."""

import numpy as np
from scipy.sparse import csc_array

from classifier.evidence.arrays import Array, Sparse, at_least, row_of_cells, softmax
from classifier.evidence.cases import for_linear

_MANY_CASES = 40_000
_RATE_OVER_ALL_PASSES = 6.4
_LARGEST_STEP = 512
_LEAST_STEPS = 24
_FEW_LABELS = 256
_SMALLEST_ERROR = 0.01
_SMALLEST_WEIGHT = 0.01


def fit_linear(vectors: Sparse, chosen: Array, labels: Array, weights: Array, label_count: int) -> Sparse:
    """Terms by labels, from chosen rows in shuffled order. It leaves out how common a label is."""
    totals = np.bincount(labels, weights, label_count) + 0.5
    # Half of the imbalance between labels is evened out by weight, and half absorbed by a fixed intercept.
    evened = totals[labels] ** -0.5
    weights = (weights * evened / evened.mean()).astype(np.float32)
    intercept = np.log(totals).astype(np.float32) / 2

    table = np.zeros((vectors.shape[1], label_count), np.float32)
    size = int(np.clip(len(labels) // _LEAST_STEPS, 1, _LARGEST_STEP))
    passes = 4 if len(labels) < _MANY_CASES else 2
    starts = [*range(0, len(labels), size)] * passes
    for step, start in enumerate(starts):
        cases = slice(start, start + size)
        batch = for_linear(vectors[chosen[cases]])
        errors = softmax(batch @ table + intercept)
        errors[np.arange(len(errors)), labels[cases]] -= 1
        rate = _RATE_OVER_ALL_PASSES / passes * (1 - step / len(starts))
        _descend(table, batch, errors, rate * weights[cases, None])
    return at_least(table, _SMALLEST_WEIGHT)


def _descend(table: Array, batch: Sparse, errors: Array, rates: Array) -> None:
    label_count = table.shape[1]
    if label_count <= _FEW_LABELS:
        terms, rows = np.unique(batch.indices, return_inverse=True)
        by_term = csc_array((batch.data, rows, batch.indptr), shape=(len(terms), len(errors)))
        table[terms] -= by_term @ (errors * rates)
    else:
        # Without the tiny errors, a step costs little more for a thousand labels than for a hundred.
        update = at_least(errors, _SMALLEST_ERROR).multiply(rates).T.tocsr() @ batch
        table.reshape(-1)[update.indices.astype(np.intp) * label_count + row_of_cells(update)] -= update.data
