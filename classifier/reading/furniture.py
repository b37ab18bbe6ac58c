"""Remove page numbers and the letterhead that repeats from page to page."""

import re
from collections import Counter
from itertools import takewhile

_EDGE_LINES = 7
_COUNTER = r"(\d{1,5})(?: ?(?:de|/|of) ?\d{1,5})?"
_WORD = r"(?:f[li1]s?|folha|p[áa]g(?:ina)?|page|p)[.,:]{0,2} ?"
_PAGE_NUMBER = re.compile(rf"[-–—|(\[ ]{{0,3}}(?P<word>{_WORD})?{_COUNTER}[-–—|)\] ]{{0,3}}", re.IGNORECASE)
_NUMBER_IN_LINE = re.compile(
    rf"\b{_WORD}{_COUNTER}\W*$|^\d{{1,3}} | \d{{1,3}}(?: ?/ ?\d{{1,3}})?$", re.IGNORECASE
)
_NOT_ALPHANUMERIC = re.compile(r"\W+")


def remove_furniture(texts: list[str]) -> list[str]:
    """Return each page without the furniture at its top and bottom."""
    pages = [text.split("\n") for text in texts]
    edges = [_edges(lines) for lines in pages]
    repeated = _repeated(pages, edges)
    # A bare number is the page's only if it counts along with the pages.
    offsets = Counter(
        offset
        for index, edge in enumerate(edges)
        for offset in {int(match[2]) - index for match in map(_PAGE_NUMBER.fullmatch, edge) if match}
    )

    def body(index: int, lines: list[str]) -> str:
        def is_furniture(line: str) -> bool:
            if number := _PAGE_NUMBER.fullmatch(line):
                offset = int(number[2]) - index
                return bool(number["word"]) or offset == 1 or offsets[offset] > 1
            return not line or line in repeated

        top = len(list(takewhile(is_furniture, lines)))
        bottom = len(list(takewhile(is_furniture, reversed(lines[top:]))))
        end = len(lines) - bottom
        if (
            bottom
            and end > top
            and lines[end - 1].endswith(" ")
            and _cites_a_page(lines[end], lines[end + 1 :])
        ):
            end += 1
        return "\n".join(lines[top:end])

    bodies = [body(index, lines) for index, lines in enumerate(pages)]
    # Pages that are all alike are not all letterhead.
    return bodies if 3 * sum(map(bool, bodies)) > len(texts) or not repeated else texts


def _cites_a_page(line: str, below: list[str]) -> bool:
    """Whether the last line of a wrapped sentence is a reference, "fls. 3", with the real footer set apart."""
    return line[:1].islower() and below[:1] == [""] and bool(_PAGE_NUMBER.fullmatch(line))


def _edges(lines: list[str]) -> list[str]:
    filled = list(filter(None, lines))
    return filled if len(filled) <= 2 * _EDGE_LINES else filled[:_EDGE_LINES] + filled[-_EDGE_LINES:]


def _repeated(pages: list[list[str]], edges: list[list[str]]) -> set[str]:
    """Return the lines found once at the edge of most pages, allowing for a page number and for OCR."""
    if len(pages) < 2:
        return set()
    keys = {line: _key(line) for line in set().union(*edges)}
    on_pages = Counter(key for edge in edges for key in {keys[line] for line in edge})
    needed = max(2, (len(pages) + 1) // 2)
    candidates = {line: key for line, key in keys.items() if on_pages[key] >= needed}
    if not candidates:
        return set()
    # A petition that says the same thing over and over has it in the middle of pages too.
    everywhere = Counter(candidates[line] for lines in pages for line in lines if line in candidates)
    repeated = {line for line, key in candidates.items() if everywhere[key] <= on_pages[key] * 1.25 + 1}
    return repeated if len({candidates[line] for line in repeated}) < 2 * _EDGE_LINES else set()


def _key(line: str) -> str:
    if len(line) > 250:
        return line
    line = line.strip()
    if line[:1].isdigit() or line[-1:].isdigit():
        line = _NUMBER_IN_LINE.sub("", line)
    return _NOT_ALPHANUMERIC.sub("", line) or line
