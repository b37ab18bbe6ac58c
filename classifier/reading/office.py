"""Read DOCX and ODT, which are both XML in a ZIP."""

import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from lxml import etree

from classifier.reading import limits
from classifier.reading.document import Document, Format
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.text import read_extracted

_ENCRYPTED = 0x1
_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
_SCAN_BYTES = 8_000
_CAPTIONS = 200
"""Characters. A document with less, and large pictures, is a scan that someone pasted in."""


@dataclass(frozen=True)
class _Dialect:
    """What the elements of a format mean, by local name."""

    skipped: frozenset[str]
    marks: dict[str, str]
    """Empty elements that stand for a character."""
    nested: frozenset[str]
    """Text boxes and notes, which sit inside a paragraph but are not part of its sentence."""
    text_in: frozenset[str] | None
    """The only elements whose text counts, or None for whatever is inside a paragraph."""


# Word stores each text box twice, in Choice and in Fallback.
_WORD = _Dialect(
    skipped=frozenset({"Fallback", "del", "moveFrom", "pPr", "rPr"}),
    marks={"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"},
    nested=frozenset({"txbxContent"}),
    text_in=frozenset({"t"}),
)
_OPEN_DOCUMENT = _Dialect(
    skipped=frozenset({"tracked-changes", "annotation", "note-citation", "binary-data", "title", "desc"}),
    marks={"tab": " ", "s": " ", "line-break": "\n"},
    nested=frozenset({"text-box", "note-body", "custom-shape"}),
    text_in=None,
)


def read_package(path: Path, before_ocr: Callable[[], None]) -> Document:
    try:
        package = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:  # A ZIP's directory is at its end.
        raise Unreadable(Reason.TRUNCATED, str(error)) from error
    try:
        with package:
            return _read(package, before_ocr)
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, KeyError) as error:
        raise Unreadable(Reason.DAMAGED, type(error).__name__) from error


def _read(package: zipfile.ZipFile, before_ocr: Callable[[], None]) -> Document:
    names = set(package.namelist())
    if any(entry.flag_bits & _ENCRYPTED for entry in package.infolist()):
        raise Unreadable(Reason.PASSWORD_PROTECTED)
    if "mimetype" in names and b"opendocument.text" in _content(package, "mimetype"):
        file_format, (text, pictures) = Format.ODT, _open_document(package)
    else:
        file_format, (text, pictures) = Format.DOCX, _word(package)
    scans = [
        name
        for name in dict.fromkeys(pictures)
        if name in names
        and name.lower().endswith(_PICTURES)
        and package.getinfo(name).file_size > _SCAN_BYTES
    ]
    if scans and len("".join(text.split(maxsplit=_CAPTIONS))) < _CAPTIONS:
        from classifier.reading.images import read_images

        try:
            scanned = read_images([_opener(package, name) for name in scans], file_format, before_ocr)
            if len(scanned.text) > 2 * _CAPTIONS or not text.strip():
                return scanned
        except Unreadable:
            if not text.strip():
                raise
    return read_extracted(text, file_format)


def _opener(package: zipfile.ZipFile, name: str) -> Callable[[str], IO[bytes]]:
    return lambda _mode: package.open(name)


def _word(package: zipfile.ZipFile) -> tuple[str, list[str]]:
    main = next((name for kind, name in _links(package, "").values() if kind == "officeDocument"), "")
    if not main.startswith("word/"):
        raise Unreadable(Reason.UNSUPPORTED, "a ZIP that is not a text document")
    links, body = _links(package, main), _xml(package, main)

    def linked(*tags: str) -> Iterator[str]:
        values = (value for element in body.iter(*tags) for value in element.attrib.values())
        return (links[value][1] for value in map(str, values) if value in links)

    texts = [_text(body, _WORD)]
    # Report generators leave the body as a piece of HTML for Word to convert.
    for name in linked("{*}altChunk"):
        if name.endswith((".htm", ".html", ".xhtml")):
            from classifier.reading.html import html_text

            texts.append(html_text(_content(package, name).decode(errors="replace")))
    notes = (name for kind, name in links.values() if kind in ("footnotes", "endnotes"))
    texts += [_text(_xml(package, name), _WORD) for name in notes]
    return "\n".join(texts), list(linked("{*}blip", "{*}imagedata"))


def _open_document(package: zipfile.ZipFile) -> tuple[str, list[str]]:
    manifest = "META-INF/manifest.xml"
    if manifest in package.namelist() and b"encryption-data" in _content(package, manifest):
        raise Unreadable(Reason.PASSWORD_PROTECTED)
    content = _xml(package, "content.xml")
    pictures = [image.get("{http://www.w3.org/1999/xlink}href", "") for image in content.iter("{*}image")]
    return _text(content, _OPEN_DOCUMENT), pictures


def _links(package: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """Return the kind and the name of each part that another refers to, by the reference's id."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in package.namelist():
        return (
            {"": ("officeDocument", "word/document.xml")} if "word/document.xml" in package.namelist() else {}
        )
    return {
        link.get("Id", ""): (
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in _xml(package, listing)
    }


def _content(package: zipfile.ZipFile, name: str) -> bytes:
    size = package.getinfo(name).file_size
    if size > limits.MAX_EXPANDED_BYTES:
        raise Unreadable(Reason.EXPANDS_TOO_MUCH, f"{size} bytes")
    with package.open(name) as part:
        return part.read(size)


def _xml(package: zipfile.ZipFile, name: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    return etree.fromstring(_content(package, name), parser)


def _text(root: etree._Element, dialect: _Dialect) -> str:
    lines: list[str] = []

    def visit(element: etree._Element, line: list[str] | None, later: list[etree._Element]) -> None:
        name = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "Fallback"
        if name in dialect.skipped or (name == "r" and _is_hidden(element)):
            return
        if name in dialect.nested and line is not None:
            later.append(element)
            return
        if opens := name in ("p", "h") and line is None:
            line, later = [], []
        if line is not None and name in dialect.marks:
            line.append("\f" if "page" in element.attrib.values() else dialect.marks[name])
        if line is not None and (dialect.text_in is None or name in dialect.text_in):
            line.append(element.text or "")
        first = len(lines)
        for child in element:
            visit(child, line, later)
            if line is not None and dialect.text_in is None:
                line.append(child.tail or "")
        if opens and line is not None:
            lines.append("".join(line))
            for box in later:
                visit(box, None, [])
        elif name in ("tr", "table-row") and len(lines) - first <= len(element):
            lines[first:] = [" | ".join(filter(None, lines[first:]))]  # A row of one-line cells.

    visit(root, None, [])
    return "\n".join(lines)


def _is_hidden(run: etree._Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and not {"0", "false", "off"} & set(vanish.attrib.values())
