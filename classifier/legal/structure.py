"""The parts of a petition: whom it addresses, what it calls itself, and what each stretch is for."""

from itertools import pairwise

from classifier.legal.headings import headings
from classifier.legal.layout import Repaired, repair
from classifier.legal.opening import opening
from classifier.legal.parts import Excerpt, Heading, Kind, Span, Structure
from classifier.legal.quotations import quotations
from classifier.legal.requests import requests

__all__ = ["Excerpt", "Heading", "Kind", "Span", "Structure", "excerpt", "structure"]

_KINDS = list(Kind)
_MARKS = str.maketrans("*#", "  ")


def structure(text: str) -> Structure:
    """Find the parts of a petition, or of a summary of one."""
    repaired = repair(text)
    start = repaired.once(opening)
    body = start.title.end if start.title else start.addressee.end if start.addressee else 0
    found = headings(repaired, body)
    quoted = quotations(repaired, body, found)
    found = _outside(found, quoted)
    bounds = pairwise([*(heading.start for heading in found), len(repaired.text)])
    sections = [Span(*bound, heading.kind) for heading, bound in zip(found, bounds, strict=True)]
    opened = min(
        [span.end for span in start.spans[-1:]] + [heading.start for heading in found[:1]], default=0
    )
    cover = [Span(0, start.addressee.start, Kind.BOILERPLATE)] if start.addressee else []
    layers = [*cover, *start.spans, *sections, *requests(repaired, opened, sections), *quoted]
    return Structure(
        addressee=excerpt(repaired, start.addressee.start, start.addressee.end) if start.addressee else None,
        branch=start.branch,
        title=excerpt(repaired, start.title.start, start.title.end) if start.title else None,
        headings=tuple(Heading(*excerpt(repaired, *heading[:2]), heading.kind) for heading in found),
        spans=_flatten(repaired, layers, len(text)),
    )


def excerpt(text: Repaired, start: int, end: int) -> Excerpt:
    """A stretch of a repaired text, placed in the original."""
    return Excerpt(*text.source_span(start, end), " ".join(text.text[start:end].translate(_MARKS).split()))


def _outside(found: list[Span], quoted: list[Span]) -> list[Span]:
    """Drop the lines of a quoted headnote that pass for headings."""
    kept, pending = [], quoted[::-1]
    for heading in found:
        while pending and pending[-1].end <= heading.start:
            pending.pop()
        if not pending or heading.end <= pending[-1].start:
            kept.append(heading)
    return kept


def _flatten(text: Repaired, layers: list[Span], length: int) -> tuple[Span, ...]:
    """Paint each layer over the ones before it, and read off the stretches that hold any words."""
    canvas = bytearray([_KINDS.index(Kind.FACTS)]) * len(text.text)
    for start, end, kind in layers:
        canvas[start:end] = bytes([_KINDS.index(kind)]) * (min(end, len(canvas)) - start)
    starts: list[tuple[int, Kind]] = []
    edges = {0, len(canvas), *(min(edge, len(canvas)) for layer in layers for edge in layer[:2])}
    for start, end in pairwise(sorted(edges)):
        kind = _KINDS[canvas[start]]
        if not (starts and starts[-1][1] is kind) and not text.words[start:end].isspace():
            starts.append((text.source_span(start, start)[0] if starts else 0, kind))
    starts = starts or [(0, Kind.FACTS)]
    ends = [start for start, _ in starts[1:]] + [length]
    return tuple(
        Span(start, end, kind) for (start, kind), end in zip(starts, ends, strict=True) if start < end
    )
