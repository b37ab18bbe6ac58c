"""A text as the evidence sources see it: the keys of its words and citations, and the zone of each."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np

from classifier.evidence.arrays import Array
from classifier.legal.citations import Citation, citations
from classifier.legal.structure import Kind, Structure, structure
from classifier.legal.terms import LocatedTerms, terms, terms_by_span
from classifier.taxonomy.tree import Branch

_STEM_LETTERS = 7
_MOST_REMEMBERED = 200_000


class Zone(IntEnum):
    """The kinds of stretch that a petition has, and its headings."""

    ADDRESSEE = 0
    PARTIES = 1
    TITLE = 2
    HEADING = 3
    FACTS = 4
    GROUNDS = 5
    REQUESTS = 6
    PRECEDENT = 7
    BOILERPLATE = 8


class Reading(NamedTuple):
    words: Array
    zones: Array
    cited: Array
    cited_zones: Array
    branch: Branch | None = None
    """The branch of the court that it addresses."""
    whole: bool = False
    """Whether it is a whole petition, and not a summary or an excerpt."""

    def filed_in(self, branch: Branch | None) -> "Reading":
        """A branch that is known overrides the addressee's."""
        return self._replace(branch=branch) if branch else self


class Places(NamedTuple):
    """Where the words and citations of a reading are in its text."""

    words: LocatedTerms
    cited: list[Citation]


class _KeyOfTerm(dict[str, int]):
    def __missing__(self, term: str) -> int:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        key = self[term] = crc32(term[:_STEM_LETTERS].encode())
        return key


_key_of = _KeyOfTerm().__getitem__
_ADDRESSING_THE_JUDGE = _key_of(terms("Vossa Excelência")[0])
_ASKS, _GRANTING = map(_key_of, terms("pede deferimento"))


def word_keys(terms: Iterable[str]) -> Array:
    """Stable 32-bit keys. Models store them, so a change here needs a new model format."""
    return np.fromiter(map(_key_of, terms), np.uint32)


def citation_keys(keys: Iterable[str]) -> Array:
    return np.array([crc32(f"§{key}".encode()) for key in keys], np.uint32)


def read(text: str, *, masked: bool = False) -> Reading:
    """Read a petition. With `masked`, people's names and identifiers are left out."""
    parts = structure(text)
    starts, zones = _zones(parts)
    spans = terms_by_span(text, zip(starts, [*starts[1:], len(text)], strict=True), masked=masked)
    words = word_keys([term for span in spans for term in span])
    return _reading(text, parts, words, np.repeat(zones, [len(span) for span in spans]), starts, zones)


def read_located(text: str) -> tuple[Reading, Places]:
    """The same reading, more slowly, with the place of everything in it."""
    parts = structure(text)
    starts, zones = _zones(parts)
    located = LocatedTerms(text)
    firsts = [bisect_left(located, start, key=lambda term: term.start) for start in starts]
    word_zones = np.repeat(zones, np.diff([*firsts, len(located)]))
    reading = _reading(text, parts, word_keys(located.texts), word_zones, starts, zones)
    return reading, Places(located, citations(text))


def read_phrases(phrases: Iterable[str]) -> list[Reading]:
    """Read bare wording, with no structure and no citations."""
    keys = [word_keys(terms(phrase)) for phrase in phrases]
    zones = np.full(max(map(len, keys)), Zone.FACTS, np.uint8)
    return [Reading(words, zones[: len(words)], words[:0], zones[:0]) for words in keys]


def _reading(
    text: str, parts: Structure, words: Array, word_zones: Array, starts: list[int], zones: Array
) -> Reading:
    cited = citations(text)
    keys = citation_keys(citation.key for citation in cited)
    asks = any(heading.kind is Kind.REQUESTS for heading in parts.headings)
    closes = ((words[:-1] == _ASKS) & (words[1:] == _GRANTING)).any()
    whole = bool(parts.addressee or asks or closes or _ADDRESSING_THE_JUDGE in words)
    return Reading(words, word_zones, keys, _zones_at(cited, starts, zones), parts.branch, whole)


def _zones(parts: Structure) -> tuple[list[int], Array]:
    """Where each zone starts, and which it is."""
    changes = {0: Zone.FACTS} | {span.start: Zone[span.kind.name] for span in parts.spans}
    for heading in parts.headings:
        if heading.kind in (Kind.FACTS, Kind.GROUNDS):
            changes[heading.start] = Zone.HEADING
            changes.setdefault(heading.end, Zone[heading.kind.name])
    starts = sorted(changes)
    return starts, np.array([changes[start] for start in starts], np.uint8)


def _zones_at(found: Sequence[Citation], starts: list[int], zones: Array) -> Array:
    return zones[np.searchsorted(starts, [item.start for item in found], "right") - 1]
