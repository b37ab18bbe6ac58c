"""Builders of real files from a text, in which each line is a paragraph."""

# mypy: disable-error-code="import-untyped"

import io
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, Self

import pypdfium2
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

CASE_NUMBER = "0801234-13.2025.8.20.5001"
WIDTH, HEIGHT = A4
FONT, FONT_SIZE, LEADING, MARGIN = "Times-Roman", 12, 18, 72
LINES_PER_PAGE = 38


@cache
def _width(word: str) -> float:
    return float(stringWidth(word, FONT, FONT_SIZE))


def wrap(text: str) -> list[str]:
    """Break paragraphs into the lines of a page."""
    lines = []
    for paragraph in text.splitlines():
        line: list[str] = []
        room = WIDTH - 2 * MARGIN
        for word in paragraph.split():
            if line and _width(word) > room:
                lines.append(" ".join(line))
                line, room = [], WIDTH - 2 * MARGIN
            line.append(word)
            room -= _width(word) + _width(" ")
        lines.append(" ".join(line))
    return lines


def paginate(text: str) -> list[list[str]]:
    """Return the lines of each page. A form feed starts a new page."""
    pages = []
    for part in text.split("\f"):
        lines = wrap(part) or [""]
        pages += [lines[start : start + LINES_PER_PAGE] for start in range(0, len(lines), LINES_PER_PAGE)]
    return pages


class Sheets:
    """A PDF put together document by document. `{page}` in a header, footer or margin is the page number."""

    def __init__(self, **options: Any) -> None:
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, pagesize=A4, invariant=True, **options)

    def typed(self, text: str, **stamps: str) -> Self:
        for number, lines in enumerate(paginate(text), 1):
            block = self.canvas.beginText(MARGIN, HEIGHT - MARGIN - FONT_SIZE)
            block.setFont(FONT, FONT_SIZE, LEADING)
            block.textLines(lines)
            self.canvas.drawText(block)
            self.finish_page(number, **stamps)
        return self

    def scanned(self, images: Iterable[Image.Image], **stamps: str) -> Self:
        for number, image in enumerate(images, 1):
            size = A4 if image.height >= image.width else A4[::-1]
            self.canvas.setPageSize(size)
            self.canvas.drawImage(ImageReader(io.BytesIO(image_file([image], "JPEG"))), 0, 0, *size)
            self.finish_page(number, **stamps)
        return self

    def finish_page(self, number: int = 1, header: str = "", footer: str = "", margin: str = "") -> None:
        canvas = self.canvas
        canvas.setFont("Helvetica", 8)
        for top, stamp in ((HEIGHT - 24, header), (44, footer)):
            for row, line in enumerate(stamp.format(page=number).splitlines()):
                canvas.drawString(MARGIN, top - 10 * row, line)
        if margin:
            canvas.rotate(90)
            for row, line in enumerate(simpleSplit(margin.format(page=number), "Helvetica", 8, HEIGHT - 80)):
                canvas.drawString(40, 26 - WIDTH - 10 * row, line)
        canvas.showPage()

    def save(self) -> bytes:
        self.canvas.save()
        return self.file.getvalue()


def pdf(text: str, **stamps: str) -> bytes:
    """A text PDF, with an optional `header`, `footer` and rotated `margin` on each page."""
    return Sheets().typed(text, **stamps).save()


def pje_cover(
    number: str = CASE_NUMBER,
    subjects: Sequence[str] = ("Inclusão Indevida em Cadastro de Inadimplentes",),
    sealed: bool = False,
) -> str:
    return (
        "Tribunal de Justiça de Exemplo\nPJe - Processo Judicial Eletrônico\n03/02/2025\n"
        f"Número: {number}\nClasse: PROCEDIMENTO COMUM CÍVEL\nÓrgão julgador: 1ª Vara Cível de Exemplo\n"
        f"Última distribuição : 03/02/2025\nValor da causa: R$ 12.000,00\nAssuntos: {', '.join(subjects)}\n"
        f"Segredo de justiça? {'SIM' if sealed else 'NÃO'}\nJustiça gratuita? SIM\n"
        "Pedido de liminar ou antecipação de tutela? NÃO\n"
        "Partes Procurador/Terceiro vinculado\nJOANA MODELO (AUTOR) ANA EXEMPLO (ADVOGADO)\n"
        "LOJA FICTÍCIA LTDA (REU)\nDocumentos\nId. Data da Assinatura Documento Tipo\n"
        "12345678 03/02/2025 10:15 Petição Inicial Petição Inicial"
    )


def pje_footer(document: int = 12345678) -> str:
    return (
        "Assinado eletronicamente por: ANA EXEMPLO - 03/02/2025 10:15:00     "
        f"Num. {document} - Pág. {{page}}\n"
        "https://pje.exemplo.jus.br/pje/Processo/ConsultaDocumento/listView.seam?x=25020310150000000000012345678\n"
        "Número do documento: 25020310150000000000012345678"
    )


def pje_pdf(text: str, **cover: Any) -> bytes:
    """A PJe download: a cover with the given `number`, `subjects` and `sealed`, then the stamped petition."""
    return Sheets().typed(pje_cover(**cover)).typed(text, footer=pje_footer()).save()


def page_images(content: bytes, dpi: int = 200, angle: float = 0) -> list[Image.Image]:
    """The pages of a PDF as a scanner would see them, turned anticlockwise by `angle` degrees."""
    document = pypdfium2.PdfDocument(content)
    images = [page.render(scale=dpi / 72, grayscale=True).to_pil().copy() for page in document]
    document.close()
    return [image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255) for image in images]


def scan(text: str, dpi: int = 200, angle: float = 0, **stamps: str) -> bytes:
    """A PDF of page images with no text layer, other than the given stamps."""
    return Sheets().scanned(page_images(pdf(text), dpi, angle), **stamps).save()


def image_file(images: Sequence[Image.Image], kind: str, **options: Any) -> bytes:
    """A "JPEG" or "PNG" of one image, or a "TIFF" of several."""
    file = io.BytesIO()
    more = {"save_all": True, "append_images": images[1:]} if images[1:] else {}
    images[0].save(file, kind, **more, **options)
    return file.getvalue()


def docx(text: str) -> bytes:
    import docx as python_docx

    document, file = python_docx.Document(), io.BytesIO()
    for paragraph in text.splitlines():
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()
