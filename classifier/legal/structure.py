"""The parts of a petition: whom it addresses, what it calls itself, and what each stretch is for."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from classifier.legal.layout import repair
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


_ADDRESSEE = re.compile(r"(?:excelentissim|exm|ao juizo)[^\n]{0,200}(?:\njui[^\n]{0,200})?")
_TITLE = re.compile(
    r"\b(?:acao|reclamacao|mandado de|embargos) [^,.]{3,200}?(?=,|\.|\n\n|\sem face|\scontra)"
)


def structure(text: str) -> Structure:
    """Find the parts of a petition, or of a summary of one."""
    repaired = repair(text)

    def excerpt(match: re.Match[str] | None) -> Excerpt | None:
        if not match:
            return None
        words = repaired.text[match.start() : match.end()].split()
        return Excerpt(*repaired.source_span(*match.span()), " ".join(words))

    court = _ADDRESSEE.search(repaired.lower, 0, 600)
    title = excerpt(_TITLE.search(repaired.lower, 0, 4000))
    branch = None
    if court:
        branch = Branch(next((name for name in ("trabalho", "federal") if name in court[0]), "estadual"))
    start, end = (title.start, title.end) if title else (0, 0)
    spans = [Span(0, start, Kind.PARTIES), Span(start, end, Kind.TITLE), Span(end, len(text), Kind.FACTS)]
    return Structure(excerpt(court), branch, title, (), tuple(s for s in spans if s.start < s.end))
