"""Finds people's names among the capitalised words of a text."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from classifier.legal.folding import words_of
from classifier.legal.layout import Repaired
from classifier.legal.tables import word_list
from classifier.legal.vocabulary import is_known, is_listed, is_ordinary

_GAP = r"(?: {1,3}\n? {0,3}|\n {0,3})"
_RUN = re.compile(  # in the shape view, where "A" is any capital
    rf"A(?<![Aa-z0].)[Aa-z']++(?:{_GAP}(?:(?:d[aeo]s?|A\.){_GAP}|d'){{0,2}}A[Aa-z']*+){{0,30}}"
)
_WORD = re.compile(r"[a-z]+")
_PARTICLES = frozenset(["da", "das", "de", "do", "dos", "d"])
_SAINTS = frozenset(["sao", "santo", "santa", "lei"])
_PLACES = words_of("comarca cidade municipio estado foro regional")
_BODIES = words_of("prefeitura banco hospital universidade fundacao instituto")
_SHIELDS = _SAINTS.union(_PLACES, _BODIES)
_NAME_ENDING = re.compile(
    r"(?:[st]on|ild[aeo]|[ai]ldo|[ei]ne|eide|[ae]ny|[el]y|ski|sky|[ioa]ni|ini|tti|tto|lli|cci|zzi|berg"
    r"|mann|[ieo]mar)$"
)
_CUE_BEFORE = re.compile(
    r"\b(?:(?:sra?|srta|dra?)[.º(a)]{0,4}|senhora?|doutora?|dona|menor(?:es)?|testemunhas?|vitimas?"
    r"|filh[ao]s?(?: de)?|genitora?|mae|pai|espos[ao]|companheir[ao]|falecid[ao]|espolio de|denunciad[ao]"
    r"|acusad[ao]|crianca|de nome|nome:|chamad[ao]|vulgo|representad[ao] por|prepost[ao]|gerente|supervisora?"
    r"|colega|ministr[ao]|min\.|desembargadora?|des\.)[\s,:\"]{1,4}$"
)
_PARTY_BEFORE = re.compile(
    r"\b(?:em (?:face|desfavor) de|contra|(?:proposta|movida|ajuizada) por|autora?|reu?)[\s:]{1,6}$"
)
_PERSON_AFTER = re.compile(
    r"[\s,(-]{1,6}(?:brasileir[ao]\b|nacionalidade|estrangeir[ao],|solteir|casad[ao]|divorciad|viuv[ao]"
    r"|nascid|menor (?:im)?pubere|portadora? d|(?:inscrit[ao] no )?cpf|rg\b|(?:advogad[ao][\s,-]{1,4})?oab)"
)
_PARTY_AFTER = re.compile(
    r"[\s,(]{1,6}(?:(?:ja |devidamente )?qualificad|ajuiz|propos|moveu?\b|promove|impetr)"
)
_COMPANY_AFTER = re.compile(
    r"[\s,-]{1,4}(?:ltda|s[./ ]?a\b|eireli|epp\b|pessoa juridica|(?:inscrit[ao] no )?cnpj)"
)
_LAST_SURNAME = re.compile(r" (?:d[aeo]s? )?[A-Z][a-z]+")  # an ordinary word in "Ana Lima da Hora"
_SHORTEST_NAME = 3


class _Sort(Enum):
    NAME = auto()
    ALSO_ORDINARY = auto()  # Rosa, Campos, Morais
    UNKNOWN = auto()
    LIKELY_ORDINARY = auto()
    ORDINARY = auto()


class _Candidate(NamedTuple):
    """Neighbouring capitalised words, none of them plainly ordinary. Offsets count from their run's start."""

    start: int
    end: int
    words: tuple[str, ...]
    certain: bool
    likely: bool
    """Rare or name-like words, which are a person unless a sign of a company follows."""
    shielded: bool
    """Names a place, a law or a body: São Paulo, Lei Maria da Penha, Banco Safra."""


