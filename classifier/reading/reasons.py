"""Why a file could not be read."""

from enum import StrEnum


class Reason(StrEnum):
    EMPTY = "empty"
    """The file has no bytes."""
    BLANK = "blank"
    """It opens, but holds no legible text."""
    NO_PETITION = "no_petition"
    """It holds only what a court system adds: a cover, a receipt or separator sheets."""
    TRUNCATED = "truncated"
    """It was cut short, as by an interrupted download."""
    DAMAGED = "damaged"
    PASSWORD_PROTECTED = "password_protected"
    UNSUPPORTED = "unsupported"
    TOO_LARGE = "too_large"
    EXPANDS_TOO_MUCH = "expands_too_much"
    TOO_MUCH_TEXT = "too_much_text"
    TOO_MANY_PAGES = "too_many_pages"
    TOO_MANY_SCANNED_PAGES = "too_many_scanned_pages"
    TOO_MANY_PIXELS = "too_many_pixels"
    TIMED_OUT = "timed_out"
    OUT_OF_MEMORY = "out_of_memory"
    CRASHED = "crashed"
    """The reading process died on this file."""
    INACCESSIBLE = "inaccessible"
    """The path is missing, is not a plain file, or may not be opened."""
    OCR_NOT_INSTALLED = "ocr_not_installed"
    DOC_CONVERTER_NOT_INSTALLED = "doc_converter_not_installed"


class Unreadable(Exception):
    """A file was refused. `detail` is for logs, in English, and never quotes the petition."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else str(self.reason)
