import pypdfium2
import pytest

from classifier.reading.document import Cover
from classifier.reading.reasons import Reason
from classifier.reading.text import read_text
from tests import documents
from tests.classifier.reading import samples
from tests.classifier.reading.samples import COVERS, EXHIBITS, LONG, SHORT, stamps_of

SYSTEMS = ("pje", "esaj", "eproc", "projudi")
CARRIERS = {
    "text": lambda cover, text: f"{cover}\n\n{text}".encode(),
    "its own page": lambda cover, text: documents.pdf(f"{cover}\f{text}"),
    "the same page": lambda cover, text: documents.pdf(f"{cover}\n{text}"),
    "docx": lambda cover, text: documents.docx(f"{cover}\n{text}"),
}


def copied_text(content, page_break):
    document = pypdfium2.PdfDocument(content)
    return page_break.join(page.get_textpage().get_text_range() for page in document)


@pytest.mark.parametrize("carrier", CARRIERS)
@pytest.mark.parametrize("name", COVERS)
def test_a_cover_becomes_fields_and_leaves_the_text(read, name, carrier):
    printed, cover = COVERS[name]
    document = read(CARRIERS[carrier](printed, SHORT))
    assert (document.text, document.cover) == (SHORT, cover)


@pytest.mark.parametrize("name", COVERS)
def test_a_petition_without_an_addressee_survives_its_cover(name):
    text = f"AÇÃO DE COBRANÇA\n{samples.OPENING}\nAssunto: compra e venda"
    assert read_text(f"{COVERS[name][0]}\n{text}").text == text


@pytest.mark.parametrize("text", [SHORT, LONG.partition("\n")[2]], ids=["addressed", "unaddressed"])
def test_a_cover_run_into_the_petition_on_one_line_is_removed(text):
    printed, cover = COVERS["pje in two columns"]
    document = read_text(" ".join(f"{printed} {text}".split()))
    assert (document.text, document.cover) == (" ".join(text.split()), cover)


def test_a_petition_is_never_taken_for_the_value_of_a_field():
    text = " ".join([f"Processo: {samples.STATE_NUMBER} Classe: Comum Assunto: Compra", *samples.facts(4)])
    assert read_text(text).text == text


def test_a_cover_whose_labels_are_drawn_before_their_values_is_read(read):
    rows = {"Número:": documents.CASE_NUMBER, "Classe:": "MONITÓRIA", "Assuntos:": "Cheque"}
    rows |= {"Segredo de justiça?": "SIM", "Justiça gratuita?": "NÃO"}
    sheets = documents.Sheets()
    for x, column in ((72, rows), (220, rows.values())):
        for row, cell in enumerate(column):
            sheets.canvas.drawString(x, 700 - 20 * row, cell)
    sheets.finish_page()
    document = read(sheets.typed(SHORT).save())
    assert (document.text, document.cover) == (
        SHORT,
        Cover(documents.CASE_NUMBER, "MONITÓRIA", ("Cheque",), True),
    )


def test_a_cover_in_an_html_table_is_read():
    rows = {"Número": documents.CASE_NUMBER, "Classe": "MONITÓRIA", "Assuntos": "Cheque", "Sigilo": "Não"}
    table = "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in rows.items())
    document = read_text(f"<table>{table}</table><p>{samples.OPENING}</p>")
    assert document.text == samples.OPENING
    assert document.cover == Cover(documents.CASE_NUMBER, "MONITÓRIA", ("Cheque",), False)


def test_an_index_that_runs_over_pages_is_removed(read):
    index = "\n".join(
        f"{22345600 + row} 04/02/2025 11:00 Nota fiscal Documento de Comprovação" for row in range(70)
    )
    assert read(documents.pdf(f"{documents.pje_cover()}\n{index}\f{SHORT}")).text == SHORT


@pytest.mark.parametrize("join", ["\f", "\n"])
def test_a_receipt_after_the_petition_is_read_and_removed(join):
    printed, cover = COVERS["esaj"]
    document = read_text(SHORT + join + printed.partition("\n")[2])
    assert (document.text, document.cover) == (SHORT, cover)


