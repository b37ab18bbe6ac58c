"""Edits to a text that remember where everything came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

Edit = tuple[int, int, str]
"""The start and end of a stretch of text, and what replaces it."""


def without_overlaps(edits: Iterable[Edit]) -> list[Edit]:
    """Sort edits; of two that overlap keep the earlier, or else the longer, or else the first given."""
    kept, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if edit[0] >= done:
            kept.append(edit)
            done = edit[1]
    return kept


class Rewritten:
    """The result of applying edits to a text, with a map back to it."""

    def __init__(self, source: str, edits: Iterable[Edit]) -> None:
        self._edits = without_overlaps(edits)
        self._starts: list[int] = []
        pieces: list[str] = []
        done, growth = 0, 0
        for start, end, replacement in self._edits:
            pieces += (source[done:start], replacement)
            self._starts.append(start + growth)
            growth += len(replacement) - (end - start)
            done = end
        self.text = "".join([*pieces, source[done:]])

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the source behind `text[start:end]`. Part of a replacement maps to all of it."""
        if not self._edits:
            return start, end
        first = self._source_of(start)[0]
        return first, self._source_of(end - 1)[1] if end > start else first

    def offset_of(self, source_offset: int) -> int:
        """Where an offset of the source lies in `text`. One inside an edit moves to that edit's end."""
        index = bisect_left(self._edits, (source_offset,)) - 1
        if index < 0:
            return source_offset
        _, end, replacement = self._edits[index]
        return self._starts[index] + len(replacement) + max(source_offset - end, 0)

    def _source_of(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        if index < 0:
            return offset, offset + 1
        start, end, replacement = self._edits[index]
        beyond = offset - self._starts[index] - len(replacement)
        return (start, end) if beyond < 0 else (end + beyond, end + beyond + 1)
