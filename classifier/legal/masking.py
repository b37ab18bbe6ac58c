"""Replaces people's names and identifiers with placeholders."""

from bisect import bisect_right
from typing import NamedTuple

from classifier.legal.identifiers import identifiers
from classifier.legal.layout import Repaired, repair
from classifier.legal.names import people
from classifier.legal.rewriting import Edit, Rewritten
from classifier.legal.statutes import mentions


class Masked(NamedTuple):
    """A stretch of personal data, and the placeholder that stands for it."""

    start: int
    end: int
    placeholder: str


def personal_edits(text: Repaired) -> list[Edit]:
    """The personal data of a repaired text, in order."""
    statutes = text.once(mentions)
    starts = [mention.start for mention in statutes]

    def in_a_statute(start: int) -> bool:
        index = bisect_right(starts, start)
        return index > 0 and start < statutes[index - 1].end

    found = [*identifiers(text), *((start, end, "[NOME]") for start, end in people(text))]
    merged: list[Edit] = []
    for start, end, placeholder in sorted(found, key=lambda edit: edit[0]):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1]), merged[-1][2]
        elif not in_a_statute(start):
            merged.append((start, end, placeholder))
    return merged


def masked_spans(text: str) -> list[Masked]:
    """Where `text` holds names and identifiers, in order and without overlaps."""
    repaired = repair(text)
    return [Masked(*repaired.source_span(a, b), label) for a, b, label in repaired.once(personal_edits)]


def mask(text: str) -> str:
    """Return `text` with placeholders such as [NOME] and [CPF], and otherwise unchanged."""
    return Rewritten(text, masked_spans(text)).text
