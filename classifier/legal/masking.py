"""Replaces people's names and identifiers with placeholders."""

import re
from typing import NamedTuple

from classifier.legal.layout import Repaired, repair
from classifier.legal.rewriting import Edit, Rewritten, without_overlaps

_PATTERNS = {
    "[CPF]": re.compile(r"\d{3}\.\d{3}\.\d{3}-\d\d"),
    "[NOME]": re.compile(r"\b[A-Z]\w{1,20}(?: (?:d[aeo]s? )?[A-Z]\w{1,20}){1,5}(?=,? (?:brasileir|ajuiz))"),
}


class Masked(NamedTuple):
    """A stretch of personal data, and the placeholder that stands for it."""

    start: int
    end: int
    placeholder: str


def personal_edits(text: Repaired) -> list[Edit]:
    """The personal data of a repaired text, in order."""
    found = [(*m.span(), label) for label, rule in _PATTERNS.items() for m in rule.finditer(text.plain)]
    return without_overlaps(found)


def masked_spans(text: str) -> list[Masked]:
    """Where `text` holds names and identifiers, in order and without overlaps."""
    repaired = repair(text)
    return [Masked(*repaired.source_span(a, b), label) for a, b, label in repaired.once(personal_edits)]


def mask(text: str) -> str:
    """Return `text` with placeholders such as [NOME] and [CPF], and otherwise unchanged."""
    return Rewritten(text, masked_spans(text)).text
