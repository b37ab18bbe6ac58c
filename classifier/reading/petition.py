"""Find the petition among a file's pages, leaving covers, exhibits and later filings out."""

import re
from dataclasses import replace

from classifier.reading import cues, limits
from classifier.reading.covers import Sheet, is_separator, take_sheet
from classifier.reading.document import Cover, Document, Format
from classifier.reading.ending import Ending
from classifier.reading.furniture import remove_furniture
from classifier.reading.pages import Page, Pages
from classifier.reading.paragraphs import join_lines
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.stamps import Stamp

_SCANS_TO_SEARCH = 10
"""How many scanned pages are recognised just to see whether the petition starts there."""
_PAGES_TO_SEARCH = 30
"""A file with neither a cover nor a stamp by then is not a court's download."""
_SMALL_PRINT = 800
_SHEETS_ON_A_PAGE = 5
_RUN_OF_EXHIBITS = 20
"""So many scanned pages in a row, after typed ones, are not part of the same document."""
_LETTER = re.compile(r"[^\W\d_]")


def read_petition(pages: Pages, file_format: Format, *, fixed_pages: bool = True) -> Document:
    search = _Search(pages)
    start = search.first_page()
    chosen = [] if start is None else search.pages_from(start)
    texts = [page.text for page in chosen]
    text = join_lines("\n".join(filter(None, remove_furniture(texts, fixed_pages=fixed_pages))))
    if not _LETTER.search(text):
        raise Unreadable(Reason.NO_PETITION if search.after_sheet else Reason.BLANK)
    stamped_number = next((page.stamp.case_number for page in chosen if page.stamp.case_number), "")
    return Document(
        text=text,
        format=file_format,
        pages=pages.count if fixed_pages else 0,
        ocr_pages=pages.recognised,
        cover=_merge(search.cover, Cover(stamped_number)),
        looks_like=cues.looks_like(text),
    )


class _Search:
    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self.cover = Cover()
        self.after_sheet = False
        self._listed: set[str] = set()

    def first_page(self) -> int | None:
        """Return where the petition starts: usually first, but a download may run newest first."""
        starts: list[int] = []
        previous: Page | None = None
        passed_listed = False
        for index in range(self.pages.count):
            page = self.pages.glance(index)
            if previous is None or self._may_start(previous, page):
                named = self._is_named(page.stamp)
                passed_listed |= named
                elsewhere = bool(self._listed) and page.stamp.firm and not passed_listed
                if named or not starts or (not elsewhere and self.pages.scans_read < _SCANS_TO_SEARCH):
                    page = self._without_sheets(index, first=not starts, continuing=previous is None)
                if not page.text and not page.recognise:
                    previous = None
                    continue
                if not elsewhere and self._starts_petition(index, first=not starts):
                    return index
                starts.append(index)
            if index >= _PAGES_TO_SEARCH and not (self.after_sheet or page.stamp.document):
                break
            previous = page
        return self._likeliest(starts)

    def pages_from(self, start: int) -> list[Page]:
        """Return the petition's pages, recognising at most one page past its end."""
        ending = Ending()
        chosen: list[Page] = []
        characters = 0
        for index in range(start, self.pages.count):
            if chosen and ending.is_before_unread(self.pages.glance(index), chosen[-1]):
                break
            if chosen and not chosen[-1].recognised and self._begins_run_of_scans(index):
                break
            page = self.pages.read(index)
            if not page.text:
                continue
            if chosen and (ending.closed or is_separator(page.text)) and (sheet := take_sheet(page.text)):
                self._note(sheet)
                break
            if chosen and ending.is_before(page, chosen[-1]):
                break
            chosen.append(page)
            if (characters := characters + len(page.text)) > limits.MAX_TEXT_CHARACTERS:
                raise Unreadable(Reason.TOO_MUCH_TEXT)
            if index + 1 < self.pages.count:
                ending.note(page)
        return chosen

    def _begins_run_of_scans(self, start: int) -> bool:
        run = range(start, start + _RUN_OF_EXHIBITS)
        return run.stop <= self.pages.count and all(self.pages.glance(index).recognise for index in run)

    def _is_named(self, stamp: Stamp) -> bool:
        return stamp.names_petition or stamp.document in self._listed

    def _may_start(self, previous: Page, page: Page) -> bool:
        if page.stamp.document:
            return page.stamp.document != previous.stamp.document and page.stamp.page in (None, 1)
        if not (self.after_sheet or previous.stamp.document):
            return False
        # What was left of a cover's page is its small print, if the next page has the addressee.
        small_print = len(previous.text) < _SMALL_PRINT and cues.is_addressed(page.text)
        passed_over = not previous.recognise and (small_print or cues.is_stub(previous.text))
        return passed_over or take_sheet(page.text) is not None

    def _without_sheets(self, index: int, *, first: bool, continuing: bool) -> Page:
        page = self.pages.read(index)
        continuing &= self.after_sheet and first and not page.stamp.document
        for _ in range(_SHEETS_ON_A_PAGE):
            if not (sheet := take_sheet(page.text, continuing=continuing)):
                break
            self._note(sheet)
            page.text, continuing = sheet.rest, False
        return page

    def _note(self, sheet: Sheet) -> None:
        numbers = {self.cover.case_number, sheet.cover.case_number} - {""}
        if len(numbers) < 2:  # Otherwise it is the cover of another case, filed as an exhibit.
            self.cover = _merge(self.cover, sheet.cover)
            self._listed |= sheet.petitions
        self.after_sheet = True

    def _starts_petition(self, index: int, *, first: bool) -> bool:
        page = self.pages.glance(index)
        if index + 1 == self.pages.count and first:
            return True
        following = self.pages.glance(min(index + 1, self.pages.count - 1))
        goes_on = following is not page and following.stamp.document == page.stamp.document
        if cues.is_stub(page.text):
            named = goes_on and self._is_named(page.stamp)
            return named or (goes_on and page.stamp.firm and cues.opens_a_case(following.text))
        if self._is_named(page.stamp):
            return True
        # Without a firm stamp, a page that merely sounds like an opening may be from the petition's middle.
        return cues.opens_a_case(page.text) and (first or page.stamp.firm or cues.is_addressed(page.text))

    def _likeliest(self, starts: list[int]) -> int | None:
        def merit(index: int) -> tuple[bool, bool, bool]:
            page = self.pages.glance(index)
            substantial = bool(page.recognise) or not cues.is_stub(page.text)
            own = substantial and not cues.is_exhibit(page.text)
            return own and page.stamp.firm and cues.opens_a_case(page.text), own, substantial

        return max(starts, key=merit, default=None)


def _merge(first: Cover, second: Cover) -> Cover:
    """Fill the gaps of one cover from another."""
    return replace(
        first,
        case_number=first.case_number or second.case_number,
        procedural_class=first.procedural_class or second.procedural_class,
        subjects=first.subjects or second.subjects,
        sealed=second.sealed if first.sealed is None else first.sealed or bool(second.sealed),
    )
