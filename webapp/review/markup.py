"""A petition's text as HTML: escaped, with its parts named and the supporting passages marked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from django.utils.safestring import SafeString

from classifier.legal.structure import Kind, Structure
from classifier.ranking.results import Passage

MOST_SHOWN = 400_000


def jumps(parts: Structure) -> dict[str, int]:
    """Where the title, the facts and the requests start, for those that the petition has."""
    found = {"title": parts.title.start} if parts.title else {}
    after = found.get("title", 0)
    for kind in (Kind.FACTS, Kind.REQUESTS):
        headings = [heading.start for heading in parts.headings if heading.kind == kind]
        spans = [span.start for span in parts.spans if span.kind == kind and span.start >= after]
        # The requests close the petition, although an earlier section may be headed as one.
        if starts := headings or spans:
            found[kind.value] = starts[-1] if kind == Kind.REQUESTS else starts[0]
    return {name: start for name, start in found.items() if start < MOST_SHOWN}


def marked_up(text: str, parts: Structure, passages: Sequence[Sequence[Passage]]) -> SafeString:
    """The passages of the nth suggestion get the class `for-n`, from 1."""
    text = text[:MOST_SHOWN]
    ranges = [(p.start, p.end, f"for-{n}") for n, found in enumerate(passages, 1) for p in found]
    ranges += [(heading.start, heading.end, "heading-text") for heading in parts.headings]
    ranges += [(span.start, span.end, "quoted") for span in parts.spans if span.kind == Kind.PRECEDENT]
    ranges += [(parts.title.start, parts.title.end, "heading-text")] if parts.title else []
    changes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for start, end, name in ranges:
        changes[start][name] += 1
        changes[end][name] -= 1
    anchors: defaultdict[int, str] = defaultdict(str)
    for name, start in jumps(parts).items():
        anchors[start] += f'<span data-anchor="{name}"></span>'

    pieces, classes = [], Counter[str]()
    cuts = sorted(cut for cut in {0, len(text), *changes, *anchors} if cut <= len(text))
    for start, end in pairwise(cuts):
        classes.update(changes[start])
        names = " ".join(sorted(+classes))
        lines = escape(text[start:end], quote=False).split("\n")
        spans = (f'<span class="{names}">{line}</span>' if names and line else line for line in lines)
        pieces += [anchors[start], "</p><p>".join(spans)]
    return SafeString(f"<p>{''.join(pieces)}</p>".replace("<p></p>", ""))
