"""The values that describe a petition's structure."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from classifier.taxonomy.tree import Branch


class Kind(StrEnum):
    """What a stretch of a petition is for. Text that nothing marks counts as facts."""

    ADDRESSEE = "addressee"
    PARTIES = "parties"
    TITLE = "title"
    FACTS = "facts"
    GROUNDS = "grounds"
    REQUESTS = "requests"
    PRECEDENT = "precedent"
    BOILERPLATE = "boilerplate"


class Span(NamedTuple):
    """A stretch of one kind."""

    start: int
    end: int
    kind: Kind


class Excerpt(NamedTuple):
    """A stretch of the text, and its words on one tidy line."""

    start: int
    end: int
    text: str


class Heading(NamedTuple):
    """A section's heading, and the kind of section that it opens."""

    start: int
    end: int
    text: str
    kind: Kind


@dataclass(frozen=True, slots=True)
class Structure:
    """A petition's parts. `spans` are in order and cover the whole text without overlapping."""

    addressee: Excerpt | None
    branch: Branch | None
    title: Excerpt | None
    headings: tuple[Heading, ...]
    spans: tuple[Span, ...]
