"""Read scans and photographs: TIFF, JPEG and PNG."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

from PIL import Image, ImageOps

from classifier.reading.document import Document, Format
from classifier.reading.ocr import recognise, require_few_pixels
from classifier.reading.pages import Page, Pages
from classifier.reading.petition import read_petition
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.stamps import Stamp

Opener = Callable[[Any], IO[bytes]]
"""Opens a file, given the mode."""

_A4_AT_200_DPI = 1654 * 2339
Image.MAX_IMAGE_PIXELS = None  # Our own limit applies, to every frame.


def read_images(files: Sequence[Opener], file_format: Format, before_ocr: Callable[[], None]) -> Document:
    """Return the petition in image files, each frame of which is a page."""
    frames = [(file, frame) for file in files for frame in range(_count_frames(file))]

    def read(file: Opener, frame: int) -> Page:
        before_ocr()
        with _opened(file) as image:
            image.seek(frame)
            page = _as_page(image)
        return recognise(page)

    pages = Pages(len(frames), lambda index: Page("", Stamp(), partial(read, *frames[index])))
    return read_petition(pages, file_format)


@contextmanager
def _opened(file: Opener) -> Iterator[Image.Image]:
    with file("rb") as stream:
        try:
            yield Image.open(stream, formats=["TIFF", "JPEG", "PNG"])
        except (OSError, EOFError, SyntaxError, TypeError, ValueError) as error:
            # A decoder that fails with nothing left to read has run out of file.
            cut_short = "truncated" in str(error).lower() or not stream.read(1)
            raise Unreadable(Reason.TRUNCATED if cut_short else Reason.DAMAGED, str(error)) from error


def _count_frames(file: Opener) -> int:
    with _opened(file) as image:
        # The further frames of a phone's JPEG are previews, not pages.
        return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1


def _as_page(image: Image.Image) -> Image.Image:
    """Return a frame in grey on white, at about the size that OCR is fastest and best at."""
    require_few_pixels(*image.size)
    across, down = (float(each) for each in image.info.get("dpi", (1, 1)))
    stretch = across / down if down > 0 and 1.5 < across / down < 2.5 else 1  # A fax's pixels are not square.
    if image.mode.startswith("I"):
        image = image.point(lambda level: level / 256)
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    page = image.convert("L")
    if stretch != 1:
        page = page.resize((page.width, round(page.height * stretch)))
    scale = (_A4_AT_200_DPI / (page.width * page.height)) ** 0.5
    if scale < 0.6:
        page = page.resize(
            (max(round(page.width * scale * 1.25), 1), max(round(page.height * scale * 1.25), 1))
        )
    return ImageOps.exif_transpose(page)
