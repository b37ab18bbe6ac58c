import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from classifier.reading import limits
from classifier.reading.document import Document, Format
from classifier.reading.reasons import Reason
from tests import documents
from tests.classifier.reading import samples
from tests.classifier.reading.samples import LETTERHEAD, LONG, SHORT

pytestmark = pytest.mark.usefixtures("no_ocr")


def drawn(draw):
    sheets = documents.Sheets()
    draw(sheets.canvas)
    return sheets.save()


def turned(canvas, degrees, x, y, text):
    canvas.saveState()
    canvas.translate(x, y)
    canvas.rotate(degrees)
    canvas.drawString(0, 0, text)
    canvas.restoreState()


def test_wrapped_lines_come_back_as_paragraphs_across_pages(read):
    assert read(documents.pdf(LONG)) == Document(LONG, Format.PDF, pages=3)


@pytest.mark.parametrize(
    "footer", ["{page}", "- {page} -", "Página {page} de 3", "www.exemplo.test | {page}"]
)
def test_letterheads_and_page_numbers_are_removed(read, footer):
    assert read(documents.pdf(LONG, header=LETTERHEAD, footer=footer)).text == LONG


@pytest.mark.parametrize(
    "text",
    [
        "\n".join([samples.OPENING] * 50),
        "\f".join([SHORT] * 3),
        "\f".join(f"Texto da folha de número {number}" for number in range(1, 5)),
        "\n".join(f"Parcela vencida e não paga de número {number}" for number in range(120)),
    ],
    ids=["paragraphs", "pages", "single lines", "numbered lines"],
)
def test_a_petition_that_repeats_itself_loses_nothing(read, text):
    assert read(documents.pdf(text)).text.split() == text.split()


def test_words_broken_at_the_end_of_a_line_are_mended(read):
    text = "A autora pede a inde-\nnização e o auxílio-\ndoença, e requer-\nse a citação em Exemplo-\nSP."
    assert read(documents.pdf(text)).text == (
        "A autora pede a indenização e o auxílio-doença, e requer-se a citação em Exemplo-SP."
    )


@pytest.mark.parametrize("degrees", [90, 270])
def test_rotated_text_drawn_in_the_middle_of_a_line_is_dropped(read, degrees):
    def draw(canvas):
        canvas.drawString(72, 400, "A autora pagou todas ")
        turned(canvas, degrees, 570, 400, "CÓPIA SEM VALOR")
        canvas.drawString(190, 400, "as parcelas.")

    assert read(drawn(draw)).text.split() == ["A", "autora", "pagou", "todas", "as", "parcelas."]


def test_a_diagonal_watermark_is_dropped(read):
    def draw(canvas):
        turned(canvas, 45, 200, 300, "CÓPIA SEM VALOR LEGAL, APENAS PARA CONSULTA")
        canvas.drawString(72, 400, "A autora pagou.")

    assert read(drawn(draw)).text == "A autora pagou."


def test_a_margin_stamp_drawn_letter_by_letter_is_dropped_and_read(read):
    def draw(canvas):
        canvas.drawString(72, 400, "Pede deferimento.")
        canvas.setFont("Courier", 4)
        for place, letter in enumerate(samples.esaj_stamp()):
            turned(canvas, 90, 575, 30 + 2.4 * place, letter)

    document = read(drawn(draw))
    assert (document.text, document.cover.case_number) == ("Pede deferimento.", samples.STATE_NUMBER)


@pytest.mark.parametrize(("degrees", "page_rotation"), [(90, 90), (90, 0), (180, 180), (270, 0), (0, 90)])
def test_a_page_laid_sideways_is_kept(read, degrees, page_rotation):
    def draw(canvas):
        canvas.setPageSize((600, 600))
        canvas.setPageRotation(page_rotation)
        turned(canvas, degrees, 300, 300, "A autora pagou as parcelas.")

    assert read(drawn(draw)).text == "A autora pagou as parcelas."


def test_imitation_italics_are_not_taken_for_rotation(read):
    def draw(canvas):
        canvas.skew(0, 20)
        canvas.drawString(0, 400, "é")

    assert read(drawn(draw)).text == "é"


def test_a_title_drawn_last_returns_to_its_place(read):
    def draw(canvas):
        for y, line in ((700, "Primeiro."), (660, "Terceiro."), (680, "DOS FATOS")):
            canvas.drawString(72, y, line)

    assert read(drawn(draw)).text == "Primeiro.\nDOS FATOS\nTerceiro."


def test_a_list_of_names_or_figures_is_not_gibberish(read):
    text = "\n".join(f"Joana Modelo Pereira {row:02}/2025 R$ 1.{row:03},00" for row in range(30))
    assert read(documents.pdf(text)).text.split() == text.split()


def test_a_short_page_with_a_logo_and_a_blank_page_need_no_ocr(read):
    def draw(canvas):
        canvas.drawImage(ImageReader(Image.effect_noise((200, 80), 90)), 72, 740, 200, 80)
        canvas.drawString(72, 700, "Ana Exemplo")
        canvas.showPage()
        canvas.showPage()

    assert read(drawn(draw)) == Document("Ana Exemplo", Format.PDF, pages=2)


@pytest.mark.parametrize(
    "text", [SHORT, SHORT.removesuffix(f"\n{samples.CLOSING}")], ids=["closed", "unclosed"]
)
@pytest.mark.parametrize("system", [None, "pje", "esaj"])
def test_scanned_exhibits_are_not_recognised(read, system, text):
    petition_stamps, exhibit_stamps = (samples.stamps_of(system, each) if system else {} for each in (0, 1))
    exhibits = [Image.effect_noise((60, 80), 90)] * 25
    sheets = documents.Sheets().typed(text, **petition_stamps).scanned(exhibits, **exhibit_stamps)
    document = read(sheets.save())
    assert (document.text, document.pages, document.ocr_pages) == (text, 26, 0)


def test_an_owner_password_does_not_stop_reading(read):
    locked = StandardEncryption("", ownerPassword="dono", canCopy=0)
    assert read(documents.Sheets(encrypt=locked).typed(SHORT).save()).text == SHORT


def test_a_pdf_inside_a_signature_envelope_is_read(read):
    assert read(b"\x30\x82\x10\x00" * 15 + documents.pdf(SHORT) + b"\x30\x82" * 4000).text == SHORT


def test_each_fault_has_its_own_reason(refusal):
    whole = documents.pdf(LONG)
    assert refusal(b"") == Reason.EMPTY
    assert refusal(documents.pdf("")) == Reason.BLANK
    assert refusal(documents.pdf("", **samples.stamps_of("pje", 0))) == Reason.BLANK
    assert refusal(whole[: len(whole) * 9 // 10]) == Reason.TRUNCATED
    assert refusal(whole + b"9 0 obj\n<< /Type /Si") == Reason.TRUNCATED
    assert refusal(b"%PDF-1.7\nnada\nstartxref\n0\n%%EOF") == Reason.DAMAGED
    assert refusal(documents.Sheets(encrypt="senha").typed(SHORT).save()) == Reason.PASSWORD_PROTECTED


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ("MAX_FILE_BYTES", Reason.TOO_LARGE),
        ("MAX_PAGES", Reason.TOO_MANY_PAGES),
        ("MAX_TEXT_CHARACTERS", Reason.TOO_MUCH_TEXT),
    ],
)
def test_a_file_past_a_limit_is_refused(refusal, monkeypatch, limit, reason):
    monkeypatch.setattr(limits, limit, 2)
    assert refusal(documents.pdf(LONG)) == reason
