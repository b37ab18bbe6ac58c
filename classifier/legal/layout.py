"""Repairs the damage that files do to words, once per text, for every scanner of this package."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from classifier.legal.folding import views
from classifier.legal.rewriting import Edit, Rewritten

Found = TypeVar("Found")

_ODD = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2010-\u2012\u2060\u2116\ufb00-\ufb06\ufeff]")
_REPLACEMENTS = {"\u2010": "-", "\u2011": "-", "\u2012": "-", "\u2116": "nº"}
_BROKEN_WORD = re.compile(r"-(?<=[a-zà-ú]{2}-) ?\r?\n {0,8}(?=[a-zà-ú]{2})")


class Repaired(Rewritten):
    """A text with its words made whole, and folded views of the same length to scan."""

    def __init__(self, source: str) -> None:
        super().__init__(source, [*_odd_characters(source), *_broken_words(source)])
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


def _odd_characters(text: str) -> Iterator[Edit]:
    for match in _ODD.finditer(text):
        start, odd = match.start(), match[0]
        if unicodedata.combining(odd) and start and text[start - 1].isascii():
            yield start - 1, start + 1, unicodedata.normalize("NFC", text[start - 1 : start + 1])[0]
        elif odd.isalpha():
            yield start, start + 1, unicodedata.normalize("NFKC", odd)
        else:
            yield start, start + 1, _REPLACEMENTS.get(odd, "")


def _broken_words(text: str) -> Iterator[Edit]:
    return ((*match.span(), "") for match in _BROKEN_WORD.finditer(text))
