"""The national case number, NNNNNNN-DD.AAAA.J.TR.OOOO (Resolução CNJ 65/2008)."""

import re

from classifier.taxonomy.tree import Branch

_GAP = r"[\s._/\-\u2010-\u2015\u2212]{0,3}"
# People drop the sequence's leading zeros, which is safe to accept only when a separator follows it.
_NUMBER = re.compile(
    rf"(?<!\d)(\d{{7}}|\d{{1,6}}(?=\D)){_GAP}(\d\d){_GAP}(\d{{4}}){_GAP}(\d){_GAP}(\d\d){_GAP}(\d{{4}})(?!\d)",
    re.ASCII,
)
_SPELLING = re.compile(r"\D{0,40}?(\d[\d\s._/\-\u2010-\u2015\u2212\u200b]{12,40})(?:[A-Za-z]{2})?\W*")
_BRANCHES = {"4": Branch.FEDERAL, "5": Branch.LABOUR, "8": Branch.STATE}


def parse(text: str) -> str:
    """Return the canonical form of a number typed in any usual way, or raise ValueError."""
    spelling = _SPELLING.fullmatch(text.strip())
    digits = re.sub(r"[^0-9]", "", spelling[1]) if spelling else ""
    if not 14 <= len(digits) <= 20:
        raise ValueError(f"not a case number: {text[:60]!r}")
    number = _canonical(digits)
    if number is None:
        raise ValueError(f"wrong check digits in the case number {text[:60]!r}")
    return number


def find(text: str) -> str | None:
    """Return the first valid number in a file name or a stamp."""
    position = 0
    while match := _NUMBER.search(text, position):
        if number := _canonical("".join(match.groups())):
            return number
        position = match.start() + 1
    return None


def branch_of(number: str) -> Branch | None:
    """Return the branch that a valid number names, or None for the branches without a subject guide."""
    return _BRANCHES.get(parse(number)[16])


def _canonical(digits: str) -> str | None:
    digits = digits.zfill(20)
    sequence, check, origin = digits[:7], digits[7:9], digits[9:]
    if origin[4] == "0" or int(sequence + origin + check) % 97 != 1:
        return None
    return f"{sequence}-{check}.{origin[:4]}.{origin[4]}.{origin[5:7]}.{origin[7:]}"
