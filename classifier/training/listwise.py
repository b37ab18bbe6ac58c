"""Fits the few weights of a softmax ranker by Newton's method."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, softmax

_MOST_STEPS = 30


class Lists(NamedTuple):
    """For each case, some options and which are right."""

    features: Array
    """Cases by options by features."""
    offsets: Array
    """Fixed log-odds of each option."""
    right: Array
    weights: Array


def joined(parts: Iterable[Lists]) -> Lists:
    return Lists(*map(np.concatenate, zip(*parts, strict=True)))


def fit_listwise(lists: Lists, prior: Array, pull: float, mislabelled: float = 1e-4) -> Array:
    """The weights under which right options are likeliest, drawn towards `prior` when cases are few.

    A case whose right option stays far below `mislabelled` is given up on, instead of bending the weights.
    """
    features, right = lists.features.astype(np.float32), lists.right.astype(np.float32)
    flat = features.reshape(-1, len(prior))
    case_weights = lists.weights.astype(np.float32)

    def evaluate(weights: Array) -> tuple[float, Array, Array]:
        shares = softmax((flat @ weights.astype(np.float32)).reshape(right.shape) + lists.offsets)
        likelihood = (shares * right).sum(axis=1) + mislabelled
        return (
            -lists.weights @ np.log(likelihood) + (pull * (weights - prior) ** 2).sum() / 2,
            shares,
            likelihood,
        )

    weights = prior.astype(float)
    loss, shares, likelihood = evaluate(weights)
    for _ in range(_MOST_STEPS):
        credit = (shares * right / likelihood[:, None] * case_weights[:, None]).astype(np.float32)
        mass = credit.sum(axis=1, keepdims=True)
        gradient = (shares * mass - credit).ravel() @ flat + pull * (weights - prior)
        centred = features - np.einsum("co,cof->cf", shares, features)[:, None]
        scaled = (centred * np.sqrt(shares * mass)[:, :, None]).reshape(flat.shape)
        step = np.linalg.solve(scaled.T @ scaled + np.eye(len(prior)) * pull, gradient)
        while (trial := evaluate(weights - step))[0] > loss and np.abs(step).max() > 1e-4:
            step /= 2
        weights, gain = weights - step, loss - trial[0]
        loss, shares, likelihood = trial
        if gain < 1e-5 * loss:
            break
    return weights
