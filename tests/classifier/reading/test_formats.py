import io
import random
import shutil
import zipfile

import pytest

from classifier.reading import limits, tools
from classifier.reading.document import Document, Format
from classifier.reading.reasons import Reason
from tests import documents
from tests.classifier.reading.samples import DOC, SHORT

LINES = SHORT.split("\n")


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return file.getvalue()


def word(body, **parts):
    """A DOCX with the given body, and further parts named for their kind."""
    namespaces = 'xmlns:w="urn:w" xmlns:mc="urn:mc" xmlns:r="urn:r"'
    links = "".join(f'<Relationship Id="{kind}" Type="x/{kind}" Target="{kind}.xml"/>' for kind in parts)
    return zipped(
        {
            "word/document.xml": f"<w:document {namespaces}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{kind}.xml": f"<w:part {namespaces}>{part}</w:part>" for kind, part in parts.items()},
        }
    )


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text):
    return f"<w:p>{run(text)}</w:p>"


def odt(body, manifest=""):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
            "content.xml": f'<o:content xmlns:o="urn:o" xmlns:t="urn:t"><o:text>{body}</o:text></o:content>',
        }
    )


def rtf(text):
    body = "".join(each if each.isascii() else f"\\'{each.encode('cp1252').hex()}" for each in text)
    picture = "{\\pict\\pngblip " + ("0a" * 64 + "\n") * 50 + "}"
    return (
        "{\\rtf1\\ansi\\ansicpg1252{\\fonttbl{\\f0 Arial;}}" + picture + body.replace("\n", "\\par ") + "}"
    ).encode()


HTML = "<html><head><title>x</title><style>p{}</style></head><body><p>" + "</p>\n<p>".join(LINES)
FILES = {
    "docx": (Format.DOCX, documents.docx(SHORT)),
    "odt": (Format.ODT, odt("".join(f"<t:p>{line}</t:p>" for line in LINES))),
    "rtf": (Format.RTF, rtf(SHORT)),
    "html": (Format.HTML, HTML.encode()),
    "html in latin-1": (Format.HTML, HTML.encode("latin-1")),
    "html with entities": (Format.HTML, HTML.encode("ascii", "xmlcharrefreplace")),
    "html that lies about its charset": (Format.HTML, f'<meta charset="iso-8859-1">{HTML}'.encode()),
    **{
        encoding: (Format.TEXT, SHORT.replace("\n", "\r\n").encode(encoding))
        for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be")
    },
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_text(read, name):
    file_format, content = FILES[name]
    assert read(content) == Document(SHORT, file_format)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "text", ["ação", "Réu: João", "Vara ____ nº ...., “é” – § 1º, R$ ....", "<Autor> pede pensão"]
)
def test_short_or_form_like_text_is_decoded(read, text, encoding):
    assert read(text.encode(encoding)).text == text


def test_html_shows_what_a_browser_would(read):
    markup = (
        "<div>in<b>deni</b>zação\n por&nbsp;dano<br>moral<!-- nota --><script>x()</script>"
        '<span style="display: none">oculto</span><table><tr><td><p>Luz</p></td><td>R$ 5</td></tr></table>'
        f"<pre>um\ndois</pre>{'<font>' * 3000}fim"
    )
    assert read(markup.encode()).text == "indenização por dano\nmoral\nLuz\nR$ 5\num\ndois\nfim"


def test_a_docx_gives_its_current_text_once(read):
    box = f"<w:txbxContent>{paragraph('Caixa')}</w:txbxContent>"
    body = (
        f"<w:p>{run('Pede')}<w:del>{run(' nada')}</w:del><w:ins>{run(' tudo')}</w:ins>"
        f"{run('!', '<w:vanish/>')}"
        f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
        f"<w:r><w:instrText>PAGE</w:instrText><w:tab/></w:r>{run('já')}</w:p><w:ins>{paragraph('Novo')}</w:ins>"
        f"<w:tbl><w:tr><w:tc>{paragraph('Luz')}</w:tc><w:tc>{paragraph('R$ 5')}</w:tc></w:tr></w:tbl>"
    )
    content = word(body, header=paragraph("Timbre"), footnotes=paragraph("Nota"))
    assert read(content).text == "Pede tudo já\nCaixa\nNovo\nLuz | R$ 5\nNota"


def test_an_odt_gives_its_current_text_with_notes_apart(read):
    body = (
        "<t:tracked-changes><t:p>Apagado</t:p></t:tracked-changes><t:h>Título</t:h>"
        "<t:p>Pede<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>Nota</t:p></t:note-body></t:note>"
        "<t:s/><t:span>tu</t:span>do<o:annotation><t:p>Comentário</t:p></o:annotation>.</t:p>"
    )
    assert read(odt(body)).text == "Título\nPede tudo.\nNota"


@pytest.mark.skipif(not shutil.which("antiword"), reason="antiword is not installed")
def test_a_legacy_doc_is_read(read):
    assert read(DOC) == Document(SHORT, Format.DOC)


def test_a_legacy_doc_waits_for_a_converter(refusal, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert Reason.DOC_CONVERTER_NOT_INSTALLED in tools.missing_tools()
    assert refusal(DOC) == Reason.DOC_CONVERTER_NOT_INSTALLED


def _with_password_flag(doc):
    flags = doc.index(b"\xec\xa5") + 11
    return doc[:flags] + bytes([doc[flags] | 1]) + doc[flags + 1 :]


def _with_stream_named(name):
    def entry(text):
        return f"{text}\0".encode("utf-16-le").ljust(64, b"\0") + bytes([2 * len(text) + 2])

    return DOC.replace(entry("WordDocument"), entry(name))


FAULTS = {
    "blank docx": (documents.docx(" "), Reason.BLANK),
    "blank text": (b"\xef\xbb\xbf \r\n", Reason.BLANK),
    "cut docx": (FILES["docx"][1][:9000], Reason.TRUNCATED),
    "cut rtf": (rtf(SHORT)[:-80], Reason.TRUNCATED),
    "cut doc": (DOC[: len(DOC) // 2], Reason.TRUNCATED),
    "broken docx": (word("<w:p>"), Reason.DAMAGED),
    "locked odt": (odt("", manifest="<encryption-data/>"), Reason.PASSWORD_PROTECTED),
    "locked doc": (_with_password_flag(DOC), Reason.PASSWORD_PROTECTED),
    "locked docx": (_with_stream_named("EncryptedPackage"), Reason.PASSWORD_PROTECTED),
    "xls": (_with_stream_named("Workbook"), Reason.UNSUPPORTED),
    "zip": (zipped({"a.txt": "texto"}), Reason.UNSUPPORTED),
    "noise": (random.Random(0).randbytes(5000), Reason.UNSUPPORTED),
    "word's lock file": (b"\x03Ana" + b"\0" * 50 + b"\x03\0A\0n\0a\0" + b"\0" * 100, Reason.UNSUPPORTED),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_file_is_refused_with_its_cause(refusal, name):
    content, reason = FAULTS[name]
    assert refusal(content) == reason


def test_a_docx_that_expands_past_the_limit_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", 10_000)
    assert refusal(word(paragraph("a" * 20_000))) == Reason.EXPANDS_TOO_MUCH
