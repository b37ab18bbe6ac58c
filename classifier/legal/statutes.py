"""Finds the statutes that a text names: by number, acronym or popular name."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from classifier.legal.folding import words_of
from classifier.legal.keywords import Keywords
from classifier.legal.layout import Repaired
from classifier.legal.tables import table

NUMBER_SIGN = r"(?:n(?:umeros?|ro|[.\s]{0,2}[ºo]s?)?\.?\s{0,4})?"
"""A pattern for the optional "nº" before a number, in the lower-case view."""

_KINDS = {
    "lc": ("Lei Complementar", r"lei\s{1,4}complementar|lc"),
    "dl": ("Decreto-Lei", r"dec(?:reto|\.)?[-\s]{1,4}lei|dl"),
    "ec": ("Emenda Constitucional", r"emenda\s{1,4}constitucional|ec"),
    "mp": ("Medida Provisória", r"medida\s{1,4}provisoria|mp"),
    "lei": ("Lei", r"leis?|l"),
    "dec": ("Decreto", r"decreto|dec|d"),
}
_KIND_WORDS = (
    "lei",
    "leis",
    "decreto",
    "dec",
    "emenda",
    "medida provisoria",
    "lc",
    "dl",
    "ec",
    "mp",
    "l",
    "d",
)
# "nº 8.078/90", "2.200-2/2001", "13.819 de 2019", "8.078, de 11 de setembro de 1990", "8.078, de 11.9.90"
_NUMBER = (
    rf"{NUMBER_SIGN}(?P<number>\d{{1,3}}\.\d{{3}}|\d{{1,6}})(?!\d)(?:-\d\d?(?=/))?"
    r"(?:(?: ?/ ?|,?\s{1,4}de\s{1,4}(?:\d\d?º?(?:\s{1,4}de\s{1,4}[a-z]{4,9}\s{1,4}de\s{1,4}|[./]\d\d?[./])"
    r"|(?=\d\.?\d{3})))(?P<year>[12]\.?\d{3}|\d\d)(?!\d))?"
)
_NUMBERED = re.compile(
    "(?:" + "|".join(f"(?P<{kind}>{pattern})" for kind, (_, pattern) in _KINDS.items()) + ")"
    rf"(?:\s{{1,4}}(?:federal|ordinaria|(?P<sphere>estadual|municipal|distrital)))?[\s:.]{{0,6}}{_NUMBER}"
)
_NEXT_IN_LIST = re.compile(rf"(?:,|\s{{1,4}}e)\s{{1,4}}(?P<next>{_NUMBER})")
_EDITION = re.compile(
    r"\.?(?:\s{1,4}(?:brasileir[oa]|patri[oa])\b)?(?:(?: ?[/-] ?|\sde\s(?=\d{4})| (?=1988))(\d{4}|\d\d)\b)?"
)
_EARLIER_EDITIONS = {("lei10406", 16): "lei3071", ("lei13105", 73): "lei5869"}
_AFTER_OF = re.compile(r"\bd[ao]\s{1,4}$")
_AS_A_NOUN = re.compile(
    r"(?:\b(?:[dn]?[ao]|pel[ao]|novo)\s{1,4}|(?:[\dº]|\b[ivx]{1,5}|caput|unico)[,\s]{1,3}|\()$"
)
_BEFORE_ARTICLE = re.compile(r"\.?(?:/\d|[,\s]{1,3}art|\s*$)")
_ANOTHER_CONSTITUTION = re.compile(r"\s{1,4}(?:d[aeo]s?\s(?!1988)|em\s|estadual|definitiva|paulista|mineira)")
_APPOSITION = re.compile(r"\s{0,3}[(-]?\s{0,3}")


class Mention(NamedTuple):
    """A statute named between two offsets of a repaired text."""

    start: int
    end: int
    key: str
    name: str


class _Catalogue:
    """The known statutes, indexed for scanning."""

    def __init__(self) -> None:
        rows = table("statutes")
        self.names: dict[str, str] = {key: row[1] for key, row in rows.items()}
        self.years: dict[str, int] = {key: row[0] % 100 for key, row in rows.items()}
        self.by_number = {(key.lstrip("acdefilmpt"), year): key for key, year in self.years.items()}
        self.aliases: dict[str, tuple[str, bool]] = {}
        self._by_keyword: dict[str, list[str]] = defaultdict(list)
        self._patterns: dict[str, re.Pattern[str]] = {}
        for key, (_, *names) in rows.items():
            for name in names:
                self._add(key, words_of(name), acronym=name.isupper())
        self.keywords = Keywords([*self._by_keyword, *_KIND_WORDS])

    def _add(self, key: str, words: list[str], *, acronym: bool) -> None:
        spellings = [words, list(words[0])] if acronym and len(words) == 1 and len(words[0]) <= 3 else [words]
        for spelling in spellings:
            alias = " ".join(spelling)
            self.aliases[alias] = key, acronym
            self._by_keyword[alias if len(spelling[0]) == 1 else spelling[0]].append(alias)

    def pattern(self, keyword: str) -> re.Pattern[str]:
        """Matches the longest name that starts with `keyword`. Compiled on first use, as most never are."""
        if keyword not in self._patterns:
            aliases = sorted(self._by_keyword[keyword], key=len, reverse=True)
            either = "|".join(alias.replace(" ", r"[\s./-]{1,8}") for alias in aliases) or "(?!)"
            self._patterns[keyword] = re.compile(rf"(?:{either})\b")
        return self._patterns[keyword]


_catalogue = cache(_Catalogue)


def mentions(text: Repaired) -> list[Mention]:
    """The statutes that `text` names, in order. "Lei 8.078/90 (CDC)" is one mention."""
    found: list[Mention] = []
    for start, keyword in text.hits(_catalogue().keywords):
        if found and start < found[-1].end:
            continue
        numbered = _by_number(text, start) if keyword in _KIND_WORDS else []
        for mention in numbered or _by_name(text, start, keyword):
            last = found[-1] if found else None
            if last and last.key == mention.key and _APPOSITION.fullmatch(text.lower, last.end, start):
                bracketed = "(" in text.lower[last.end : start] and text.lower.startswith(")", mention.end)
                found[-1] = last._replace(end=mention.end + bracketed)
            else:
                found.append(mention)
    return found


def _by_number(text: Repaired, start: int) -> list[Mention]:
    match = _NUMBERED.match(text.lower, start)
    if not match:
        return []
    kind = next(kind for kind in _KINDS if match[kind])
    if len(match[kind]) <= 2 and not (match["year"] or "." in match["number"]):
        unmistakable = len(match[kind]) == 2 and text.plain[start : start + 2].isupper()
        if not unmistakable:
            return []
    sphere, listed = match["sphere"], match[kind] == "leis"
    found = [Mention(start, match.end(), *_identify(kind, sphere, match))]
    while listed and (match := _NEXT_IN_LIST.match(text.lower, found[-1].end)) and match["year"]:
        found.append(Mention(*match.span("next"), *_identify(kind, sphere, match)))
    return found


def _identify(kind: str, sphere: str | None, match: re.Match[str]) -> tuple[str, str]:
    """The key and name of a numbered statute. States and towns reuse the Union's numbers."""
    catalogue, number = _catalogue(), int(match["number"].replace(".", ""))
    key, written_year = f"{kind}{number}", (match["year"] or "").replace(".", "")
    name = f"{_KINDS[kind][0]} {f'{sphere.title()} ' if sphere else ''}{number:,}".replace(",", ".")
    name += f"/{written_year}" if written_year else ""
    if sphere:
        return f"{key}-{sphere}", name
    if written_year:
        year = int(written_year) % 100
        if key in catalogue.years and abs(catalogue.years[key] - year) > 1:
            return f"{key}-{year:02}", name
        if key not in catalogue.years and number > 200:  # "Lei 911/69" and "Decreto 911/69" are common slips
            key = catalogue.by_number.get((str(number), year), key)
    return key, catalogue.names.get(key, name)


