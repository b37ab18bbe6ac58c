"""Read text that has no fixed pages: a file's, a table cell's, or what a clerk pastes."""

import re
from itertools import islice, pairwise

from classifier.reading import cues, limits
from classifier.reading.characters import clean, matchable
from classifier.reading.covers import SHEET_TITLE, is_separator, take_sheet
from classifier.reading.document import Document, Format
from classifier.reading.formats import is_html
from classifier.reading.furniture import leads_to_citation
from classifier.reading.pages import Page, Pages
from classifier.reading.petition import read_petition
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.stamps import Stamp, find_stamps, page_marks

_FOLIO_OR_SHEET = re.compile(rf"\n(?:(?P<folio>fls\.:? ?\d{{1,5}}(?=\n))|{SHEET_TITLE.pattern})")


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
    split = [page for part in parts for page in _split(part.strip(), is_page=len(parts) > 1)]

    def page(index: int) -> Page:
        text, stamped = split[index]
        return Page.of(text) if stamped else Page(text, Stamp())

    return read_petition(Pages(len(split), page), file_format, fixed_pages=False)


def _split(text: str, *, is_page: bool) -> list[tuple[str, bool]]:
    """Recover the pages of text copied from a PDF. Return each, and whether it may have stamps."""
    folded = matchable(text)
    stamps = find_stamps(text, folded)
    lines = list(islice(_FOLIO_OR_SHEET.finditer(f"\n{folded}\n"), limits.MAX_PAGES))
    folios = [line.start() for line in lines if line["folio"]]
    if not stamps:
        folios = [start for start in folios if not leads_to_citation(text[max(start - 12, 0) : start])]
    # e-SAJ's stamp lands anywhere in a page's text, so where its folio numbers head the pages they do better.
    use_folios = len(folios) > 1 and not _has_opened(folded[: folios[0]])
    cuts = folios if use_folios else _cuts_at_stamps(folded, stamps) or (folios if len(folios) > 1 else [])
    if is_page and len(cuts) < 2:
        cuts = []
    sheets = [line.start() for line in lines if not line["folio"]]
    cuts += [start for start in sheets if is_separator(text[start : start + 100])]
    # A petition may list a receipt among its exhibits; the real one is titled in capitals, after the closing.
    closing = folded.find("deferimento") if sheets else -1
    receipts = [start for start in sheets if 0 <= closing < start and text[start : start + 4].isupper()]
    cuts += [start for start in receipts[:1] if take_sheet(text[start:])]
    bounds = sorted({0, len(text), *cuts})
    return [(text[start:end].strip(), bool(stamps)) for start, end in pairwise(bounds)]


def _has_opened(folded: str) -> bool:
    return any(map(cues.ADDRESSEE.match, folded.split("\n")))


def _cuts_at_stamps(folded: str, stamps: list[tuple[int, int]]) -> list[int]:
    runs = zip(stamps, page_marks([folded[start:end] for start, end in stamps]), strict=True)
    marked = [(start, end, marks) for (start, end), marks in runs if marks]
    if not marked:
        return []
    are_footers = len(folded) - marked[-1][1] < 20 or _has_opened(folded[: marked[0][0]])
    cuts = [end if are_footers else start for start, end, _ in marked]
    # Scanned pages leave nothing but one stamp after another.
    for start, _, marks in marked:
        for (_, above), (below, _) in pairwise(marks):
            line_break = (folded.find if are_footers else folded.rfind)("\n", start + above, start + below)
            cuts += [line_break] * (line_break >= 0)
    return cuts
