"""Read one file in this process. `sandbox.Reader` does it under a time and memory cap."""

import re
import stat
from collections.abc import Callable
from pathlib import Path

from classifier.reading import limits
from classifier.reading.document import Document, Format
from classifier.reading.formats import HEAD_BYTES, is_html, sniff
from classifier.reading.pdf import read_pdf
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.text import read_extracted

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b]")


def read_file(path: Path, before_ocr: Callable[[], None] = lambda: None) -> Document:
    """Return the petition in a file, going by its content. `before_ocr` is called for each scanned page."""
    size, head = _inspect(path)
    # Each format's libraries load on first use: most files are text PDFs.
    match file_format := sniff(head):
        case Format.PDF:
            return read_pdf(path, before_ocr)
        case Format.TIFF | Format.JPEG | Format.PNG:
            from classifier.reading.images import read_images

            return read_images([path.open], file_format, before_ocr)
        case Format.DOCX:
            from classifier.reading.office import read_package

            return read_package(path, before_ocr)
        case Format.DOC:
            from classifier.reading.legacy import doc_text

            return read_extracted(doc_text(path), Format.DOC)
    if size > limits.MAX_EXPANDED_BYTES:
        raise Unreadable(Reason.UNSUPPORTED if b"\0\0\0" in head else Reason.TOO_LARGE, f"{size} bytes")
    if file_format == Format.RTF:
        from classifier.reading.legacy import rtf_text

        return read_extracted(rtf_text(path.read_bytes()), Format.RTF)
    text = _decode(path.read_bytes())
    if is_html(text):
        from classifier.reading.html import html_text

        return read_extracted(html_text(text), Format.HTML)
    return read_extracted(text, Format.TEXT)


def _inspect(path: Path) -> tuple[int, bytes]:
    """Return a file's size and first bytes, refusing at once what is empty or too large."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(Reason.INACCESSIBLE, "not a plain file")
        if status.st_size == 0:
            raise Unreadable(Reason.EMPTY)
        if status.st_size > limits.MAX_FILE_BYTES:
            raise Unreadable(Reason.TOO_LARGE, f"{status.st_size} bytes")
        with path.open("rb") as file:
            return status.st_size, file.read(HEAD_BYTES)
    except OSError as error:
        raise Unreadable(Reason.INACCESSIBLE, error.strerror or "") from error


def _decode(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # Forms full of "____" and "...." look like noise to the library, so noise only breaks ties.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    best = next((match for match in matches if "utf_8" in match.could_be_from_charset), matches.best())
    text = str(best or "")
    sample = text[:HEAD_BYTES].rstrip("\0")
    if best is None or len(_CONTROL.findall(sample)) > 2 + len(sample) // 25:
        raise Unreadable(Reason.UNSUPPORTED)
    return text
