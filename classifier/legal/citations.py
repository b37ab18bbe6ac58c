"""The articles, statutes and case law that a text cites, under stable keys."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from classifier.legal.articles import ARTICLE_LIST, article_numbers
from classifier.legal.case_law import precedents
from classifier.legal.keywords import Keywords
from classifier.legal.layout import Repaired, repair
from classifier.legal.statutes import Mention, mentions
from classifier.legal.table_columns import table_keys

__all__ = ["Citation", "citations", "table_keys"]

_ARTICLE_WORDS = Keywords(["art*"])
_OF = re.compile(r"\b(?:[dn][ao]s?|nov[ao]|novel|atual|vigente|noss[ao])$")
_NEW_CLAUSE = re.compile(r"(?:\s(?:e|[ao]s?|com|como)|;)$")
_GAP = re.compile(r"""[\s,"'()-]{0,8}""")
_SAME_STATUTE = re.compile(
    r"[\s,]{1,4}(?:(?:mesm|referid|citad|mencionad|aludid|supracitad|dess|dest|daquel)[aeo]\s{1,4}"
    r"(?:lei|codigo|codex|diploma|estatuto|decreto)|(?:lei|codigo|diploma)\s"
    r"(?:citad|referid|mencionad|supra))"
)
_DIRECTLY_AFTER = re.compile(r"[\s,:.()-]{0,8}(?:(?:em|nos?)\s{1,4}(?:seus?\s{1,4})?)?")
_LATER_IN_SENTENCE = re.compile(r"""[^.;]{0,160}(?:\bseus?\s{1,4}|:[\s">]{0,12})""")
_OF_SOMETHING_ELSE = re.compile(r"\bd[ao]s?$")


class Citation(NamedTuple):
    """One cited provision. The articles of a list each get the span of the whole list."""

    start: int
    end: int
    key: str
    """Such as "lei8078:43", "dl2848:217-a", "stj:sumula385", or "lei11340" for a whole statute."""
    statute: str
    """The part of the key before the colon: the statute, or the court for case law."""
    display: str


def citations(text: str) -> list[Citation]:
    """Everything that `text` cites, in order and with repeats. An article of no statute is left out."""
    repaired = repair(text)
    found = [*_statute_citations(repaired), *map(Citation._make, repaired.once(precedents))]
    found.sort(key=lambda citation: citation.start)
    if repaired.text == text:
        return found
    return [Citation(*repaired.source_span(start, end), *rest) for start, end, *rest in found]


def _statute_citations(text: Repaired) -> Iterator[Citation]:
    statutes = text.once(mentions)
    with_articles: set[Mention] = set()
    following, done = 0, 0
    for start, _ in text.hits(_ARTICLE_WORDS):
        while following < len(statutes) and statutes[following].start < start:
            following += 1
        before = statutes[following - 1] if following else None
        after = statutes[following] if following < len(statutes) else None
        listing = start >= done and ARTICLE_LIST.match(
            text.lower, start, after.start if after else len(text.lower)
        )
        if not listing:
            continue
        done = listing.end()
        if owner := _owner(listing, before, after, before_is_taken=before in with_articles):
            statute, span = owner
            with_articles.add(statute)
            for number in article_numbers(listing[0]):
                display = f"{statute.name}, art. {number.upper()}"
                yield Citation(*span, f"{statute.key}:{number}", statute.key, display)
    for statute in statutes:
        if statute not in with_articles:
            yield Citation(statute.start, statute.end, statute.key, statute.key, statute.name)


def _owner(
    listing: re.Match[str], before: Mention | None, after: Mention | None, *, before_is_taken: bool
) -> tuple[Mention, tuple[int, int]] | None:
    """The statute that a list of articles belongs to, and the span of the two together."""
    lower, (start, end) = listing.string, listing.span()
    tail = max(end - 8, start)
    directly_after = before and _DIRECTLY_AFTER.fullmatch(lower, before.end, start)
    if after and (gap := _GAP.fullmatch(lower, end, after.start)):
        contested = directly_after and not before_is_taken
        new_clause = gap[0].isspace() and _NEW_CLAUSE.search(lower, tail, end)
        if _OF.search(lower, tail, end) or not (contested or new_clause):
            return after, (start, after.end)
    if not before:
        return None
    if same := _SAME_STATUTE.match(lower, end):
        return before, (start, same.end())
    if _OF_SOMETHING_ELSE.search(lower, tail, end):
        return None
    if directly_after:
        return before, (start if before_is_taken else before.start, end)
    return (before, (start, end)) if _LATER_IN_SENTENCE.fullmatch(lower, before.end, start) else None
