"""What goes into the engine and what comes out: plain values that survive a trip through JSON."""

from dataclasses import dataclass

from classifier.taxonomy.tree import Branch


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    branch: Branch | None = None
    root: str | None = None
    """Rank only this node and what is below it."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    code: str
    confidence: float
    levels: tuple[float, ...]
    """For each node of the path, root first: the confidence that the subject is that node or below it."""


@dataclass(frozen=True, slots=True)
class Neighbour:
    case: str
    """The `id` of a training example."""
    similarity: float


@dataclass(frozen=True, slots=True)
class Ranking:
    suggestions: tuple[Suggestion, ...]
    safe: str | None
    """The deepest node that is safe to name: the first suggestion, an ancestor, or nothing."""
    close_second: bool
    complements: tuple[str, ...]
    neighbours: tuple[Neighbour, ...]


@dataclass(frozen=True, slots=True)
class Passage:
    """A span of the query's own text that raised a subject's score."""

    start: int
    end: int
    weight: float
    citation: str = ""
    """The standard form of the article or precedent that the span cites, if it cites one."""


@dataclass(frozen=True, slots=True)
class Example:
    """A decided case."""

    id: str
    text: str
    codes: tuple[str, ...]
    """Its main subject. Several codes mean that it is one of them, unknown which."""
    branch: Branch | None = None
    weight: float = 1.0
    complements: tuple[str, ...] = ()
    source: str = ""
    """The batch or the person that gave its subject."""
