"""Finds the case law that a petition quotes, which speaks of other people's cases."""

import re

from classifier.legal.keywords import Keywords
from classifier.legal.layout import Repaired
from classifier.legal.parts import Kind, Span

_SIGNS = Keywords(
    ["rel", "relator", "relatora", "dje", "dj", "dejt", "julgado em", "data de julgamento", "ementa"]
)
_SOURCE = re.compile(
    r"\(\s?(?:tj|trf|trt|tst|st[jf]|tnu|a?resp|re\b|ag|ap|ac|recurso|ai|rr|ro|hc|edcl|processo|emb)|\b"
    r"(?:tj|trf|trt|tst|stj)"
)
_SOURCE_END = re.compile(r"\)(?![:,]|\s{0,2}[a-z:,])\.?|\n\s{0,4}\n|\.\s{0,3}\n")
# A colon before a quotation mark, a new line or capitals: "Assim decidem os tribunais:".
_INTRODUCTION = re.compile(
    r""":(?<!Ementa:)(?<!EMENTA:)(?:[\s>]{0,12}"|\s{0,4}\n[\s>\d:]{0,20}[A-Z(\[]|\s{1,3}[A-Z]{4})"""
)
# "APELAÇÃO CÍVEL. TELEFONIA MÓVEL. …"
_HEADNOTE = re.compile(r"[A-Z](?<![A-Za-z].)[A-Z ,/\n]{6,80}+(?:\.|-)\s{1,2}[A-Z]{3,20}+[A-Z \n.,-]{12}")
_PARAGRAPH_END = re.compile(r'\n\s{0,4}\n|[.")]\s{0,3}\n')
_LONGEST_QUOTATION = 4_000
_HEADNOTE_WITHIN = 200
_LONGEST_SOURCE = 300


def quotations(text: Repaired, body: int, headings: list[Span]) -> list[Span]:
    """The quoted judgments from offset `body` on. Most end in their source: "(TJSP, …, Rel. …)"."""
    barriers = [heading.end for heading in reversed(headings) if text.lower[heading.start] == "d"]
    found: list[Span] = []
    floor = body
    for at, sign in text.hits(_SIGNS):
        while barriers and barriers[-1] <= at:
            floor = max(floor, barriers.pop())
        if at < floor:
            continue
        span = _from_headnote(text, at) if sign == "ementa" else _up_to_source(text, floor, at)
        if span:
            found.append(Span(*span, Kind.PRECEDENT))
            floor = span[1]
    return found


def _from_headnote(text: Repaired, at: int) -> tuple[int, int] | None:
    if not at or not re.match(r"E\w{5}\s{0,3}[:.\n-]", text.plain[at : at + 12]):
        return None
    end = _PARAGRAPH_END.search(text.plain, at + 20, at + _LONGEST_QUOTATION)
    return at, end.end() if end else min(at + _LONGEST_SOURCE, len(text.plain))


def _up_to_source(text: Repaired, floor: int, at: int) -> tuple[int, int] | None:
    plain = text.plain
    source = _SOURCE.search(text.lower, max(at - _LONGEST_SOURCE, floor), at)
    if not source:
        return None
    stop = _SOURCE_END.search(plain, at, at + _LONGEST_SOURCE)
    start, end = source.start(), stop.end() if stop else at + 3
    before = plain[max(start - 12, floor) : start].rstrip(" ")
    if not before or before[-1] in '."\n)]' or (before[-1] != "," and before.isupper()):
        start = _quotation_start(plain, max(floor, start - _LONGEST_QUOTATION), start)
    return start, end


def _quotation_start(plain: str, floor: int, source: int) -> int:
    """After the colon that introduces it, or at its headnote in capitals, or at its quotation mark."""
    colons = [colon.start() + 1 for colon in _INTRODUCTION.finditer(plain, floor, max(source - 40, floor))]
    for colon in reversed(colons):
        if _HEADNOTE.search(plain, colon, min(colon + _HEADNOTE_WITHIN, source)):
            return colon
    if headnote := _HEADNOTE.search(plain, floor, source):
        return headnote.start()
    if colons:
        return colons[-1]
    closing = plain.rfind('"', max(source - 12, floor), source)
    opening = plain.rfind('"', floor, closing) if closing > 0 else -1
    return opening if opening >= 0 else source