def _by_name(text: Repaired, start: int, keyword: str) -> list[Mention]:
    catalogue = _catalogue()
    match = catalogue.pattern(keyword).match(text.lower, start)
    if not match:
        return []
    end = match.end()
    alias = " ".join(text.words[start:end].split())
    key, acronym = catalogue.aliases[alias]
    if (acronym or alias == "constituicao") and not _means_the_statute(text, start, end, alias):
        return []
    edition = _EDITION.match(text.lower, end)
    if edition and edition[0].strip(".") and (acronym or not edition[0].startswith(".")):
        end = edition.end()
        key = _EARLIER_EDITIONS.get((key, int(edition[1] or 0) % 100), key)
    return [Mention(start, end, key, catalogue.names[key])]


def _means_the_statute(text: Repaired, start: int, end: int, alias: str) -> bool:
    """Tells "CF" from "cf." (conforme), "CC" from "c.c." (cumulada com), and the like."""
    lower, before = text.lower, max(start - 12, 0)
    if alias == "constituicao":
        return text.plain[start] == "C" and not _ANOTHER_CONSTITUTION.match(lower, end)
    if _AFTER_OF.search(lower, before, start):
        return True
    if not text.plain[start:end].isupper():
        return False
    if alias.replace(" ", "") != "cc" and not (alias == "cf" and lower.startswith(". fl", end)):
        return True
    return bool(not start or _AS_A_NOUN.search(lower, before, start) or _BEFORE_ARTICLE.match(lower, end))
