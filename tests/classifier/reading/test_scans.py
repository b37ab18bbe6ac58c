import io

import docx
import pytest
from PIL import ExifTags, Image, ImageOps
from reportlab.lib.utils import ImageReader

from classifier.reading import limits, tools
from classifier.reading.document import Format
from classifier.reading.reasons import Reason
from tests import documents
from tests.classifier.reading import samples

TEXT = samples.facts(1)[0]
needs_ocr = pytest.mark.skipif(
    tools.tessdata() is None, reason="Tesseract's Portuguese data is not installed"
)


@pytest.fixture(scope="module")
def picture():
    return documents.page_images(documents.pdf(TEXT))[0].crop((0, 0, 1654, 600))


def reads_as(document, text):
    """Whether OCR found nearly every word of the text, and next to nothing else."""
    wanted, found = set(text.split()), set(document.text.split())
    return len(wanted ^ found) <= 0.1 * len(wanted) + 2


@needs_ocr
@pytest.mark.parametrize("angle", [0, 3, 90, 180, 271])
def test_a_scan_is_read_whichever_way_up_it_is(read, angle):
    document = read(documents.scan(TEXT, angle=angle))
    assert reads_as(document, TEXT)
    assert (document.pages, document.ocr_pages) == (1, 1)


@needs_ocr
def test_only_the_scanned_page_of_a_stamped_petition_is_recognised(read):
    stamps = samples.stamps_of("esaj", 0)
    sheets = documents.Sheets().typed(samples.OPENING, **stamps)
    document = read(sheets.scanned(documents.page_images(documents.pdf(TEXT)), **stamps).save())
    assert reads_as(document, f"{samples.OPENING} {TEXT}")
    assert (document.ocr_pages, document.cover.case_number) == (1, samples.STATE_NUMBER)


@needs_ocr
def test_a_scanned_case_loses_its_cover_stamps_and_exhibits(read):
    cover, fields = samples.COVERS["pje in two columns"]
    text = f"{samples.ADDRESSEE}\n{samples.CLOSING}"
    case = documents.Sheets().typed(cover).typed(text, margin=samples.esaj_stamp()).typed(samples.EXHIBITS[0])
    images = documents.page_images(case.save())
    document = read(documents.image_file(images + images[-1:] * 5, "TIFF", compression="tiff_lzw"))
    assert reads_as(document, text)
    assert (document.cover.subjects, document.cover.sealed) == (fields.subjects, True)
    assert (document.format, document.pages, document.ocr_pages) == (Format.TIFF, 8, 3)


@needs_ocr
def test_a_gibberish_text_layer_is_replaced_by_ocr(read, picture):
    sheets = documents.Sheets()
    sheets.canvas.drawImage(ImageReader(picture), 0, 600, 595, 216)
    layer = sheets.canvas.beginText(72, 500)
    layer.setTextRenderMode(3)
    layer.textLines(
        documents.wrap("".join(chr(ord(each) + 3) if "a" <= each <= "w" else each for each in TEXT))
    )
    sheets.canvas.drawText(layer)
    assert reads_as(read(sheets.save()), TEXT)


def _fax(picture):
    coarse = picture.resize((picture.width, picture.height // 2)).point(lambda level: 255 * (level > 180))
    return documents.image_file([coarse.convert("1")], "TIFF", compression="group4", dpi=(204, 98))


def _photograph(picture):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return documents.image_file([picture.rotate(90, expand=True).convert("RGB")], "JPEG", exif=exif)


def _transparent(picture):
    black = Image.new("RGBA", picture.size, "black")
    black.putalpha(ImageOps.invert(picture))
    return documents.image_file([black], "PNG")


def _sixteen_bits(picture):
    return documents.image_file(
        [picture.convert("I").point(lambda level: level * 257).convert("I;16")], "PNG"
    )


def _pasted_into_word(picture):
    document, file = docx.Document(), io.BytesIO()
    document.add_picture(io.BytesIO(documents.image_file([picture], "JPEG")))
    document.save(file)
    return file.getvalue()


@needs_ocr
@pytest.mark.parametrize("save", [_fax, _photograph, _transparent, _sixteen_bits, _pasted_into_word])
def test_pictures_are_read_as_devices_save_them(read, picture, save):
    assert reads_as(read(save(picture)), TEXT)


@pytest.mark.usefixtures("no_ocr")
def test_a_scan_waits_for_ocr_but_a_blank_one_does_not(refusal):
    assert Reason.OCR_NOT_INSTALLED in tools.missing_tools()
    assert refusal(documents.scan(TEXT, **samples.stamps_of("pje", 0))) == Reason.OCR_NOT_INSTALLED
    assert refusal(documents.scan("")) == Reason.BLANK


@pytest.mark.filterwarnings("ignore:Corrupt EXIF data")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_a_cut_short_picture_is_refused(refusal, picture, kind):
    content = documents.image_file([picture], kind, compression="tiff_lzw")
    assert refusal(content[: len(content) // 2]) == Reason.TRUNCATED


@pytest.mark.parametrize(
    ("limit", "reason"),
    [("MAX_PIXELS", Reason.TOO_MANY_PIXELS), ("MAX_OCR_PAGES", Reason.TOO_MANY_SCANNED_PAGES)],
)
def test_a_picture_past_a_limit_is_refused(refusal, picture, monkeypatch, limit, reason):
    monkeypatch.setattr(limits, limit, 0)
    assert refusal(documents.image_file([picture], "PNG")) == reason


def test_a_picture_inside_a_pdf_has_the_same_limit(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIXELS", 1000)
    assert refusal(documents.scan(TEXT, dpi=50)) == Reason.TOO_MANY_PIXELS
