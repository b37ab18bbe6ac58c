"""Repairs the damage that files do to words, once per text, for every scanner of this package."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from classifier.legal.folding import fold, views
from classifier.legal.keywords import Hit, Keywords, scan
from classifier.legal.rewriting import Edit, Rewritten
from classifier.legal.vocabulary import word_bounds

Found = TypeVar("Found")

_ODD = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2010-\u2012\u2044\u2060\u2116\ufb00-\ufb06\ufeff]")
_REPLACEMENTS = {"\u2010": "-", "\u2011": "-", "\u2012": "-", "\u2044": "/", "\u2116": "nº"}
_BROKEN_WORD = re.compile(r"-(?<=[a-z]{2}-) {0,2}\n {0,8}(?=[a-z]{2})")
_COMPOUND_HEAD = re.compile(
    r"\b(?:auxilio|salario|aviso|vale|seguro|decreto|queixa|boa|ma|ex|pos|vice|bem|nao|hora|pis|conta|cota"
    r"|segunda|terca|quarta|quinta|sexta)$"
)
_COMPOUND_TAIL = re.compile(r"(?:se|lhes?|l[ao]s?|me|nos)\b")
_SPACED_LETTERS = re.compile(r"A (?<![Aa-z0]A ) {0,2}A(?![Aa-z])(?: {1,3}A(?![Aa-z])){3,200}")
_UNFOLDED = re.compile(r"\?\?*")


class Repaired(Rewritten):
    """A text with its words made whole, and the four `views` of it to scan."""

    def __init__(self, source: str) -> None:
        self.plain, self.lower, self.words, self.shape = views(source)
        edits = [*_odd_characters(source, self.plain), *_broken_words(self.plain)]
        super().__init__(source, [*edits, *_spaced_letters(source, self.shape)])
        if self.text != source:
            self.plain, self.lower, self.words, self.shape = views(self.text)
        self._found: dict[object, Any] = {}
        self._hits: dict[Keywords, list[Hit]] = {}

    def hits(self, keywords: Keywords) -> list[Hit]:
        """Where each of `keywords` occurs, in order."""
        if keywords not in self._hits:
            self._hits = scan(self.words)
        return self._hits[keywords]

    def once(self, scanner: Callable[["Repaired"], Found]) -> Found:
        """What `scanner` finds in this text, computed at the first call. Callers must not change it."""
        if scanner not in self._found:
            self._found[scanner] = scanner(self)
        found: Found = self._found[scanner]
        return found


@lru_cache(maxsize=2)
def repair(text: str) -> Repaired:
    """Repair `text`. The latest result is kept, as several readings of one text usually follow."""
    return Repaired(text)


def _odd_characters(text: str, plain: str) -> Iterator[Edit]:
    """Invisible characters, ligatures and loose accents, all of which the plain view shows as "?"."""
    for match in (odd for run in _UNFOLDED.finditer(plain) for odd in _ODD.finditer(text, *run.span())):
        start, odd = match.start(), match[0]
        if unicodedata.combining(odd) and start and text[start - 1].isascii():
            yield start - 1, start + 1, unicodedata.normalize("NFC", text[start - 1 : start + 1])[0]
        elif odd.isalpha():
            yield start, start + 1, unicodedata.normalize("NFKC", odd)
        else:
            yield start, start + 1, _REPLACEMENTS.get(odd, "")


def _broken_words(plain: str) -> Iterator[Edit]:
    for match in _BROKEN_WORD.finditer(plain):
        start, end = match.span()
        compound = _COMPOUND_HEAD.search(plain[max(start - 9, 0) : start].lower()) or _COMPOUND_TAIL.match(
            plain, end
        )
        yield start + bool(compound), end, ""


def _spaced_letters(text: str, shape: str) -> Iterator[Edit]:
    """Closes up "D O S  F A T O S". Where all gaps are equal, known words show where to split."""
    for match in _SPACED_LETTERS.finditer(shape):
        written = text[match.start() : match.end()]
        if "  " in match[0]:
            words = ["".join(word.split()) for word in re.split(r"\s{2,}", written)]
        else:
            letters = written[::2]
            words = [letters[start:end] for start, end in word_bounds(fold(letters))]
        yield *match.span(), " ".join(words)
