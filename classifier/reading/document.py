"""What reading a file gives."""

from dataclasses import dataclass
from enum import StrEnum


class Format(StrEnum):
    PDF = "pdf"
    DOCX = "docx"
    ODT = "odt"
    DOC = "doc"
    RTF = "rtf"
    HTML = "html"
    TEXT = "text"
    TIFF = "tiff"
    JPEG = "jpeg"
    PNG = "png"


class Kind(StrEnum):
    """What a document seems to be when it is not an initial petition."""

    APPEAL = "appeal"
    DEFENCE = "defence"


@dataclass(frozen=True, slots=True)
class Cover:
    """What the court's system says about the case, on a cover or in a stamp."""

    case_number: str = ""
    """Valid and in canonical form, or empty. Never taken from the petition's body."""
    procedural_class: str = ""
    subjects: tuple[str, ...] = ()
    """The subjects that the lawyer declared, as printed, the main one first."""
    sealed: bool | None = None
    """None when no cover answers the question."""


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    """The petition alone, with each paragraph or heading on a line of its own."""
    format: Format
    pages: int = 0
    """Pages in the whole file, or 0 for a format without fixed pages."""
    ocr_pages: int = 0
    cover: Cover = Cover()
    looks_like: Kind | None = None
