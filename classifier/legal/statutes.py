"""Finds the statutes that a text names: by number, acronym or popular name."""

import re
from functools import cache
from typing import NamedTuple

from classifier.legal.folding import Keywords, words_of
from classifier.legal.layout import Repaired
from classifier.legal.tables import table


class Mention(NamedTuple):
    """A statute named between two offsets of a repaired text."""

    start: int
    end: int
    key: str
    name: str


_NUMBERED = re.compile(
    r"(?:(?P<lc>lei\s+complementar|lc)|(?P<dl>decreto[-\s]+lei|dl)|(?P<lei>lei|l)|(?P<dec>decreto|d))"
    r"(?:\s+federal)?[\s:]*(?:n[.ºo\s]*)?(?P<number>\d{1,2}\.\d{3}|\d{1,5})(?:(?:/|\s+de\s+)(?:\d{4}|\d\d))?"
)


@cache
def _known() -> tuple[dict[str, str], dict[str, str], Keywords]:
    rows = table("statutes")
    aliases = {" ".join(words_of(name)): key for key, row in rows.items() for name in row[1:]}
    kinds = ["lei", "decreto", "lc", "dl", "l", "d"]
    return {key: row[1] for key, row in rows.items()}, aliases, Keywords([*aliases, *kinds])


def mentions(text: Repaired) -> list[Mention]:
    """The statutes that `text` names, in order."""
    names, aliases, keywords = _known()
    found: list[Mention] = []
    for start, word in keywords.find(text.words):
        if word in aliases:
            end, key = start + len(word), aliases[word]
        elif match := _NUMBERED.match(text.lower, start):
            kind = next(kind for kind in ("lc", "dl", "lei", "dec") if match[kind])
            end, key = match.end(), kind + match["number"].replace(".", "")
        else:
            continue
        if found and found[-1].start == start:
            found.pop()
        if not found or found[-1].end <= start:
            found.append(Mention(start, end, key, names.get(key, text.text[start:end])))
    return found
