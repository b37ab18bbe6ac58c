"""The active subjects in a fixed order, so that scores can be arrays."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from classifier.evidence.arrays import Array, Sparse, membership
from classifier.taxonomy.tree import Taxonomy


class Columns:
    """Active subjects, each followed by those below it. Positions are never stored in a model."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.codes: list[str] = []
        self.below: dict[str, slice] = {}
        """For any node, active or not: the columns of its subtree."""
        for root in sorted(taxonomy.children(None)):
            self._visit(root)
        self.of = {code: column for column, code in enumerate(self.codes)}

    def __len__(self) -> int:
        return len(self.codes)

    def _visit(self, code: str) -> None:
        start = len(self.codes)
        if self.taxonomy[code].active:
            self.codes.append(code)
        for child in sorted(self.taxonomy.children(code)):
            self._visit(child)
        self.below[code] = slice(start, len(self.codes))

    @cached_property
    def paths(self) -> list[list[int]]:
        """The active nodes from the root down to each subject."""
        return [
            [self.of[step] for step in self.taxonomy.path(code) if step in self.of] for code in self.codes
        ]

    def lineage(self) -> Sparse:
        """Subjects by subjects: a one for itself and for each ancestor."""
        return membership(self.paths, len(self))

    def allowed(self, roots: list[str | None]) -> Array:
        """For each given root, which subjects lie under it. An unknown root has none."""
        allowed = np.zeros((len(roots), len(self)), bool)
        for row, root in zip(allowed, roots, strict=True):
            row[slice(None) if root is None else self.below.get(root, slice(0))] = True
        return allowed

    def marked(self, groups: Iterable[Iterable[str]]) -> Array:
        """A row for each group of codes, with a one in the column of each."""
        marks: Array = membership(
            ([self.of[code] for code in group] for group in groups), len(self)
        ).toarray()
        return marks
