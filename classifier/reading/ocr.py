"""Recognise a scanned page with Tesseract, whichever way up it is."""

from functools import cache
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops

from classifier.reading import tools
from classifier.reading.characters import clean
from classifier.reading.layout import Line, flow
from classifier.reading.pages import Page
from classifier.reading.reasons import Reason, Unreadable

_CELL = 120
"""Pixels: about three lines of text."""
_CONVINCING = 70
_NOISE = 35
"""Tesseract's confidence, out of 100, below which a line is a signature, a seal or a photograph."""


def recognise(image: Image.Image) -> Page:
    """Return the text of a greyscale page of about 200 dpi."""
    centre = _busiest_spot(image)
    if centre is None:
        return Page.of("")
    if (folder := tools.tessdata()) is None:
        raise Unreadable(Reason.OCR_NOT_INSTALLED)
    lines, margin = _lines(folder, image.rotate(_turn(folder, image, centre), expand=True))
    page = Page.of(flow(lines), clean(margin))
    page.recognised = True
    return page


@cache
def _engine(folder: Path, language: str) -> Any:
    from tesserocr import PyTessBaseAPI

    try:
        return PyTessBaseAPI(path=str(folder), lang=language)
    except RuntimeError as error:
        raise Unreadable(Reason.OCR_NOT_INSTALLED, f"{language}.traineddata cannot be loaded") from error


def _show(engine: Any, image: Image.Image, mode: int) -> None:
    engine.SetPageSegMode(mode)
    engine.SetImageBytes(image.tobytes(), image.width, image.height, 1, image.width)
    engine.SetSourceResolution(200)


def _busiest_spot(image: Image.Image) -> tuple[int, int] | None:
    """Return the point with the most strokes around it, preferably off the margins, or None if it is blank."""
    small = image.reduce(2)
    strokes = ImageChops.difference(small, ImageChops.offset(small, 1, 1)).point(
        lambda step: 255 * (step > 40)
    )
    cells = strokes.reduce(_CELL // 2)
    columns, rows = cells.size

    def weight(cell: tuple[int, int]) -> float:
        index, density = cell
        inside = (
            0.12 < (index % columns + 0.5) / columns < 0.85 and 0.08 < (index // columns + 0.5) / rows < 0.9
        )
        return density * (1 if inside else 0.1)

    index, density = max(enumerate(cells.tobytes()), key=weight)
    return (
        (index % columns * _CELL + _CELL // 2, index // columns * _CELL + _CELL // 2) if density > 2 else None
    )


def _turn(folder: Path, image: Image.Image, centre: tuple[int, int]) -> int:
    """Return the degrees that set a page upright, by reading a few words of it each way.

    An upright page pays for one such glimpse, a tenth of the cost of Tesseract's own orientation check.
    """
    from tesserocr import PSM

    engine, (x, y), reach = _engine(folder, tools.OCR_LANGUAGE), centre, 2 * _CELL
    patch = image.crop(
        (max(x - reach, 0), max(y - reach, 0), min(x + reach, image.width), min(y + reach, image.height))
    )
    scores = {}
    for degrees in (0, 90, 270, 180):
        turned = patch.rotate(degrees, expand=True)
        middle = turned.height // 2
        strip = (
            0,
            max(middle - _CELL * 2 // 3, 0),
            turned.width,
            min(middle + _CELL * 2 // 3, turned.height),
        )
        _show(engine, turned.crop(strip), PSM.SINGLE_BLOCK)
        engine.Recognize()
        words = [confidence for word, confidence in _words(engine) if len(word) > 3]
        scores[degrees] = sum(confidence > _CONVINCING + 15 for confidence in words)
        if scores[degrees] >= 3 and sum(words) > _CONVINCING * len(words):
            return degrees
    if (folder / "osd.traineddata").is_file():
        detector = _engine(folder, "osd")
        _show(detector, image, PSM.OSD_ONLY)
        if (found := detector.DetectOrientationScript()) and found["orient_conf"] > 2:
            return int(found["orient_deg"])
    return max(scores, key=scores.__getitem__)


def _words(engine: Any) -> list[tuple[str, int]]:
    return list(zip(engine.GetUTF8Text().split(), engine.AllWordConfidences(), strict=False))


def _lines(folder: Path, image: Image.Image) -> tuple[list[Line], str]:
    """Return the lines of an upright page, and the text that runs up its margins."""
    from tesserocr import PSM, RIL, iterate_level

    engine = _engine(folder, tools.OCR_LANGUAGE)
    _show(engine, image, PSM.AUTO)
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
