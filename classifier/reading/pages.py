"""A file's pages, each extracted, and if need be recognised, only when asked for."""

from collections.abc import Callable
from dataclasses import dataclass

from classifier.reading import limits
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.stamps import Stamp, remove_stamps


@dataclass(slots=True)
class Page:
    text: str
    """Without stamps. A line that wraps onto the next ends with a space."""
    stamp: Stamp
    recognise: "Callable[[], Page] | None" = None
    """Runs OCR. Set while the page needs it."""
    recognised: bool = False

    @classmethod
    def of(cls, text: str, margin: str = "") -> "Page":
        text, stamp = remove_stamps(text, margin)
        return cls(text.lstrip().rstrip("\n"), stamp)


class Pages:
    def __init__(self, count: int, extract: Callable[[int], Page]) -> None:
        if count > limits.MAX_PAGES:
            raise Unreadable(Reason.TOO_MANY_PAGES, f"{count} pages")
        self.count = count
        self.scans_read = 0
        self._extract = extract
        self._pages: dict[int, Page] = {}

    def glance(self, index: int) -> Page:
        """Return a page with whatever text it has without OCR."""
        if index not in self._pages:
            self._pages[index] = self._extract(index)
        return self._pages[index]

    def read(self, index: int) -> Page:
        """Return a page with all its text."""
        page = self.glance(index)
        if page.recognise:
            if self.scans_read == limits.MAX_OCR_PAGES:
                raise Unreadable(Reason.TOO_MANY_SCANNED_PAGES)
            self.scans_read += 1
            page = self._pages[index] = page.recognise()
        return page

    @property
    def recognised(self) -> int:
        return sum(page.recognised for page in self._pages.values())
