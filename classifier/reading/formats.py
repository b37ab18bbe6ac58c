"""Tell a file's format from its first bytes."""

import re

from classifier.reading.document import Format

HEAD_BYTES = 2048
_SIGNATURES = {
    Format.DOCX: re.compile(rb"PK[\x03\x05]"),
    Format.DOC: re.compile(rb"\xd0\xcf\x11\xe0"),
    Format.JPEG: re.compile(rb"\xff\xd8\xff"),
    Format.PNG: re.compile(rb"\x89PNG"),
    Format.TIFF: re.compile(rb"II[*+]\x00|MM\x00[*+]"),
    Format.RTF: re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
    # A signature's envelope, or a web server's stray output, may come before a PDF's header.
    Format.PDF: re.compile(rb"%PDF|.{1,1024}?%PDF-\d\.\d *[\r\n%]", re.DOTALL),
}
_HTML = re.compile(
    r"[\s\ufeff]{0,500}(?:<\?xml[^>]{0,200}>\s{0,500})?"
    r"<(?:!doctype html|!--|(?:html|head|meta|title|style|link|body"
    r"|div|p|span|table|h[1-6]|br|hr|img|b|strong"
    r"|font|center|section|article|header|main|figure|[ou]l)[\s/>])",
    re.IGNORECASE,
)


def sniff(head: bytes) -> Format:
    """Return the likely format. DOCX stands for any ZIP, DOC for any OLE file and TEXT for all the rest."""
    return next((each for each, signature in _SIGNATURES.items() if signature.match(head)), Format.TEXT)


def is_html(text: str) -> bool:
    return bool(_HTML.match(text))
