"""Read a PDF, deciding page by page between its text layer and OCR."""

import os
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from classifier.reading import cues, tools
from classifier.reading.characters import matchable
from classifier.reading.document import Document, Format
from classifier.reading.pages import Page, Pages
from classifier.reading.petition import read_petition
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.stamps import Stamp
from classifier.reading.text_layer import TextLayer, read_text_layer

_TAIL_BYTES = 2**20
_FULL_PAGE = 600
"""Characters. A page with less may be a scan under a header that we do not know."""
_OWN_TEXT = 20
_OUTLINES = 150
"""Drawn shapes. A page with more and no text has had its letters turned into curves."""
_DPI = 200
_MAX_SIDE = 5000
_COMMON_WORD = re.compile(r"\s(?:d[aeo]s?|que|em|com|para|por|nao|[aon]s|n[ao]|ao|se|um|the|of|and)\s")
_FIGURES = re.compile(r"[\d\s.,/$%:_-]+")


def read_pdf(path: Path, before_ocr: Callable[[], None]) -> Document:
    _require_ending(path)
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            return read_petition(Pages(len(document), partial(_extract, document, before_ocr)), Format.PDF)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable(Reason.PASSWORD_PROTECTED if locked else Reason.DAMAGED, str(error)) from error


def _require_ending(path: Path) -> None:
    """pdfium opens what it can of a cut-short file, and half a petition would pass for a whole one."""
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        tail = file.read()
    ending = max(tail.rfind(b"startxref"), tail.rfind(b"%%EOF"))
    if ending < 0 or b" 0 obj" in tail[ending:]:
        raise Unreadable(Reason.TRUNCATED)


def _extract(document: pdfium.PdfDocument, before_ocr: Callable[[], None], index: int) -> Page:
    with closing(document[index]) as sheet:
        layer = read_text_layer(sheet)
        page = Page.of(layer.text, layer.margin)
        if _is_gibberish(page.text, layer):
            page = replace(
                page, recognise=partial(_recognise, document, index, page, before_ocr, garbled=True)
            )
        elif len(page.text) < _FULL_PAGE and _is_scan(sheet, page.text):
            page = replace(
                page, recognise=partial(_recognise, document, index, page, before_ocr, garbled=False)
            )
    return page


def _is_gibberish(text: str, layer: TextLayer) -> bool:
    """Whether the fonts map their letters to the wrong characters, or to none."""
    if layer.unmapped > 20 + len(text) // 20 or text.count("Ã§") + text.count("Ã£") > 2:
        return True
    if len(text) < 100 or text.count(" de ") > len(text) // 400:
        return False
    letters = _FIGURES.sub("", text).lower()
    if len(letters) < 80 or len(_COMMON_WORD.findall(matchable(text))) > len(letters) // 300:
        return False
    # A list of names has no common words either, but nearly half its letters are vowels.
    return sum(map(letters.count, "aeiou")) < 0.34 * len(letters)


def _is_scan(sheet: pdfium.PdfPage, text: str) -> bool:
    """Whether a page with little text holds its content as a picture, and not just a logo."""
    if cues.is_addressed(text) or cues.after_closing(text) is not None:
        return False
    width, height = sheet.get_size()
    pictured, shapes = 0.0, 0
    for part in sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        if part.type == raw.FPDF_PAGEOBJ_PATH:
            shapes += 1 + raw.FPDFPath_CountSegments(part) // 30
        else:
            pictured += _area(part)
    if len(text) < _OWN_TEXT:
        return pictured > 0.08 * width * height or shapes > _OUTLINES
    return bool(pictured > 0.4 * width * height or shapes > _OUTLINES + len(text))


def _area(picture: pdfium.PdfObject) -> float:
    """Return the area that a picture covers, through the forms that stamping wraps a page in."""
    area, part = 1.0, picture
    while part is not None:
        matrix = part.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        part = part.container
    return area


def _recognise(
    document: pdfium.PdfDocument, index: int, typed: Page, before_ocr: Callable[[], None], *, garbled: bool
) -> Page:
    from classifier.reading.ocr import recognise, require_few_pixels

    legible = not garbled and len(typed.text) >= _OWN_TEXT
    if legible and index > 0 and tools.tessdata() is None and cues.prose_lines(typed.text):
        return typed  # A photograph with its caption should not keep a typed petition waiting.
    before_ocr()
    with closing(document[index]) as sheet:
        if not garbled and not legible:
            for stamp in sheet.get_objects([raw.FPDF_PAGEOBJ_TEXT]):  # Already read, and in OCR's way.
                raw.FPDFTextObj_SetTextRenderMode(stamp, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        for picture in sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            require_few_pixels(*picture.get_px_size())
        scale = min(_DPI / 72, _MAX_SIDE / max(sheet.get_size()))
        with closing(sheet.render(scale=scale, grayscale=True)) as bitmap:
            page = recognise(bitmap.to_pil())
    # A page typed on printed stationery looks like a scan, so OCR has to find much more.
    if not page.text or (legible and len(page.text) < 1.5 * len(typed.text)):
        return replace(typed, text="") if garbled else typed
    return replace(page, stamp=page.stamp if typed.stamp == Stamp() else typed.stamp)
