"""Finds references to case law: súmulas, orientações jurisprudenciais, temas and leading cases."""

import re
from typing import NamedTuple

from classifier.legal.keywords import Keywords
from classifier.legal.layout import Repaired
from classifier.legal.statutes import NUMBER_SIGN

_SPELT_OUT = {"superior tribunal de justica": "stj", "supremo tribunal federal": "stf"} | {
    "tribunal superior do trabalho": "tst",
    "tribunal superior eleitoral": "tse",
    "turma nacional de uniformizacao": "tnu",
}
_COURT = "|".join([*_SPELT_OUT.values(), *(name.replace(" ", r"\s{1,4}") for name in _SPELT_OUT)])
_NUMBER = r"(?:\d\.\d{3}|\d{1,4})(?!\d)"
_ITEMS = r"(?:(?:[,\s]{1,4}(?:e|itens|item|incisos?|inc\.|[ivx]{1,4})(?![a-z])){0,6})"
_OF = r"[\s,/(-]{0,5}(?:(?:d[ao]|pel[ao])\s{1,4})?(?:(?:colend[ao]|egregi[ao]|excelso|col|eg|c|e)[.\s]{1,4})?"
# "Súmulas 5 e 7/STJ", "Súmula nº 331, IV, do C. TST", "OJ 394 da SDI-1", "Tema 69 da repercussão geral"
_NUMBERED = re.compile(
    r"(?:(?P<sv>sumulas?\s{1,4}vinculantes?|sv)|(?P<sumula>sumulas?|sum\.?|enunciados?|verbete)"
    r"|(?P<oj>ojs?|orientac(?:ao|oes)\s{1,4}jurisprudencia(?:l|is))|(?P<tema>temas?(?:\s{1,4}repetitivos?)?))"
    rf"\s{{0,4}}{NUMBER_SIGN}(?P<numbers>{_NUMBER}(?:{_ITEMS}[,\s]{{1,4}}{NUMBER_SIGN}{_NUMBER}){{0,9}}){_ITEMS}"
    rf"(?:{_OF}(?P<section>sb?di[-\s]{{0,3}}(?:ii?|[12])\b|sdc\b))?"
    r"(?P<repercussion>,?\s{1,4}d[ae]\s{1,4}repercussao\s{1,4}geral)?"
    rf"(?:{_OF}(?P<court>{_COURT})\b(?:(?<=\(...)\))?)?"
)
_COURT_BEFORE = re.compile(rf"(?s:.*)\b({_COURT})\b")
_LOOK_BACK = 160
_CASES = {"resp": ("REsp", "stj"), "recurso especial": ("REsp", "stj"), "re": ("RE", "stf")} | {
    "recurso extraordinario": ("RE", "stf"),
    **{name.lower(): (name, "stf") for name in ("ADI", "ADC", "ADPF")},
}
_CASE_NUMBER = re.compile(rf"\.?\s{{1,4}}{NUMBER_SIGN}(\d{{1,3}}(?:\.\d{{3}}){{1,2}}|\d{{2,7}})(?!\d)")
_KEYWORDS = Keywords(
    ["sumula*", "sum", "sv", "enunciado*", "verbete", "oj", "ojs", "orientac*", "tema", "temas", *_CASES]
)
_LABELS = {"sv": "Súmula Vinculante", "sumula": "Súmula", "oj": "Orientação Jurisprudencial", "tema": "Tema"}


class Precedent(NamedTuple):
    """A reference between two offsets of a repaired text. Those of one list share its span."""

    start: int
    end: int
    key: str
    court: str
    display: str


def precedents(text: Repaired) -> list[Precedent]:
    """The case law that `text` cites, in order. A reference whose court is not stated nearby is left out."""
    found: list[Precedent] = []
    for start, keyword in text.hits(_KEYWORDS):
        if keyword in _CASES:
            found += _case(text, start, keyword)
        elif match := _NUMBERED.match(text.lower, start):
            found += _numbered(match)
    return found


def _case(text: Repaired, start: int, keyword: str) -> list[Precedent]:
    match = _CASE_NUMBER.match(text.lower, start + len(keyword))
    if not match or (keyword == "re" and not text.text.startswith("RE", start)):  # "ré" is the defendant
        return []
    (label, court), number = _CASES[keyword], int(match[1].replace(".", ""))
    display = f"{label} {number:,}".replace(",", ".")
    return [Precedent(start, match.end(), f"{court}:{label.lower()}{number}", court, display)]


def _numbered(match: re.Match[str]) -> list[Precedent]:
    kind = next(kind for kind in _LABELS if match[kind])
    court = _court(kind, match)
    if not court:
        return []
    suffix, source = "", "" if kind == "sv" else f" {'da' if court == 'tnu' else 'do'} {court.upper()}"
    if kind == "oj":
        written = match["section"] or ""
        section = "SDC" if written == "sdc" else "SDI-2" if written.endswith(("2", "ii")) else "SDI-1"
        suffix = "" if section == "SDI-1" else "-" + section.replace("-", "").lower()
        source = f" da {section}{source}"
    numbers = map(int, re.findall(r"\d+", match["numbers"].replace(".", "")))
    return [
        Precedent(
            *match.span(), f"{court}:{kind}{number}{suffix}", court, f"{_LABELS[kind]} {number}{source}"
        )
        for number in numbers
    ]


def _court(kind: str, match: re.Match[str]) -> str | None:
    if kind == "oj":
        return "tst"
    if kind == "sv" or match["repercussion"]:
        return "stf"
    name = match["court"]
    if not name:
        if "repetitivo" in match[kind]:
            return "stj"
        if re.match(r",?\s+d[ao]\s", match.string[match.end() : match.end() + 10]):  # of some other court
            return None
        before = _COURT_BEFORE.match(match.string, max(match.start() - _LOOK_BACK, 0), match.start())
        if not before:
            return None
        name = before[1]
    return _SPELT_OUT.get(" ".join(name.split()), name)
