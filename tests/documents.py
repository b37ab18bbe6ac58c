"""Builders of real files from a text, in which each line is a paragraph."""

import io
from functools import cache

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
def _width(word):
    return stringWidth(word, FONT, FONT_SIZE)


def wrap(text):
    """Break paragraphs into the lines of a page."""
    lines = []
    for paragraph in text.splitlines():
        line, room = [], WIDTH - 2 * MARGIN
        for word in paragraph.split():
            if line and _width(word) > room:
                lines.append(" ".join(line))
                line, room = [], WIDTH - 2 * MARGIN
            line.append(word)
            room -= _width(word) + _width(" ")
        lines.append(" ".join(line))
    return lines


def paginate(text):
    """Return the lines of each page. A form feed starts a new page."""
    pages = []
    for part in text.split("\f"):
        lines = wrap(part) or [""]
        pages += [lines[start : start + LINES_PER_PAGE] for start in range(0, len(lines), LINES_PER_PAGE)]
    return pages


class Sheets:
    """A PDF put together document by document. `{page}` in a header, footer or margin is the page number."""

    def __init__(self, **options):
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, pagesize=A4, invariant=True, **options)

    def typed(self, text, **stamps):
        for number, lines in enumerate(paginate(text), 1):
            block = self.canvas.beginText(MARGIN, HEIGHT - MARGIN - FONT_SIZE)
            block.setFont(FONT, FONT_SIZE, LEADING)
            block.textLines(lines)
            self.canvas.drawText(block)
            self.finish_page(number, **stamps)
        return self

    def scanned(self, images, **stamps):
        for number, image in enumerate(images, 1):
            size = A4 if image.height >= image.width else A4[::-1]
            self.canvas.setPageSize(size)
            self.canvas.drawImage(ImageReader(io.BytesIO(image_file([image], "JPEG"))), 0, 0, *size)
            self.finish_page(number, **stamps)
        return self

    def finish_page(self, number=1, header="", footer="", margin=""):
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

    def save(self):
        self.canvas.save()
        return self.file.getvalue()


def pdf(text, **stamps):
    """A text PDF, with an optional `header`, `footer` and rotated `margin` on each page."""
    return Sheets().typed(text, **stamps).save()


def pje_cover(number=CASE_NUMBER, subjects=("Inclusão Indevida em Cadastro de Inadimplentes",), sealed=False):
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


def pje_footer(document=12345678):
    return (
        "Assinado eletronicamente por: ANA EXEMPLO - 03/02/2025 10:15:00     "
        f"Num. {document} - Pág. {{page}}\n"
        "https://pje.exemplo.jus.br/pje/Processo/ConsultaDocumento/listView.seam?x=25020310150000000000012345678\n"
        "Número do documento: 25020310150000000000012345678"
    )


def pje_pdf(text, **cover):
    """A PJe download: a cover with the given `number`, `subjects` and `sealed`, then the stamped petition."""
    return Sheets().typed(pje_cover(**cover)).typed(text, footer=pje_footer()).save()


def page_images(content, dpi=200, angle=0):
    """The pages of a PDF as a scanner would see them, turned anticlockwise by `angle` degrees."""
    document = pypdfium2.PdfDocument(content)
    images = [page.render(scale=dpi / 72, grayscale=True).to_pil().copy() for page in document]
    document.close()
    return [image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255) for image in images]


def scan(text, dpi=200, angle=0, **stamps):
    """A PDF of page images with no text layer, other than the given stamps."""
    return Sheets().scanned(page_images(pdf(text), dpi, angle), **stamps).save()


def image_file(images, kind, **options):
    """A "JPEG" or "PNG" of one image, or a "TIFF" of several."""
    file = io.BytesIO()
    more = {"save_all": True, "append_images": images[1:]} if images[1:] else {}
    images[0].save(file, kind, **more, **options)
    return file.getvalue()


def docx(text):
    import docx as python_docx

    document, file = python_docx.Document(), io.BytesIO()
    for paragraph in text.splitlines():
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()
