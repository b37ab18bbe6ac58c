"""Rewrites legal text in one standard form, keeping a map back to the original."""

import re
from functools import cache

from classifier.legal.folding import fold
from classifier.legal.layout import Repaired, repair
from classifier.legal.rewriting import Edit, Rewritten
from classifier.legal.statutes import mentions
from classifier.legal.tables import table

_WORD = re.compile(r"[a-z0-9]+")
_SPACING = re.compile(r"\s+|(?<=\d)[º°]")


class Normalised:
    """A normalised text."""

    def __init__(self, repaired: Repaired, rewritten: Rewritten) -> None:
        self.text = rewritten.text
        self._repaired, self._rewritten = repaired, rewritten

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original text that `text[start:end]` came from."""
        return self._repaired.source_span(*self._rewritten.source_span(start, end))


@cache
def abbreviations() -> dict[str, str]:
    """What each folded abbreviation or acronym stands for."""
    return {fold(short): full for short, full in table("abbreviations").items()}


def phrase_edits(text: Repaired) -> list[Edit]:
    """The rewrites that depend on more than one word."""
    return [(start, end, name) for start, end, _, name in text.once(mentions)]


def normalise(text: str) -> Normalised:
    """Repair the layout, expand abbreviations, and standardise references to statutes and case law."""
    repaired = repair(text)
    edits = phrase_edits(repaired)
    for word in _WORD.finditer(repaired.words):
        if full := abbreviations().get(word[0]):
            edits.append((word.start(), word.end() + repaired.text.startswith(".", word.end()), full))
    edits += [(*m.span(), " " if m[0].isspace() else "") for m in _SPACING.finditer(repaired.text)]
    return Normalised(repaired, Rewritten(repaired.text, edits))
