"""A subject table as a file states it, with what the file does not say left unknown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from classifier.tabular.problems import Problem, TableError
from classifier.taxonomy.tree import Branch

MAX_DEPTH = 30


@dataclass(frozen=True, slots=True)
class SubjectRow:
    """None means that the source does not say, except for `parent`, where it means a root."""

    code: str
    parent: str | None
    name: str
    active: bool | None = None
    glossary: str | None = None
    norm: str | None = None
    article: str | None = None
    sealed: bool | None = None
    used_in: Mapping[Branch, bool] = field(default_factory=dict)
    """Only the branches about which the flags leave no doubt."""

    @property
    def not_in(self) -> frozenset[Branch]:
        return frozenset(branch for branch, used in self.used_in.items() if not used)


@dataclass(frozen=True, slots=True)
class SubjectTable:
    rows: Mapping[str, SubjectRow]
    as_of: date | None = None
    """None for a short hand-made list, which is taken as a correction of whatever table is in use."""
    estimated: bool = False
    """The file states no version, so it is at least as recent as `as_of`, perhaps more."""


def refuse_cycles(parents: Mapping[str, str | None]) -> None:
    """Raise TableError, naming the codes, if a subject is its own ancestor or lies absurdly deep."""
    for start in parents:
        trail = [start]
        while (parent := parents[trail[-1]]) is not None and parent in parents:
            if parent in trail:
                raise TableError(Problem.CYCLE, value=" > ".join([*trail[trail.index(parent) :], parent]))
            if len(trail) == MAX_DEPTH:
                raise TableError(Problem.TOO_DEEP, value=start)
            trail.append(parent)
