"""Multinomial logistic regression on sparse vectors, by mini-batch gradient descent."""

import numpy as np
from scipy.sparse import csr_array

from classifier.evidence.arrays import Array, Sparse, row_of_cells, softmax

_PASSES = 3
_RATE = 2.0
_LARGEST_STEP = 256
_LEAST_STEPS = 32
_SMALLEST_ERROR = 0.01
_SMALLEST_WEIGHT = 0.01


def fit_linear(vectors: Sparse, labels: Array, weights: Array, label_count: int) -> Sparse:
    """Terms by labels. The cases must be shuffled. How common a label is stays out of the result."""
    totals = np.bincount(labels, weights, label_count) + 0.5
    # Half of the imbalance between labels is evened out by weight, and half absorbed by a fixed intercept.
    evened = totals[labels] ** -0.5
    weights = (weights * evened / evened.mean()).astype(np.float32)
    intercept = np.log(totals).astype(np.float32) / 2

    table = np.zeros((vectors.shape[1], label_count), np.float32)
    size = int(np.clip(len(labels) // _LEAST_STEPS, 1, _LARGEST_STEP))
    starts = [*range(0, len(labels), size)] * _PASSES
    for step, start in enumerate(starts):
        cases = slice(start, start + size)
        batch = vectors[cases]
        errors = softmax(batch @ table + intercept)
        errors[np.arange(len(errors)), labels[cases]] -= 1
        # Without the tiny errors, an update costs the same for a thousand labels as for ten.
        errors[np.abs(errors) < _SMALLEST_ERROR] = 0
        errors *= _RATE * (1 - step / len(starts)) * weights[cases, None]
        update = csr_array(errors.T) @ batch
        table.reshape(-1)[update.indices.astype(np.intp) * label_count + row_of_cells(update)] -= update.data
    table[np.abs(table) < _SMALLEST_WEIGHT] = 0
    return csr_array(table)
