"""Measure how the ink lies on a scanned page, at a small fraction of the cost of recognising it."""

from PIL import Image, ImageChops, ImageStat

_CELL = 120
"""Pixels at 200 dpi: about three lines of text."""
_STROKE_CONTRAST = 30
_MAX_SKEW = 6
_HARMLESS_SKEW = 0.6
"""Degrees. Past it Tesseract starts to read "a" as "à" and "o" as "O" at one end of the lines."""


def busiest_patch(page: Image.Image) -> Image.Image | None:
    """Return the square with the most strokes, preferably off the margins, or None if the page is blank."""
    cells = _strokes(page).reduce(_CELL // 2)
    columns, rows = cells.size

    def weight(cell: tuple[int, int]) -> float:
        (row, column), density = divmod(cell[0], columns), cell[1]
        inside = 0.12 < (column + 0.5) / columns < 0.85 and 0.08 < (row + 0.5) / rows < 0.9
        return density * (1 if inside else 0.1)

    index, density = max(enumerate(cells.tobytes()), key=weight)
    if density <= 2:
        return None
    top, left = (each * _CELL - _CELL * 3 // 2 for each in divmod(index, columns))
    right, bottom = min(left + 4 * _CELL, page.width), min(top + 4 * _CELL, page.height)
    return page.crop((max(left, 0), max(top, 0), right, bottom))


def has_rows(patch: Image.Image) -> bool:
    """Whether its lines of text run across, and not up or down."""
    return _striping(patch) >= _striping(patch.transpose(Image.Transpose.TRANSPOSE))


def level(page: Image.Image) -> Image.Image:
    """Return an upright page with its lines horizontal."""
    strokes = _strokes(page).reduce(2)

    def striping(degrees: float) -> float:
        return _striping(strokes.rotate(degrees))

    rough = max(sorted(range(-_MAX_SKEW, _MAX_SKEW + 1), key=abs), key=striping)
    degrees = max((rough + step for step in (0, -0.25, 0.25, -0.5, 0.5)), key=striping)
    if abs(degrees) < _HARMLESS_SKEW:
        return page
    paper = ImageStat.Stat(page.reduce(8)).median[0]
    return page.rotate(degrees, Image.Resampling.BILINEAR, expand=True, fillcolor=paper)


def _strokes(page: Image.Image) -> Image.Image:
    """Return a half-size map of sharp edges, which shadows and tinted paper do not have."""
    small = page.reduce(2)
    steps = ImageChops.difference(small, ImageChops.offset(small, 1, 1))
    return steps.point(lambda step: 255 * (step > _STROKE_CONTRAST))


def _striping(image: Image.Image) -> float:
    """Return how much brightness varies from row to row."""
    return ImageStat.Stat(image.reduce((image.width, 1))).var[0]
