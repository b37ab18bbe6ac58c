"""Turns the subject table's `norm` and `article` columns into citation keys."""

import re
from itertools import pairwise

from classifier.legal.articles import article_numbers
from classifier.legal.case_law import precedents
from classifier.legal.layout import Repaired
from classifier.legal.statutes import mentions

_LONGEST_RANGE = 120


def table_keys(norm: str, article: str) -> list[str]:
    """The citation keys that the subject table's `norm` and `article` columns stand for.

    Both columns may hold lists that pair up by position ("CF; CTN" and "145, II; 77"), or the articles may
    name their statutes. A statute left without articles gives its own key.
    """
    norms = [_cell(piece) for piece in norm.split(";") if piece.strip()]
    owners = [[mention.key for mention in mentions(piece)] for piece in norms]
    statutes = list(dict.fromkeys(key for keys in owners for key in keys))
    pieces = [piece for piece in article.split(";") if piece.strip()]
    if 1 < len(pieces) < len(norms):
        owners = owners[: len(pieces)]
    elif len(pieces) != len(norms):
        owners = [[key] for key in statutes] if len(pieces) == len(statutes) else [statutes] * len(pieces)
    pairs = [
        pair for piece, owner in zip(pieces, owners, strict=True) for pair in _table_articles(piece, owner)
    ]
    cited = {statute for statute, _ in pairs}
    keys = [f"{statute}:{number}" for statute, number in pairs] + [
        key for key in statutes if key not in cited
    ]
    keys += [found.key for cell in (*norms, _cell(article)) for found in precedents(cell)]
    return list(dict.fromkeys(keys))


def _cell(written: str) -> Repaired:
    """Spell a cell as a petition would: the table also has "cp", "CF1988" and a bare "6.015"."""
    spaced = re.sub(r"(?<=[A-Z]{2})(?=\d)", " ", written.upper().strip())
    return Repaired(re.sub(r"^(?=\d{1,2}\.?\d{3}(?:/\d+)?$)", "LEI ", spaced))


def _table_articles(written: str, owners: list[str]) -> list[tuple[str, str]]:
    piece = Repaired(re.sub(r"\bCE\b", "CÓDIGO ELEITORAL", written.upper().strip()))
    named = mentions(piece)
    if precedents(piece) or "meta " in piece.lower:  # the goals of a plan are not articles
        return []
    if not named:
        stretches = [(owner, piece.lower) for owner in owners[:1]]
    elif named[0].start == 0:
        ends = [mention.start for mention in named[1:]] + [len(piece.lower)]
        stretches = [
            (mention.key, piece.lower[mention.end : end]) for mention, end in zip(named, ends, strict=True)
        ]
    else:
        stretches = [(named[0].key, piece.lower[: named[0].start])]
        stretches += [
            (second.key, piece.lower[first.end : second.start]) for first, second in pairwise(named)
        ]
    # A number in brackets, or of a resolution, is not an article.
    return [
        (statute, number)
        for statute, listing in stretches
        for number in article_numbers(re.sub(r"\([^()]*\)|[\d.]{1,8}/\d+", "", listing), _LONGEST_RANGE)
    ]
