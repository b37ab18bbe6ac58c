"""Cells as text, and the ways people spell headings, codes, flags and dates in them."""

import json
import re
import unicodedata
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from classifier.legal.folding import fold

_FILLER = frozenset({"a", "o", "de", "do", "da", "dos", "das", "em", "of", "the"})
_CODE = re.compile(r"(\d{1,9}|\d{1,3}(?:[.,' ]\d{3})+)(?:[.,]0{1,2})?", re.ASCII)
_POWER = re.compile(r"(\d)(?:[.,](\d+))?[eE]\+(0?\d)", re.ASCII)
_MISSING = frozenset({"", "-", "--", "–", "—", "null", "none", "nan", "na", "n/a", "n/d", "\\n", "[]"})
_YES = frozenset({"1", "s", "sim", "y", "yes", "t", "true", "v", "verdadeiro", "x"})
_NO = frozenset({"0", "n", "nao", "no", "f", "false", "falso"})

_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)(?:[t\s].*|\d{6})?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ](\d\d?)[-/. ](\d{4}|\d\d)(?:,?\s.*)?")
_DAY_MONTH_NAME = re.compile(r"(\d\d?)o?\W+(?:de )?([a-z]{3})[a-z]*\W+(?:de )?(\d{4}|\d\d)(?:,?\s.*)?")
_MONTH_NAME_DAY = re.compile(r"([a-z]{3})[a-z]*\W+(\d\d?)\W+(\d{4})(?:,?\s.*)?")
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")
_MONTH_NAMES = (
    "jan fev mar abr mai jun jul ago set out nov dez",
    "jan feb mar apr may jun jul aug sep oct nov dec",
)
_MONTHS = {name: number for names in _MONTH_NAMES for number, name in enumerate(names.split(), 1)}


def as_text(value: object) -> str:
    """A JSON or spreadsheet value as a person would type it. A list has one item to a line."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool() | dict():
            return json.dumps(value, ensure_ascii=False)
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case list() | tuple():
            return "\n".join(map(as_text, value))
    return str(value)


def heading_key(heading: str) -> str:
    """What `Código do Assunto`, `codigo_assunto` and `codigoAssunto` have in common."""
    return _heading_key(heading) if len(heading) <= 100 else ""


@lru_cache(maxsize=1024)
def _heading_key(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return "".join(word for word in re.findall(r"[a-z0-9]+", fold(spaced)) if word not in _FILLER)


def is_missing(cell: str) -> bool:
    """Whether a cell is blank, or holds what databases and data frames write for a blank."""
    return cell.strip().lower() in _MISSING


def parse_code(cell: str) -> str | None:
    """`7779` for `7779`, `07779`, `7779.0` or `7.779`; None if the cell is no whole number."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if (power := _POWER.fullmatch(text)) and len(power[2] or "") >= int(power[3]):
        # 7.779E+03 spells every digit out; 1.04E+04 has lost some.
        number = float(text.replace(",", "."))
        return str(int(number)) if number.is_integer() else None
    match = _CODE.fullmatch(text)
    return str(int(re.sub(r"\D", "", match[1]))) if match else None


def parse_flag(cell: str) -> bool | None:
    """Yes, no, or None for a blank. Raise ValueError for anything else."""
    if is_missing(cell):
        return None
    word = parse_code(cell) or fold(cell).strip()
    if word not in _YES and word not in _NO:
        raise ValueError(f"neither yes nor no: {cell!r}")
    return word in _YES


def parse_date(cell: str, *, month_first: bool = False) -> date | None:
    """The day that a cell names, whatever time follows it, or None."""
    text = fold(cell).strip()
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = match[1], int(match[3]), match[4]
    elif match := _YEAR_LAST.fullmatch(text):
        year, month, day = match[3], int(match[1 if month_first else 2]), match[2 if month_first else 1]
    elif match := _DAY_MONTH_NAME.fullmatch(text):
        year, month, day = match[3], _MONTHS.get(match[2], 0), match[1]
    elif match := _MONTH_NAME_DAY.fullmatch(text):
        year, month, day = match[3], _MONTHS.get(match[1], 0), match[2]
    elif match := _SERIAL.fullmatch(text):
        return date(1899, 12, 30) + timedelta(days=int(match[1]))
    else:
        return None
    century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
    try:
        return date(century + int(year), month, int(day))
    except ValueError:
        return None
