"""Read one file in this process."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pypdfium2

from classifier.reading.document import Document, Format
from classifier.reading.text import read_text


def read_file(path: Path, before_ocr: Callable[[], None] = lambda: None) -> Document:
    content = path.read_bytes()
    if content.startswith(b"%PDF"):
        pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)]
        return replace(read_text("\n".join(pages)), format=Format.PDF, pages=len(pages))
    if content.startswith(b"PK"):
        import zipfile

        from lxml import etree

        body = etree.fromstring(zipfile.ZipFile(path).read("word/document.xml"))
        text = "\n".join("".join(map(str, each.itertext())) for each in body.iter("{*}p"))
        return replace(read_text(text), format=Format.DOCX)
    return read_text(content.decode())
