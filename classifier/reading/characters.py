"""Make text plain: visible characters, single spaces, one kind of line break."""

import re
import unicodedata
from functools import lru_cache

_UNUSUAL = re.compile("[^\n -~¡-¬®-ÿ–—‘’“”•…]")
_SPACES = re.compile("  +")
_BREAKS = re.compile("\r\n?|[\v\x85\u2028\u2029]")
_REPLACEMENTS = {
    "\t": " ",
    "\f": "\f",
    "\u2010": "-",
    "\u2011": "-",
    # Word's bullets, which are private-use characters of the Symbol and Wingdings fonts.
    **dict.fromkeys("\uf0b7\uf0a7\uf0a8\uf0d8\uf0fc\uf076\uf06e\uf0e0\uf02d", "•"),
    # Fillers and variation selectors, which Unicode does not class as format characters.
    **dict.fromkeys("\u034f\u115f\u1160\u2800\u3164\uffa0\ufffc", ""),
    **dict.fromkeys(map(chr, range(0xFE00, 0xFE10)), ""),
}
_FOLDED = bytes(ord(unicodedata.normalize("NFD", chr(code).lower())[0]) for code in range(256))


def clean(text: str) -> str:
    """Return the text in plain form. Form feeds, which end pages, stay."""
    if not _UNUSUAL.search(text):
        return _trim(text)
    # U+FFFE is how pdfium, and so text copied from Chrome's viewer, marks a hyphen at the end of a line.
    return clean_lines(_BREAKS.sub("\n", text).replace("\xad\n", "").replace("\ufffe", "-\n"))


def clean_lines(text: str) -> str:
    """Like `clean`, but never add or remove a line."""
    text, changed = _UNUSUAL.subn(lambda match: _plain(match[0]), text)
    return _trim(unicodedata.normalize("NFC", text) if changed else text)


def matchable(text: str) -> str:
    """Return the text in lower case without accents, each character at the position it had."""
    latin = text.replace("–", "-").replace("—", "-").encode("latin-1", "replace")
    return latin.translate(_FOLDED).decode("latin-1")


def _trim(text: str) -> str:
    return _SPACES.sub(" ", text).replace(" \n", "\n").replace("\n ", "\n").strip(" ")


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    if "\ufb00" <= character <= "\ufb06":  # Ligatures. NFKC on all text would turn "nº" into "no".
        return unicodedata.normalize("NFKC", character)
    return {"Z": " ", "C": ""}.get(unicodedata.category(character)[0], character)