def test_the_small_print_of_a_receipt_is_removed(read):
    receipt = f"{COVERS['esaj'][0]}\nOs documentos enviados são de inteira responsabilidade do advogado."
    assert read(documents.pdf(f"{receipt}\f{SHORT}")).text == SHORT


def test_a_cover_alone_is_not_a_petition(refusal):
    assert refusal(documents.pdf(documents.pje_cover())) == Reason.NO_PETITION


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_whole_case_gives_its_petition_alone(read, system):
    document = read(samples.whole_case(system))
    assert (document.text, document.cover) == (LONG, COVERS[system][1])


@pytest.mark.parametrize("page_break", ["\f", "\n"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_text_copied_from_a_whole_case_gives_its_petition_alone(system, page_break):
    document = read_text(copied_text(samples.whole_case(system), page_break))
    assert (document.text.split(), document.cover) == (LONG.split(), COVERS[system][1])


@pytest.mark.parametrize("system", SYSTEMS)
def test_stamps_separate_documents_even_if_the_petition_has_no_closing(read, system):
    text = LONG.removesuffix(f"\nDOS PEDIDOS\n{samples.CLOSING}")
    assert read(samples.whole_case(system, text)).text == text


@pytest.mark.parametrize("system", ["esaj", "eproc", "projudi"])
def test_a_stamp_gives_the_case_number(read, system):
    document = read(documents.pdf(SHORT, **stamps_of(system, 0)))
    assert (document.text, document.cover) == (SHORT, Cover(COVERS[system][1].case_number))


def test_a_note_that_the_petition_is_attached_is_passed_over(read):
    sheets = documents.Sheets().typed(documents.pje_cover())
    for number, text in enumerate(("Petição inicial em anexo (PDF).", LONG, *EXHIBITS)):
        sheets.typed(text, **stamps_of("pje", number))
    assert read(sheets.save()).text == LONG


@pytest.mark.parametrize("cover", [documents.pje_cover(), COVERS["pje in two columns"][0]])
def test_a_download_that_runs_newest_first_gives_its_petition(read, cover):
    sheets = documents.Sheets().typed(cover)
    for number, text in reversed(list(enumerate((LONG, *EXHIBITS)))):
        sheets.typed(text, **stamps_of("pje", number))
    assert read(sheets.save()).text == LONG


def test_a_petition_filed_in_two_parts_is_read_whole(read):
    first, second = LONG.split("DOS PEDIDOS\n")
    stamp = f"Processo {samples.FEDERAL_NUMBER}/RS, Evento 1, INIC%d, Página {{page}}"
    content = documents.Sheets().typed(first, footer=stamp % 1).typed(second, footer=stamp % 2).save()
    assert read(content).text.split() == (first + second).split()


def test_exhibits_in_the_same_file_as_an_unstamped_petition_are_left_out(read):
    assert read(documents.pdf("\f".join([LONG, *EXHIBITS]))).text == LONG


@pytest.mark.parametrize("stamps", [{}, stamps_of("esaj", 0), stamps_of("pje", 0)])
@pytest.mark.parametrize(
    "sequel",
    [
        "Exemplo, 3 de fevereiro de 2025.\nBRUNO MODELO\nOAB/XX 99",
        "ROL DE TESTEMUNHAS\n1. Carla Modelo\n2. Davi Exemplo",
        "DOCUMENTOS ANEXOS\nPROCURAÇÃO\nCOMPROVANTE DE RESIDÊNCIA",
        f"RAZÕES DO RECURSO\n{samples.OPENING}",
    ],
)
def test_what_belongs_after_the_closing_is_kept(read, sequel, stamps):
    assert read(documents.pdf(f"{SHORT}\f{sequel}", **stamps)).text == f"{SHORT}\n{sequel}"


def test_asking_for_a_ruling_at_the_foot_of_a_page_is_not_the_closing(read):
    request = "A tutela é urgente, e a autora requer o seu deferimento."
    text = f"{samples.ADDRESSEE}\n{request}\fCONTRATO DE COMPRA\n{LONG}"
    assert read(documents.pdf(text, **stamps_of("esaj", 0))).text.split() == text.split()
