"""Recognise a scanned page with Tesseract, whichever way up it is."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from PIL import Image

from classifier.reading import ink, limits, tools
from classifier.reading.characters import clean
from classifier.reading.layout import Line, flow
from classifier.reading.pages import Page
from classifier.reading.reasons import Reason, Unreadable

_GLIMPSE_HEIGHT = 160
_SQUEEZE = 0.87
"""Tesseract's time grows with a line's width, and it reads narrower letters as well."""
_SURE = 85
_NOISE = 25
"""Tesseract's confidence, out of 100, below which a line is a signature, a seal or a photograph."""


def recognise(image: Image.Image) -> Page:
    """Return the text of a greyscale page of about 200 dpi."""
    if (patch := ink.busiest_patch(image)) is None:
        return Page.of("")
    if (folder := tools.tessdata()) is None:
        raise Unreadable(Reason.OCR_NOT_INSTALLED)
    lines, margin = _lines(folder, ink.level(image.rotate(_turn(folder, image, patch), expand=True)))
    return replace(Page.of(flow(lines), clean(margin)), recognised=True)


def require_few_pixels(width: int, height: int) -> None:
    """Refuse a picture by its declared size, before it is decoded."""
    if width * height > limits.MAX_PIXELS:
        raise Unreadable(Reason.TOO_MANY_PIXELS, f"{width} x {height}")


@cache
def _engine(folder: Path, language: str) -> Any:
    from tesserocr import PyTessBaseAPI  # type: ignore[import-untyped]

    try:
        return PyTessBaseAPI(path=str(folder), lang=language)
    except RuntimeError as error:
        raise Unreadable(Reason.OCR_NOT_INSTALLED, f"{language}.traineddata cannot be loaded") from error


def _show(engine: Any, image: Image.Image, mode: int) -> None:
    from tesserocr import PSM

    engine.SetPageSegMode(mode)
    # Trying doubtful lines again as white on black would double the cost of a glimpse the wrong way up.
    engine.SetVariable("invert_threshold", "0.7" if mode == PSM.AUTO else "0")
    engine.SetImageBytes(image.tobytes(), image.width, image.height, 1, image.width)
    engine.SetSourceResolution(200)


def _turn(folder: Path, page: Image.Image, patch: Image.Image) -> int:
    """Return the degrees that set a page upright, by reading a few words of it each way.

    An upright page pays for one such glimpse, a tenth of the cost of Tesseract's own orientation check,
    which is kept for the pages that no glimpse settles.
    """
    from tesserocr import PSM

    engine = _engine(folder, tools.OCR_LANGUAGE)
    sure_words = {}
    for degrees in (0, 180, 90, 270) if ink.has_rows(patch) else (90, 270, 0, 180):
        turned = patch.rotate(degrees, expand=True)
        trim = max(turned.height - _GLIMPSE_HEIGHT, 0) // 2
        _show(engine, turned.crop((0, trim, turned.width, turned.height - trim)), PSM.SINGLE_BLOCK)
        words = zip(engine.GetUTF8Text().split(), engine.AllWordConfidences(), strict=False)
        sure = [confidence > _SURE for word, confidence in words if len(word) > 3]
        sure_words[degrees] = sum(sure)
        if sum(sure) >= max(2, 0.4 * len(sure)):
            return degrees
    if (folder / "osd.traineddata").is_file():
        detector = _engine(folder, "osd")
        _show(detector, page, PSM.OSD_ONLY)
        if (found := detector.DetectOrientationScript()) and found["orient_conf"] > 2:
            return int(found["orient_deg"])
    return max(sorted(sure_words), key=sure_words.__getitem__)


def _lines(folder: Path, image: Image.Image) -> tuple[list[Line], str]:
    """Return the lines of an upright page, and the text that runs up its margins."""
    from tesserocr import PSM, RIL, iterate_level

    engine = _engine(folder, tools.OCR_LANGUAGE)
    _show(
        engine,
        image.resize((round(image.width * _SQUEEZE), image.height), Image.Resampling.BILINEAR),
        PSM.AUTO,
    )
    engine.Recognize()
    lines, margin = [], []
    for found in iterate_level(engine.GetIterator(), RIL.TEXTLINE):
        if found.Empty(RIL.TEXTLINE) or found.Confidence(RIL.TEXTLINE) < _NOISE:
            continue
        text = " ".join(found.GetUTF8Text(RIL.TEXTLINE).split())
        left, top, right, bottom = found.BoundingBox(RIL.TEXTLINE)
        if bottom - top > 2 * (right - left) and len(text) > 1:
            margin.append(text)
        elif text:
            baseline = found.Baseline(RIL.TEXTLINE)
            lines.append(Line(text, left, right, baseline[0][1] if baseline else bottom))
    engine.Clear()
    return lines, "\n".join(margin)
