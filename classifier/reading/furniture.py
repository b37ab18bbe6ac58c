"""Remove page numbers and the letterhead that repeats from page to page."""

import re
import string
from collections import Counter
from collections.abc import Container
from itertools import takewhile

from classifier.reading.cues import is_prose

_EDGE_LINES = 7
_COUNTER = r"(\d{1,5})(?: ?(?:de|/|of) ?\d{1,5})?"
_WORD = r"(?:f[li1]s?|folha|p[áa]g(?:ina)?|page|p)[.,:]{0,2} ?"
_PAGE_NUMBER = re.compile(rf"[-–—|\[ ]{{0,3}}(?P<word>{_WORD})?{_COUNTER}[-–—|\] ]{{0,3}}", re.IGNORECASE)
_NUMBER_IN_LINE = re.compile(
    rf"\b{_WORD}{_COUNTER}\W*$|^\d{{1,3}} | \d{{1,3}}(?: ?/ ?\d{{1,3}})?$", re.IGNORECASE
)
_PUNCTUATION = f" {string.punctuation}".encode()
_LEAD_IN = re.compile(r"(?:\b(?:[àa]s?|d[ae]s?|nas?|conforme|vide|ver)|\()\s*$")


def remove_furniture(texts: list[str], *, fixed_pages: bool) -> list[str]:
    """Return each page without the furniture at its top and bottom."""
    if len(texts) == 1 and not any(map(_PAGE_NUMBER.fullmatch, _outermost(texts[0]))):
        return texts
    pages = [text.split("\n") for text in texts]
    edges = [_edges(lines) for lines in pages]
    numbers = _page_numbers(edges, fixed_pages=fixed_pages)
    letterhead = _letterhead(pages, edges, numbers)
    bodies = []
    for lines, own_numbers in zip(pages, numbers, strict=True):
        top, end = _body(lines, letterhead, own_numbers)
        if top < end < len(lines) and lines[end][:1].islower() and leads_to_citation(lines[end - 1]):
            end += 1
        body = lines[top:end]
        if not letterhead.isdisjoint(body):
            # A lawyer's name is in the letterhead and under the closing too: drop one copy at most.
            hidden = letterhead.difference(lines[:top], lines[end:])
            body = [line for line in body if line not in hidden]
        bodies.append("\n".join(body))
    # Pages that are all alike are not all letterhead.
    return bodies if 3 * sum(map(bool, bodies)) > len(texts) or not letterhead else texts


def leads_to_citation(before: str) -> bool:
    """Whether a line such as "fls. 3" would complete this text's last sentence, and not number a page."""
    return bool(_LEAD_IN.search(before[-12:]))


def _outermost(text: str) -> tuple[str, str]:
    return text[:100].partition("\n")[0], text[-100:].rpartition("\n")[2]


def _edges(lines: list[str]) -> list[str]:
    filled = list(filter(None, lines))
    return filled if len(filled) <= 2 * _EDGE_LINES else filled[:_EDGE_LINES] + filled[-_EDGE_LINES:]


def _body(lines: list[str], repeated: Container[str], numbers: Container[str]) -> tuple[int, int]:
    """Return where a page's own lines start and end, peeling furniture from the outside in."""

    def is_furniture(line: str) -> bool:
        return not line or line in repeated or line in numbers

    top = len(list(takewhile(is_furniture, lines)))
    return top, len(lines) - len(list(takewhile(is_furniture, reversed(lines[top:]))))


def _page_numbers(edges: list[list[str]], *, fixed_pages: bool) -> list[set[str]]:
    """Return the lines that number each page. A bare number must count along with the pages."""
    found = [
        [(match, int(match[2]) - index) for match in map(_PAGE_NUMBER.fullmatch, edge) if match]
        for index, edge in enumerate(edges)
    ]
    offsets = Counter(offset for numbers in found for offset in {offset for _, offset in numbers})
    offsets[1] += fixed_pages
    return [{match[0] for match, offset in page if match["word"] or offsets[offset] > 1} for page in found]


def _letterhead(pages: list[list[str]], edges: list[list[str]], numbers: list[set[str]]) -> set[str]:
    """Return the lines found once at the edge of most pages, allowing for a page number and for OCR."""
    keys = {line: _key(line) for line in set().union(*edges)}
    on_pages = Counter(key for edge in edges for key in {keys[line] for line in edge})
    needed = max(2, (len(pages) + 1) // 2)
    repeated = {line: key for line, key in keys.items() if on_pages[key] >= needed}
    if not repeated:
        return set()
    # A petition that says the same thing over and over has it in the middle of pages too.
    everywhere = Counter(repeated[line] for lines in pages for line in lines if line in repeated)
    repeated = {line: key for line, key in repeated.items() if everywhere[key] <= on_pages[key] * 1.25 + 1}
    if len(set(repeated.values())) >= 2 * _EDGE_LINES - 2:
        return set()
    outermost: Counter[bytes] = Counter()
    for lines, own_numbers in zip(pages, numbers, strict=True):
        top, end = _body(lines, repeated, own_numbers)
        outermost.update({repeated[line] for line in lines[:top] + lines[end:] if line in repeated})
    # OCR reads a logo differently each time, which hides the address under it from the peeling.
    steady = max(3, 0.75 * len(pages))
    return {
        line
        for line, key in repeated.items()
        if outermost[key] >= needed or (on_pages[key] >= steady and len(key) > 15 and not is_prose(line))
    }


def _key(line: str) -> bytes:
    if line[0].isdigit() or line[-2:].rstrip()[-1:].isdigit():
        line = _NUMBER_IN_LINE.sub("", line[:400].rstrip()) or line
    return line.encode().translate(None, _PUNCTUATION) or line.encode()
