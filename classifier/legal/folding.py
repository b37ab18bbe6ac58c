"""Case and accent folding: a general form for search, and fast length-preserving views for scanning."""

import re
import unicodedata
from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick, Implementation

_MARKS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]")
_PUNCTUATION = {"º": "°ªº", "-": "–—", '"': "“”«»", "'": "‘’´`", " ": "\xa0\t\r*_", "\n": "\f\v"}


def fold(text: str) -> str:
    """Return `text` in lower case, without accents or invisible characters."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", text)).lower()


def _plain(character: str) -> str:
    for plain, variants in _PUNCTUATION.items():
        if character in variants:
            return plain
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() or base == "§" else "?"


_PLAIN = "".join(map(_plain, bytes(range(256)).decode("cp1252", "replace"))).encode("latin-1")
_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))


def views(text: str) -> tuple[str, str, str]:
    """Three texts as long as `text`: without accents; also in lower case; also without punctuation."""
    plain = text.encode("cp1252", "replace").translate(_PLAIN)
    lower = plain.lower()
    return plain.decode("latin-1"), lower.decode("latin-1"), lower.translate(_WORDS).decode("ascii")


def words_of(text: str) -> list[str]:
    """The folded words of `text`, split as the scanners split them."""
    return views(text)[2].split()


class Keywords:
    """Finds many words in one pass. A keyword that ends in `*` matches any word that it begins."""

    def __init__(self, keywords: Iterable[str]) -> None:
        self._keywords = list(dict.fromkeys(keywords))
        patterns = [f" {word[:-1]}" if word.endswith("*") else f" {word} " for word in self._keywords]
        self._automaton = AhoCorasick(patterns, implementation=Implementation.DFA)

    def find(self, words: str) -> list[tuple[int, str]]:
        """Each offset in the punctuation-free view `words` at which a keyword starts, in order."""
        hits = self._automaton.find_matches_as_indexes(f" {words} ", overlapping=True)
        return sorted([(start, self._keywords[index]) for index, start, _ in hits])
