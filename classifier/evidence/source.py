"""The contract that every source of evidence keeps."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from classifier.evidence.arrays import Array, Sparse
from classifier.evidence.batch import Batch, Emphasis


class Signal(NamedTuple):
    """One measure of how well each text fits each column."""

    scores: Array
    """Texts by columns. The guide's sources have a column for each subject, a model's for each label."""
    support: Callable[[int], Array] | None = None
    """In a batch of one text: how much of a column's score comes from each occurrence, in any unit."""

    def rescaled(self, scores: Array) -> "Signal":
        return Signal(scores, self.support)

    def relative(self, slack: float) -> "Signal":
        """As a share of the text's best score, which means the same at any length."""
        return self.rescaled(self.scores / (self.scores.max(axis=1, keepdims=True) + slack))

    def at(self, columns: Array) -> "Signal":
        """With each column taking the score of another."""
        support = self.support
        return Signal(self.scores[:, columns], support and (lambda column: support(columns[column])))


class Source(Protocol):
    """Made from stored arrays and never changed. A text's signals do not depend on the rest of its batch."""

    def signals(self, batch: Batch) -> dict[str, Signal]: ...


class View(NamedTuple):
    """A value for each cell of a batch, and the cell's place in some vocabulary."""

    batch: Batch
    emphasis: Emphasis
    values: Array
    terms: Array

    def times(self, table: Sparse) -> Sparse:
        """The product with a table that has a row for each term."""
        return self.batch.matrix(self.values, self.terms, table.shape[0]) @ table

    def support(self, table: Sparse, mixture: Array) -> Array:
        """What each occurrence adds to a weighted sum of the table's columns."""
        known = self.terms >= 0
        key = (id(self.terms), id(table))
        if key not in self.batch.memory:  # Each suggestion asks for the same rows.
            self.batch.memory[key] = self.terms, table, table[self.terms[known]].tocsc()
        rows = self.batch.memory[key][2]
        sums = np.zeros(rows.shape[0])
        for column in np.flatnonzero(mixture):
            cells = slice(rows.indptr[column], rows.indptr[column + 1])
            sums[rows.indices[cells]] += rows.data[cells] * mixture[column]
        credit = np.zeros(len(self.terms))
        credit[known] = self.values[known] * sums
        return self.batch.spread(credit, self.emphasis)

    def support_of(self, table: Sparse, column: int) -> Array:
        return self.support(table, np.arange(table.shape[1]) == column)

    def match(self, table: Sparse) -> Signal:
        """The product with a table of terms by columns."""
        return Signal(self.times(table).toarray(), partial(self.support_of, table))
