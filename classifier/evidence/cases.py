"""Evidence from a court's decided cases: a linear model, and the cases most like the text."""

from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import (
    Array,
    Sparse,
    Stored,
    row_lengths,
    row_of_cells,
    strongest,
    top_columns,
    unit_rows,
    with_values,
)
from classifier.evidence.batch import Batch, Emphasis, Sort, per_batch
from classifier.evidence.reading import Zone
from classifier.evidence.source import Signal, View

_EMPHASIS = Emphasis(
    {
        Zone.ADDRESSEE: 0.7,
        Zone.PARTIES: 1.5,
        Zone.TITLE: 1,
        Zone.HEADING: 1.2,
        Zone.FACTS: 0.8,
        Zone.GROUNDS: 0.7,
        Zone.REQUESTS: 1.3,
        Zone.PRECEDENT: 0.3,
        Zone.BOILERPLATE: 0.3,
    },
    {Zone.TITLE: (3, 4), Zone.FACTS: (1.5, 60)},
)
_PAIR_WEIGHT = 0.8
_TERMS_OF_CASE = 300
_TERMS_COMPARED = 64
_NEIGHBOURS = 30


@per_batch
def _view(batch: Batch, stored: Stored) -> View:
    terms = batch.find(stored["terms"])
    values = batch.counts(_EMPHASIS) / batch.repeats * (1 + np.log(batch.repeats)) * stored["idf"][terms]
    values[batch.cell_sorts == Sort.PAIR] *= _PAIR_WEIGHT
    return View(batch, _EMPHASIS, batch.unit(values), terms)


@per_batch
def case_vectors(batch: Batch, stored: Stored) -> Sparse:
    """TF-IDF over a model's terms. The more of a text is new to the model, the shorter its vector is."""
    view = _view(batch, stored)
    return strongest(batch.matrix(view.values, view.terms, len(stored["terms"])), _TERMS_OF_CASE)


def for_linear(vectors: Sparse) -> Sparse:
    return unit_rows(vectors, slack=0.1)


def for_comparing(vectors: Sparse) -> Sparse:
    """Only the terms that weigh most, which makes the search quick and blind to boilerplate."""
    return unit_rows(strongest(vectors, _TERMS_COMPARED))


class Linear:
    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    def signals(self, batch: Batch) -> dict[str, Signal]:
        weights = self._stored["linear"]
        scores = (for_linear(case_vectors(batch, self._stored)) @ weights).toarray()
        return {"linear": Signal(scores, lambda label: _view(batch, self._stored).support_of(weights, label))}


class Nearest(NamedTuple):
    """For each text, the positions of the cases most like it, and how alike they are."""

    cases: Array
    similarities: Array


def nearest_to(vectors: Sparse, cases: Sparse) -> Nearest:
    queries = for_comparing(vectors)
    queries = with_values(queries, queries.data * row_lengths(vectors)[row_of_cells(queries)])
    similarities = (queries @ cases).toarray()
    closest = top_columns(similarities, _NEIGHBOURS)
    return Nearest(closest, np.minimum(np.take_along_axis(similarities, closest, 1), 1))


@per_batch
def nearest(batch: Batch, stored: Stored) -> Nearest:
    return nearest_to(case_vectors(batch, stored), stored["cases"])


class Neighbours:
    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    def signals(self, batch: Batch) -> dict[str, Signal]:
        cases, similarities = nearest(batch, self._stored)
        labels = self._stored["case_labels"][cases]
        strengths = similarities**3 * self._stored["case_weights"][cases]
        votes, closest = np.zeros((2, len(batch), len(self._stored["label_weights"])), np.float32)
        cells = (np.arange(len(batch))[:, None], labels)
        np.add.at(votes, cells, strengths / (strengths.sum(axis=1, keepdims=True) + 1e-4))
        np.maximum.at(closest, cells, similarities)

        def support(label: int) -> Array:
            mixture = np.zeros(len(self._stored["case_labels"]))
            mixture[cases[0]] = strengths[0] * (labels[0] == label)
            return _view(batch, self._stored).support(self._stored["cases"], mixture)

        return {"votes": Signal(np.log1p(50 * votes), support), "closest": Signal(closest, support)}
