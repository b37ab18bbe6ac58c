"""Evidence from a court's decided cases: a linear model, and the cases most like the text."""

from typing import NamedTuple

import numpy as np

from classifier.evidence.arrays import Array, Sparse, Stored, strongest, top_columns, unit_rows
from classifier.evidence.batch import Batch, Emphasis, Sort
from classifier.evidence.reading import Zone
from classifier.evidence.source import Signal, View

EMPHASIS = Emphasis(
    {
        Zone.ADDRESSEE: 0.7,
        Zone.PARTIES: 0.7,
        Zone.TITLE: 1.2,
        Zone.HEADING: 1.2,
        Zone.FACTS: 1,
        Zone.GROUNDS: 0.6,
        Zone.REQUESTS: 1,
        Zone.PRECEDENT: 0.2,
        Zone.BOILERPLATE: 0.2,
    },
    opening=2,
)
_PAIR_WEIGHT = 0.65
_TERMS_OF_CASE = 300
_TERMS_COMPARED = 64
_NEIGHBOURS = 30


def case_view(batch: Batch, stored: Stored) -> View:
    """Each text as a TF-IDF vector over a model's terms. Terms that it lacks still count towards the length."""
    terms = batch.find(stored["terms"])
    occurrences = np.bincount(batch.cell_of, minlength=len(terms)).astype(np.float32)
    values = batch.counts(EMPHASIS) / occurrences * (1 + np.log(occurrences)) * stored["idf"][terms]
    values[batch.cell_sorts == Sort.PAIR] *= _PAIR_WEIGHT
    return View(batch, EMPHASIS, batch.unit(values), terms)


def case_vectors(view: View, width: int) -> Sparse:
    return strongest(view.batch.matrix(view.values, view.terms, width), _TERMS_OF_CASE)


def comparable(vectors: Sparse) -> Sparse:
    """Only the terms that weigh most, which makes the search quick and blind to boilerplate."""
    return strongest(vectors, _TERMS_COMPARED)


class Linear:
    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    def signals(self, batch: Batch) -> dict[str, Signal]:
        view, weights = case_view(batch, self._stored), self._stored["linear"]
        scores = (unit_rows(case_vectors(view, weights.shape[0]), slack=0.1) @ weights).toarray()
        labels = np.arange(weights.shape[1])
        return {"linear": Signal(scores, lambda label: view.support(weights, labels == label))}


class Nearest(NamedTuple):
    """For each text, the positions of the cases most like it, and how alike they are."""

    cases: Array
    similarities: Array


class Neighbours:
    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    def nearest(self, batch: Batch) -> Nearest:
        cases = self._stored["cases"]
        vectors = comparable(case_vectors(case_view(batch, self._stored), cases.shape[0]))
        similarities = (unit_rows(vectors, slack=0.2) @ cases).toarray()
        closest = top_columns(similarities, _NEIGHBOURS)
        return Nearest(closest, np.take_along_axis(similarities, closest, 1))

    def signals(self, batch: Batch, nearest: Nearest | None = None) -> dict[str, Signal]:
        cases, similarities = nearest or self.nearest(batch)
        labels = self._stored["case_labels"][cases]
        strengths = similarities**3 * self._stored["case_weights"][cases]
        votes, closest = np.zeros((2, len(batch), len(self._stored["label_weights"])), np.float32)
        cells = (np.arange(len(batch))[:, None], labels)
        np.add.at(votes, cells, strengths / (strengths.sum(axis=1, keepdims=True) + 1e-4))
        np.maximum.at(closest, cells, similarities)

        def support(label: int) -> Array:
            mixture = np.zeros(len(self._stored["case_labels"]))
            mixture[cases[0]] = strengths[0] * (labels[0] == label)
            return case_view(batch, self._stored).support(self._stored["cases"], mixture)

        return {"votes": Signal(votes, support), "closest": Signal(closest, support)}
