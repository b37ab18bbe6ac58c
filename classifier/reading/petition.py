"""Find the petition among a file's pages, leaving covers, exhibits and later filings out."""

import re
from dataclasses import replace

from classifier.reading import cues, limits
from classifier.reading.covers import Sheet, take_sheet
from classifier.reading.document import Cover, Document, Format
from classifier.reading.furniture import remove_furniture
from classifier.reading.pages import Page, Pages
from classifier.reading.paragraphs import join_lines
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.stamps import Stamp

_SCANS_TO_SEARCH = 10
"""How many scanned pages are recognised just to see whether the petition starts there."""
_PAGES_AFTER_CLOSING = 3
_LETTER = re.compile(r"[^\W\d_]")


def read_petition(pages: Pages, file_format: Format, *, fixed_pages: bool = True) -> Document:
    search = _Search(pages)
    start = search.first_page()
    chosen = [] if start is None else search.pages_from(start)
    texts = [page.text for page in chosen]
    if sum(map(len, texts)) > limits.MAX_TEXT_CHARACTERS:
        raise Unreadable(Reason.TOO_MUCH_TEXT)
    if fixed_pages or len(texts) > 1 or any(page.stamp.document for page in chosen):
        texts = remove_furniture(texts)
    text = join_lines("\n".join(filter(None, texts)))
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
            previous = page
        return self._likeliest(starts)

    def pages_from(self, start: int) -> list[Page]:
        """Return the petition's pages, recognising at most one page past its end."""
        ending = _Ending()
        chosen: list[Page] = []
        for index in range(start, self.pages.count):
            if chosen and ending.is_before_unread(self.pages.glance(index), chosen[-1]):
                break
            page = self.pages.read(index)
            if not page.text:
                continue
            if chosen and (sheet := take_sheet(page.text)) and (sheet.titled or ending.closed):
                self._note(sheet)
                break
            if chosen and ending.is_before(page, chosen[-1]):
                break
            chosen.append(page)
            ending.note(page)
        return chosen

    def _is_named(self, stamp: Stamp) -> bool:
        return stamp.names_petition or stamp.document in self._listed

    def _may_start(self, previous: Page, page: Page) -> bool:
        if page.stamp.document:
            return page.stamp.document != previous.stamp.document and page.stamp.page in (None, 1)
        if not (self.after_sheet or previous.stamp.document):
            return False
        return (not previous.recognise and cues.is_stub(previous.text)) or take_sheet(page.text) is not None

    def _without_sheets(self, index: int, *, first: bool, continuing: bool) -> Page:
        page = self.pages.read(index)
        continuing &= self.after_sheet and first and not page.stamp.document
        while sheet := take_sheet(page.text, continuing=continuing):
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


class _Ending:
    """Decides, page after page, whether the petition is over."""

    def __init__(self) -> None:
        self.closed = False
        self._signed = False
        """Closed, with little but signatures after the closing on its page."""
        self._pages_since_signed = 0
        self._stamp = Stamp()
        self._pages_with_stamp = 0

    def note(self, page: Page) -> None:
        if self.closed and cues.is_second_part(page.text):
            self.closed = self._signed = False
        self._pages_since_signed += self._signed
        if (tail := cues.after_closing(page.text)) is not None:
            self.closed, self._signed, self._pages_since_signed = True, cues.prose_lines(tail) < 5, 0
        if page.stamp.document:
            self._pages_with_stamp = 1 if self._changes(page.stamp) else self._pages_with_stamp + 1
            self._stamp = page.stamp

    def is_before_unread(self, page: Page, previous: Page) -> bool:
        """Whether a scanned page can be left out without being recognised."""
        if not page.recognise:
            return False
        return self._is_new_document(page, previous) or (self._signed and not previous.recognised)

    def is_before(self, page: Page, previous: Page) -> bool:
        if self._is_new_document(page, previous):
            return True
        if not self.closed:
            concluding = cues.ends_with_value(previous.text) and cues.after_closing(page.text) is None
            return concluding and cues.is_exhibit(page.text)
        if cues.is_exhibit(page.text):
            return True
        if cues.is_second_part(page.text) or cues.is_tailpiece(page.text):
            return False
        if self._changes(page.stamp) and not page.stamp.firm:
            return True
        # Nothing marks the end of a document in a scan or in e-SAJ, so only running text may follow.
        unmarked = page.recognised or (bool(page.stamp.document) and not page.stamp.firm)
        titled = any(line.isupper() and len(line) > 8 for line in page.text.split("\n", 2)[:2])
        runs_on = (
            cues.prose_lines(page.text) and not titled and self._pages_since_signed < _PAGES_AFTER_CLOSING
        )
        return self._signed and unmarked and not runs_on

    def _changes(self, stamp: Stamp) -> bool:
        return bool(stamp.document and self._stamp.document) and stamp.document != self._stamp.document

    def _is_new_document(self, page: Page, previous: Page) -> bool:
        if not self._changes(page.stamp) or page.stamp.page not in (None, 1):
            return False
        # A petition too large for the system is filed in parts.
        next_part = page.stamp.names_petition or (previous.text.endswith(" ") and page.text[:1].islower())
        if next_part and not self.closed:
            return False
        if page.stamp.firm and (page.stamp.page == 1 or not page.recognised):
            return True
        # What is left may be a misread code, or one that changes with every page.
        steady = self._pages_with_stamp > 1 and not page.recognised
        return steady or (not page.recognised and not self.closed and cues.is_exhibit(page.text))


def _merge(first: Cover, second: Cover) -> Cover:
    """Fill the gaps of one cover from another."""
    return replace(
        first,
        case_number=first.case_number or second.case_number,
        procedural_class=first.procedural_class or second.procedural_class,
        subjects=first.subjects or second.subjects,
        sealed=second.sealed if first.sealed is None else first.sealed or bool(second.sealed),
    )