def people(text: Repaired) -> list[tuple[int, int]]:
    """The spans of people's names. A word of a name is also found where it comes back without the rest."""
    found: list[tuple[int, int]] = []
    doubtful: list[tuple[int, int, tuple[str, ...], bool]] = []
    for offset, run_end in map(re.Match.span, _RUN.finditer(text.shape)):
        run = text.plain[offset:run_end]
        if not (candidates := _candidates(run)):
            continue
        if _PERSON_AFTER.match(text.lower, run_end) and (start := _qualified(run, candidates)) is not None:
            found.append((offset + start, run_end))
            candidates = tuple(candidate for candidate in candidates if candidate.end <= start)
        for candidate in candidates:
            start, end = offset + candidate.start, offset + candidate.end
            if candidate.shielded:
                continue
            if candidate.certain or _is_person_here(text.lower, start, end, candidate):
                found.append((start, end))
            else:
                doubtful.append((start, end, candidate.words, end - start == len(run)))
    seen = {word for start, end in found for word in text.words[start:end].split()}
    # Beside other capitalised words only a rare one counts: "DANOS MORAIS" is not about Ana Morais.
    rare = {word for word in seen if _sort(word) is _Sort.UNKNOWN}
    again = [(a, b) for a, b, words, alone in doubtful if not (seen if alone else rare).isdisjoint(words)]
    return found + again


def _qualified(run: str, candidates: tuple[_Candidate, ...]) -> int | None:
    """Where the name starts in a run that ", brasileiro" or the like follows, whatever its words."""
    if starts := [candidate.start for candidate in candidates if not candidate.shielded]:
        return next((start for start in starts if "\n" not in run[start:]), starts[-1])
    if candidates and len(candidates[-1].words) > 2:  # the name runs on from "COMARCA DE SANTOS"
        return candidates[-1].start
    return None


def _is_person_here(lower: str, start: int, end: int, candidate: _Candidate) -> bool:
    before = max(start - 24, 0)
    if _CUE_BEFORE.search(lower, before, start):
        return True
    if not (candidate.likely or len(candidate.words) > 1) or _COMPANY_AFTER.match(lower, end):
        return False
    return candidate.likely or bool(
        _PARTY_AFTER.match(lower, end) or _PARTY_BEFORE.search(lower, before, start)
    )


@lru_cache(maxsize=50_000)
def _candidates(run: str) -> tuple[_Candidate, ...]:
    return tuple(_judge(run, group, shielded) for group, shielded in _groups(run.lower()))


def _groups(run: str) -> Iterator[tuple[list[re.Match[str]], bool]]:
    """Each stretch of words that could be a name, and whether the word before it shields it."""
    group: list[re.Match[str]] = []
    shield, previous_end = "", 0
    for word in _WORD.finditer(run):
        if word[0] in _PARTICLES or (len(word[0]) == 1 and run.startswith(".", word.end())):
            continue
        sort = _sort(word[0])
        # A name at the head of a line is not the end of the "COMARCA DE SANTOS" on the line before.
        new_line = "\n" in run[previous_end : word.start()] and (group or shield not in _SAINTS)
        if sort is _Sort.ORDINARY or (new_line and shield and shield != "lei"):
            if group:
                yield group, bool(shield)
            group, shield = [], word[0] if word[0] in _SHIELDS else ""
        if sort is not _Sort.ORDINARY:
            group.append(word)
        previous_end = word.end()
    if group:
        yield group, bool(shield)


def _judge(run: str, group: list[re.Match[str]], shielded: bool) -> _Candidate:
    start, end = group[0].start(), group[-1].end()
    words = tuple(word[0] for word in group)
    sorts = [_sort(word) for word in words]
    certain = _Sort.NAME in sorts
    rare = [word for word, sort in zip(words, sorts, strict=True) if sort is not _Sort.LIKELY_ORDINARY]
    stands_out = not run[start:end].isupper() or end - start == len(run)
    likely = (
        (len(rare) > 1 and stands_out)
        or (len(words) > 1 and sorts[0] is _Sort.UNKNOWN and not run[start:end].isupper())
        or (len(rare) > 1 and sorts[-1] is _Sort.ALSO_ORDINARY)
        or any(_NAME_ENDING.search(word) for word in words if _sort(word) is not _Sort.ALSO_ORDINARY)
    )
    if certain and _LAST_SURNAME.fullmatch(run, end):
        end = len(run)
    return _Candidate(start, end, words, certain, likely, shielded)


@cache
def _all_names() -> frozenset[str]:
    return word_list("given_names") | word_list("surnames")


@lru_cache(maxsize=50_000)
def _sort(word: str) -> _Sort:
    if word in _all_names():
        return _Sort.ALSO_ORDINARY if is_listed(word) or len(word) < _SHORTEST_NAME else _Sort.NAME
    if len(word) < _SHORTEST_NAME or is_known(word):
        return _Sort.ORDINARY
    return _Sort.LIKELY_ORDINARY if is_ordinary(word) else _Sort.UNKNOWN
