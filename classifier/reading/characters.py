"""Make text plain: visible characters, single spaces, one kind of line break."""

import re
import unicodedata
from functools import lru_cache

_PLAIN_ASCII = bytes([ord("\n"), *range(32, 127)])
_SPACES = re.compile("  +")
_PADDED_BREAK = re.compile("\n(?: |(?<= \n))")
_FEW = 30
_ACCENTS = re.compile("([\u0300-\u036f]{1,4})")
# U+FFFE is how pdfium, and so text copied from Chrome's viewer, marks a hyphen at the end of a line.
_BREAKS = dict.fromkeys("\r\v\x85\u2028\u2029", "\n") | {"\f": "\f", "\ufffe": "-\n"}
_REPLACEMENTS = {
    "\t": " ",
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
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if "\xad" in text:
        text = text.replace("\xad\n", "")
    return _clean(text, _BREAKS)


def clean_lines(text: str) -> str:
    """Like `clean`, but never add or remove a line."""
    return _clean(text, {})


def matchable(text: str) -> str:
    """Return the text in lower case without accents, each character at the position it had."""
    latin = text.replace("–", "-").replace("—", "-").encode("latin-1", "replace")
    return latin.translate(_FOLDED).decode("latin-1")


def in_capitals(text: str) -> bool:
    """Like `str.isupper`, which takes the "ª" of "1ª VARA" for a small letter."""
    return text == text.upper() != text.lower()


def _clean(text: str, breaks: dict[str, str]) -> str:
    # Deleting ASCII bytes is the fastest way to the few dozen other characters that a text uses.
    others = text.encode(errors="surrogatepass").translate(None, _PLAIN_ASCII).decode(errors="surrogatepass")
    changes = {each: plain for each in set(others) if (plain := breaks.get(each) or _plain(each)) != each}
    if len(changes) > _FEW:
        text = text.translate(str.maketrans(changes))
    else:
        for each, plain in changes.items():
            text = text.replace(each, plain)
    if _ACCENTS.search(others):
        text = _compose(text)
    if "  " in text:
        text = _SPACES.sub(" ", text)
    if _PADDED_BREAK.search(text):
        text = text.replace(" \n", "\n").replace("\n ", "\n")
    return text.strip(" ")


def _compose(text: str) -> str:
    """Merge loose accents into their letters. Normalising all the text would cost more than reading it."""
    *pieces, rest = _ACCENTS.split(text)
    pairs = zip(pieces[::2], pieces[1::2], strict=True)
    return (
        "".join(base[:-1] + unicodedata.normalize("NFC", base[-1:] + marks) for base, marks in pairs) + rest
    )


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    if "\ufb00" <= character <= "\ufb06":  # Ligatures. NFKC on all text would turn "nº" into "no".
        return unicodedata.normalize("NFKC", character)
    return {"Z": " ", "C": ""}.get(unicodedata.category(character)[0], character)
