"""Rewrites legal text in one standard form, keeping a map back to the original."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from classifier.legal.case_law import precedents
from classifier.legal.folding import fold
from classifier.legal.keywords import Keywords
from classifier.legal.layout import Repaired, repair
from classifier.legal.rewriting import Edit, Rewritten, without_overlaps
from classifier.legal.statutes import mentions
from classifier.legal.tables import table

WORD = re.compile(r"[^ ]+")
"""A word of the punctuation-free view."""

_IDIOMS = {
    "13": (re.compile(r"13 ?º(?=s?\s{1,4}(?:sal|prop|integ))s?|13(?=\s{1,4}salario)"), "décimo terceiro"),
    "v ex*": (re.compile(r"v\. ?ex(?:a|\.? ?º)\.?"), "Vossa Excelência"),
}
_IDIOM_WORDS = Keywords(_IDIOMS)
_PARAGRAPH_SIGN = re.compile(r"§(§?) ?")
_SIGNS = re.compile(r"(?P<number>\b[nN]\.?[º°]\.?)|(?<=\d)\.?[º°ª]|[“”«»‘’–—]|\\(?=[^\w\s])|\*{2,}")
_PLAIN_SIGNS = str.maketrans("“”«»‘’–—", '""""\'\'--', ".º°ª\\*")
_SPACING = re.compile(r"[\s\x00-\x1f•\ue000-\uf8ff]+")
_CLAUSE_END = ".:;!?"


class Normalised:
    """A normalised text."""

    def __init__(self, steps: list[Rewritten]) -> None:
        self.text = steps[-1].text
        self._steps = steps

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original text that `text[start:end]` came from."""
        for step in reversed(self._steps):
            start, end = step.source_span(start, end)
        return start, end


def normalise(text: str) -> Normalised:
    """Repair the layout, expand abbreviations, and standardise references to statutes and case law."""
    repaired = repair(text)
    edits = without_overlaps(
        [*repaired.once(phrase_edits), *_word_edits(repaired), *_sign_edits(repaired.text)]
    )
    worded = Rewritten(repaired.text, (_set_apart(edit, repaired.words) for edit in edits))
    return Normalised([repaired, worded, Rewritten(worded.text, _spacing_edits(worded.text))])


@cache
def expansions() -> dict[str, tuple[str, bool]]:
    """For each folded abbreviation or acronym: what it stands for, and whether a full stop is part of it."""
    return {
        fold(short): (full, section == "abbreviations")
        for section, rows in table("abbreviations").items()
        for short, full in rows.items()
    }


def phrase_edits(text: Repaired) -> list[Edit]:
    """The rewrites that depend on more than one word, in their final wording."""
    edits = [(start, end, name) for start, end, _, name in text.once(mentions)]
    for (start, end), listed in groupby(text.once(precedents), key=lambda found: (found.start, found.end)):
        words = ", ".join(found.display for found in listed).replace(",", " ,").split()
        spelt_out = " ".join(expansions().get(word.lower(), (word,))[0] for word in words)
        edits.append((start, end, spelt_out.replace(" ,", ",")))
    for start, keyword in text.hits(_IDIOM_WORDS):
        pattern, full = _IDIOMS[keyword]
        if match := pattern.match(text.lower, start):
            edits.append((*match.span(), full))
    edits += [
        (*sign.span(), "parágrafos " if sign[1] else "parágrafo ")
        for sign in _PARAGRAPH_SIGN.finditer(text.lower)
    ]
    return edits


def _word_edits(text: Repaired) -> Iterator[Edit]:
    for word in WORD.finditer(text.words):
        if word[0] in expansions():
            full, dotted = expansions()[word[0]]
            start, end = word.span()
            capital = dotted and text.text[start].isupper()
            yield (
                start,
                end + (dotted and text.text.startswith(".", end)),
                full.capitalize() if capital else full,
            )


def _sign_edits(text: str) -> Iterator[Edit]:
    for sign in _SIGNS.finditer(text):
        yield *sign.span(), "número" if sign["number"] else sign[0].translate(_PLAIN_SIGNS)


def _set_apart(edit: Edit, words: str) -> Edit:
    """Keep "art.5" from becoming "artigo5", and "1ºde" from becoming "1de"."""
    start, end, new = edit
    left, right = words[start - 1 : start].isalnum(), words[end : end + 1].isalnum()
    if not new:
        return start, end, " " * (left and right)
    return start, end, " " * (left and new[0].isalnum()) + new + " " * (right and new[-1].isalnum())


def _spacing_edits(text: str) -> Iterator[Edit]:
    """One space between words and one line break between paragraphs; a break within a sentence is a space."""
    for gap in _SPACING.finditer(text):
        start, end = gap.span()
        if start == 0 or end == len(text):
            yield start, end, ""
        elif gap[0] != " ":
            breaks = gap[0].count("\n")
            finished = text[start - 1] in _CLAUSE_END or (breaks > 1 and text[end].isupper())
            yield start, end, "\n" if breaks and finished else " "
