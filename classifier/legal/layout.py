"""Repairs the damage that files do to words, once per text, for every scanner of this package."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from classifier.legal.folding import fold, views
from classifier.legal.rewriting import Edit, Rewritten
from classifier.legal.vocabulary import word_starts

Found = TypeVar("Found")

_ODD = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2010-\u2012\u2044\u2060\u2116\ufb00-\ufb06\ufeff]")
_REPLACEMENTS = {"\u2010": "-", "\u2011": "-", "\u2012": "-", "\u2044": "/", "\u2116": "nº"}
_BROKEN_WORD = re.compile(r"-(?<=[a-z]{2}-) {0,2}\n {0,8}(?=[a-z]{2})")
_COMPOUND_HEAD = re.compile(
    r"\b(?:auxilio|salario|aviso|vale|seguro|decreto|queixa|boa|ma|ex|pos|vice|bem|nao|hora|pis|conta|cota"
    r"|segunda|terca|quarta|quinta|sexta)$"
)
_COMPOUND_TAIL = re.compile(r"(?:se|lhes?|l[ao]s?|me|nos)\b")
_SPACED_LETTERS = re.compile(r"(?<![A-Za-z0-9])[A-Z](?: {1,3}[A-Z](?![A-Za-z])){4,200}")
_SHAPES = bytes(ord("A") if bytes([byte]).isupper() else byte for byte in range(256))


class Repaired(Rewritten):
    """A text with its words made whole, and the three `views` of it to scan."""

    def __init__(self, source: str) -> None:
        self.plain, self.lower, self.words = views(source)
        edits = [*_odd_characters(source, self.plain), *_broken_words(self.plain)]
        super().__init__(source, [*edits, *_spaced_letters(source, self.plain)])
        if self.text != source:
            self.plain, self.lower, self.words = views(self.text)
        self._found: dict[object, Any] = {}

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
    for match in _ODD.finditer(text) if "?" in plain else ():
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


def _spaced_letters(text: str, plain: str) -> Iterator[Edit]:
    """Closes up "D O S  F A T O S". Where all gaps are equal, known words show where to split."""
    if b"A A A A A" not in plain.encode("latin-1").translate(_SHAPES).replace(b"  ", b" "):
        return
    for match in _SPACED_LETTERS.finditer(plain):
        offsets = [match.start() + index for index, letter in enumerate(match[0]) if letter != " "]
        if "  " in match[0]:
            starts = {n for n in range(1, len(offsets)) if offsets[n] - offsets[n - 1] > 2}
        else:
            starts = word_starts(fold(match[0].replace(" ", "")))
        letters = (" " * (n in starts) + text[offset] for n, offset in enumerate(offsets))
        yield *match.span(), "".join(letters)
