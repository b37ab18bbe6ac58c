"""The subject table as an immutable tree, addressed by code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

# Family, children, sexual offences, domestic violence, and alimony where the table files it under procedure.
SEALED_BY_LAW = frozenset({"5626", "9633", "3463", "10949", "12194", "10859"})


class Branch(StrEnum):
    STATE = "estadual"
    FEDERAL = "federal"
    LABOUR = "trabalho"


@dataclass(frozen=True, slots=True)
class Subject:
    code: str
    parent: str | None
    name: str
    active: bool = True
    """Whether it may be suggested or chosen: neither retired nor switched off by the court."""
    glossary: str = ""
    norm: str = ""
    article: str = ""
    sealed: bool = False
    """Flagged `sigiloso` by an imported table. `Taxonomy.is_sealed` is the whole rule."""
    not_in: frozenset[Branch] = frozenset()
    """Branches whose first-instance courts are known not to use it."""


class Taxonomy(Mapping[str, Subject]):
    """Subjects by code. A subject whose parent is absent acts as a root."""

    def __init__(self, subjects: Iterable[Subject]) -> None:
        self._subjects = {subject.code: subject for subject in subjects}

    def __getitem__(self, code: str) -> Subject:
        return self._subjects[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._subjects)

    def __len__(self) -> int:
        return len(self._subjects)

    def path(self, code: str) -> list[str]:
        """Codes from the root down to `code`, itself included."""
        codes = [code]
        while (parent := self._subjects[codes[-1]].parent) in self._subjects:
            codes.append(parent)
        return codes[::-1]

    def children(self, code: str | None) -> list[str]:
        """The direct children of `code`, or the roots for None."""
        return self._children.get(code, [])

    def subtree(self, code: str) -> list[str]:
        """`code` and everything below it."""
        return [code, *(below for child in self.children(code) for below in self.subtree(child))]

    def is_sealed(self, code: str) -> bool:
        """Whether a case on this subject is sealed, by law or by the table's flag."""
        return any(step in SEALED_BY_LAW or self[step].sealed for step in self.path(code))

    @cached_property
    def _children(self) -> dict[str | None, list[str]]:
        children: defaultdict[str | None, list[str]] = defaultdict(list)
        for subject in self._subjects.values():
            children[subject.parent if subject.parent in self._subjects else None].append(subject.code)
        return dict(children)
