"""Tell where a petition ends and the rest of the case begins. In doubt, a page is kept."""

from classifier.reading import cues
from classifier.reading.characters import in_capitals
from classifier.reading.pages import Page
from classifier.reading.stamps import Stamp

_PAGES_AFTER_CLOSING = 3


class Ending:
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
            return (concluding and cues.is_exhibit(page.text)) or cues.is_power_of_attorney(page.text)
        if cues.is_exhibit(page.text):
            return True
        if cues.is_second_part(page.text) or cues.is_tailpiece(page.text):
            return False
        if cues.after_closing(page.text) is not None and not cues.is_addressed(page.text):
            return False  # The earlier closing was a quotation.
        if self._changes(page.stamp) and not page.stamp.firm:
            return True
        # Nothing marks the end of a document in a scan or in e-SAJ, so only running text may follow.
        unmarked = page.recognised or (bool(page.stamp.document) and not page.stamp.firm)
        titled = any(in_capitals(line) and len(line) > 8 for line in page.text.split("\n", 2)[:2])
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
