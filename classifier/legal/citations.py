"""The articles, statutes and case law that a text cites, under stable keys."""

import re
from typing import NamedTuple

from classifier.legal.layout import repair
from classifier.legal.statutes import mentions


class Citation(NamedTuple):
    """One cited provision. The articles of a list each get the span of the whole list."""

    start: int
    end: int
    key: str
    """Such as "lei8078:43", "dl2848:217-a", "stj:sumula385", or "lei11340" for a whole statute."""
    statute: str
    """The part of the key before the colon: the statute, or the court for case law."""
    display: str


_ARTICLES = re.compile(r"art(?:igo)?s?\.?\s*(\d[^\n]{0,60}?)\sd[oa]\s$")
_NUMBER = re.compile(r"(?<![\d§])(?<!§ )\d+(?:-[a-z]\b)?")
_SUMULA = re.compile(r"sumula (?:n[.ºo ]*)?(\d+) do (stj|stf|tst)")


def citations(text: str) -> list[Citation]:
    """Everything that `text` cites, in order and with repeats."""
    repaired = repair(text)
    found = []
    for start, end, key, name in repaired.once(mentions):
        match = _ARTICLES.search(repaired.lower, max(start - 80, 0), start)
        span = repaired.source_span(match.start() if match else start, end)
        numbers = _NUMBER.findall(match[1].replace(".", "")) if match else []
        found += [Citation(*span, f"{key}:{n}", key, f"{name}, art. {n}") for n in numbers]
        if not numbers:
            found.append(Citation(*span, key, key, name))
    for m in _SUMULA.finditer(repaired.lower):
        display = f"Súmula {m[1]} do {m[2].upper()}"
        found.append(Citation(*repaired.source_span(*m.span()), f"{m[2]}:sumula{m[1]}", m[2], display))
    return sorted(found)


def table_keys(norm: str, article: str) -> list[str]:
    """The citation keys that the subject table's `norm` and `article` columns stand for."""
    text = f"art. {article} do {norm}" if article else norm
    return list(dict.fromkeys(citation.key for citation in citations(text)))
