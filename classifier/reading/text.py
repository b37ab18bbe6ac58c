"""Read text that has no fixed pages: a file's, a table cell's, or what a clerk pastes."""

import re
from itertools import pairwise

from classifier.reading import cues, limits
from classifier.reading.characters import clean, matchable
from classifier.reading.covers import SHEET_TITLE
from classifier.reading.document import Document, Format
from classifier.reading.formats import is_html
from classifier.reading.pages import Page, Pages
from classifier.reading.petition import read_petition
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.stamps import Stamp, find_stamps, page_marks

_PAGE_LINE = re.compile(
    rf"\n(?:(?P<sheet>{SHEET_TITLE.pattern})|(?:(?P<top>fls\.?:? ?\d{{1,5}})|pag(?:ina|\.) ?\d{{1,4}} ?(?:de|/) ?\d{{1,4}})(?=\n))"
)


def read_text(text: str) -> Document:
    """Return the petition in a text, or in the HTML that PJe's editor stores. Raise Unreadable if none."""
    if not text:
        raise Unreadable(Reason.EMPTY)
    if len(text) <= limits.MAX_TEXT_CHARACTERS and is_html(text):
        from classifier.reading.html import html_text

        return read_extracted(html_text(text), Format.HTML)
    return read_extracted(text, Format.TEXT)


def read_extracted(text: str, file_format: Format) -> Document:
    """Return the petition in the plain text taken from a file."""
    if len(text) > limits.MAX_TEXT_CHARACTERS:
        raise Unreadable(Reason.TOO_MUCH_TEXT, f"{len(text)} characters")
    parts = clean(text).split("\f", limits.MAX_PAGES)
    split = [page for part in parts for page in _split(part.strip())]

    def page(index: int) -> Page:
        text, stamped = split[index]
        return Page.of(text) if stamped else Page(text, Stamp())

    return read_petition(Pages(len(split), page), file_format, fixed_pages=False)


def _split(text: str) -> list[tuple[str, bool]]:
    """Recover the pages of text copied from a PDF. Return each, and whether it may have stamps."""
    stamps = find_stamps(text)
    lines = list(_PAGE_LINE.finditer(f"\n{matchable(text)}\n"))
    folios = [line.start() for line in lines if line["top"] and not _cites_a_page(text, line.start(), stamps)]
    if len(folios) < 2 and not stamps:
        folios = []
    cuts = folios or _cuts_at_stamps(text, stamps) or [line.end() for line in lines if not line.lastgroup]
    # A petition's own list of exhibits may name a receipt, but not in capitals at the head of a form.
    sheets = [line.start() for line in lines if line["sheet"] and ":" in text[line.end() : line.end() + 300]]
    sheets += [line.start() for line in lines if line["sheet"] == "pagina de separacao"]
    bounds = sorted({0, len(text), *(min(cut, len(text)) for cut in cuts), *sheets})
    return [(text[start:end].strip(), bool(stamps)) for start, end in pairwise(bounds)]


def _cites_a_page(text: str, start: int, stamps: list[tuple[int, int]]) -> bool:
    """Whether a line such as "fls. 3" completes the sentence before it."""
    lead_in = re.search(
        r"(?:\b(?:[àa]s?|de|nas?|conforme|vide|ver)|\()\s+$", text[max(start - 12, 0) : start]
    )
    return bool(lead_in) and not stamps


def _cuts_at_stamps(text: str, stamps: list[tuple[int, int]]) -> list[int]:
    marked = [(start, end, marks) for start, end in stamps if (marks := page_marks(text[start:end]))]
    if not marked:
        return []
    first, last = marked[0][0], marked[-1][1]
    opened = any(map(cues.ADDRESSEE.match, matchable(text[:first]).split("\n")))
    are_footers = opened or len(text) - last < 20
    cuts = [end if are_footers else start for start, end, _ in marked]
    # Scanned pages leave nothing but one stamp after another.
    for start, _, marks in marked:
        for (_, above), (below, _) in pairwise(marks):
            line_break = (text.find if are_footers else text.rfind)("\n", start + above, start + below)
            cuts += [line_break] * (line_break >= 0)
    return cuts
