"""Case and accent folding: a general form for search, and fast length-preserving views for scanning."""

import re
import unicodedata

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
_SHAPES = bytes.maketrans(b"BCDEFGHIJKLMNOPQRSTUVWXYZ123456789", b"A" * 25 + b"0" * 9)


def views(text: str) -> tuple[str, str, str, str]:
    """Four texts as long as `text`, so that an offset in one is an offset in all.

    `plain` has no accents and plain punctuation. `lower` is that in lower case, and `words` that without
    punctuation. `shape` is `plain` with "A" for each capital and "0" for each digit: a regular expression
    finds a literal first character several times faster than a class.
    """
    plain = text.encode("cp1252", "replace").translate(_PLAIN)
    lower = plain.lower()
    words, shape = lower.translate(_WORDS), plain.translate(_SHAPES)
    return plain.decode("latin-1"), lower.decode("latin-1"), words.decode("ascii"), shape.decode("latin-1")


def words_of(text: str) -> list[str]:
    """The folded words of `text`, split as the scanners split them."""
    return views(text)[2].split()
