"""Reads lists of articles, such as "5º, V e X, 6º e 37, § 6º", in the lower-case view of a text."""

import re
from functools import lru_cache

_NUMBER = r"(?:\d\.\d{3}|\d{1,4})(?!\d)(?:\.? ?º|o\b\.?)?(?:-[a-z]\b)?"
_ARTICLE = r"art(?:igo)?s?(?![a-z])\.?"
_PARAGRAPH = r"§{1,2}|(?:paragrafos?|parag|par|incisos?|incs?|itens|item|alineas?|letras?|n[.]?º)(?![a-z])\.?"
_FILLER = (
    r"(?:caput|unico|[dn][ao]s?|[ivxl]{1,8}|c[/.]c|combinad[ao]s?|cumulad[ao]s?|com|seguintes|segs?|ss|[ao]s"
    r"|ao|ate|amb[ao]s|tod[ao]s|est[ae]s?|in|fine|parte|final|primeir[ao]|segund[ao]|terceir[ao]|quart[ao]"
    r"|figura|seus?|forma|termos|bem|como|demais|nov[ao]|novel|atual|vigente|noss[ao]|[a-z])\b"
)
_ITS_DOT = r"(?:(?<=\.c|ss|gs|eg)\.)?"
ARTICLE_LIST = re.compile(
    rf"{_ARTICLE}[\s:]{{0,8}}(?:n\.?º\.?\s?)?{_NUMBER}"
    rf"""(?:[\s,;"'()-]{{0,8}}+(?:{_NUMBER}|{_ARTICLE}|{_PARAGRAPH}|{_FILLER}{_ITS_DOT})){{0,80}}+"""
)
"""Matches from "art." for as long as the words could belong to a list of articles."""

_TOKEN = re.compile(
    rf"(?P<article>{_ARTICLE})|(?P<part>§{{1,2}}|\b(?:{_PARAGRAPH}))|(?P<number>{_NUMBER})|(?P<word>[a-z]+|;)"
)
_RANGE = re.compile(r"[\dº]\s{1,3}(?:a|ao|ate)\s{1,3}$")
_SINGLE_PARTS = ("§", "paragrafo", "inciso", "item")
_LARGEST_PART = 15


@lru_cache(maxsize=4096)
def article_numbers(listing: str, longest_range: int = 12) -> tuple[str, ...]:
    """The articles in `listing`, such as ("5", "217-a"), without their paragraphs.

    A range is filled in if it is short. A longer one names a whole chapter, and gives only its two ends.
    """
    numbers: list[str] = []
    several, part, previous = True, "", ""
    for token in _TOKEN.finditer(listing):
        word = token[0]
        if token["article"]:
            several, part = "s" in word, ""
        elif token["part"]:
            part = word
        elif word in (";", "unico"):
            part = ""
        elif token["number"]:
            digits, _, letter = word.partition("-")
            value = int("".join(filter(str.isdecimal, digits)))
            more_parts = value <= _LARGEST_PART and not (
                several and part in _SINGLE_PARTS and previous != "e"
            )
            if not (part and (previous == part or more_parts)):
                if numbers and not part and _RANGE.search(listing, max(token.start() - 10, 0), token.start()):
                    first = int(numbers[-1].partition("-")[0])
                    numbers += map(str, range(first + 1, value) if value - first <= longest_range else ())
                numbers.append(f"{value}-{letter}" if letter else str(value))
                part = ""
        previous = word
    return tuple(dict.fromkeys(numbers))
