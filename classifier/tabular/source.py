"""Open a file by its content, gzipped or not, within the limits."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, cast

import charset_normalizer

from classifier.tabular import limits
from classifier.tabular.problems import Problem, TableError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OLE = b"\xd0\xcf\x11\xe0"
_BINARY = re.compile(r"%PDF-|\{\\rtf|[^\x00-\x08]{0,200}[\x00-\x08]")
_JSON_OBJECT = re.compile(r'^[ \t]*\{[ \t]*"[^"\n]*"[ \t]*:', re.MULTILINE)
_JSON_WHOLE = re.compile(r'\[\s*(?:\{\s*"|\]\s*\Z)|\{[ \t]*[\r\n]\s*"')
_HEAD_CHARACTERS = 2**18


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON_LINES = "jsonl"
    JSON = "json"
    """An array of objects, or indented objects one after another."""
    HTML = "html"


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content. Failing to open or expand it, then or later, raises TableError."""
    try:
        raw = path.open("rb")
    except OSError as error:
        raise TableError(Problem.INACCESSIBLE, value=error.strerror) from error
    with raw:
        try:
            yield cast("IO[bytes]", gzip.GzipFile(fileobj=raw)) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
            raise TableError(Problem.DAMAGED, value=error) from error
        except UnicodeError as error:
            raise TableError(Problem.BAD_ENCODING) from error


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """The file's text. A byte of another encoding becomes a lone surrogate, and spoils one row only."""
    with open_bytes(path) as stream:
        lines = islice(iter(partial(stream.readline, limits.MAX_ROW_CHARACTERS), b""), 200_000)
        sample = next((line for line in lines if not line.isascii() or stream.tell() > 2**28), b"")
        # A line of UTF-16 is cut in the middle of its newline.
        sample += bytes(len(sample) % 2)
        fits = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100)
        names = {name for fit in fits for name in fit.could_be_from_charset}
        encoding = next((name for name in _ENCODINGS if name in names), "cp1252")
        stream.seek(0)
        yield io.TextIOWrapper(stream, encoding.replace("utf_8", "utf_8_sig"), "surrogateescape", newline="")


def read_head(path: Path) -> str:
    with open_text(path) as text:
        return text.read(_HEAD_CHARACTERS)


def read_whole(path: Path) -> str:
    with open_text(path) as text:
        whole = text.read(limits.MAX_WHOLE_BYTES + 1)
    if len(whole) > limits.MAX_WHOLE_BYTES:
        raise TableError(Problem.TOO_LARGE, value=limits.MAX_WHOLE_BYTES)
    return whole


def read_lines(path: Path) -> Iterator[str]:
    """Each line with its ending."""
    expanded = 0
    with open_text(path) as text:
        for number, line in enumerate(iter(partial(text.readline, limits.MAX_ROW_CHARACTERS + 1), ""), 1):
            if len(line) > limits.MAX_ROW_CHARACTERS:
                raise TableError(Problem.ROW_TOO_LONG, number, value=limits.MAX_ROW_CHARACTERS)
            if (expanded := expanded + len(line)) > limits.MAX_EXPANDED_BYTES:
                raise TableError(Problem.TOO_LARGE, number, value=limits.MAX_EXPANDED_BYTES)
            # Blank lines count, with room for long texts, or a file of nothing else would never end.
            if number > 200 * limits.MAX_ROWS:
                raise TableError(Problem.TOO_MANY_ROWS, number, value=limits.MAX_ROWS)
            yield line


def format_of(path: Path) -> Format:
    """Which reader suits the file. Any other plain text is given to the CSV reader."""
    with open_bytes(path) as stream:
        start = stream.read(2**13)
        if start.startswith(b"PK\x03\x04"):
            return _zipped_format(stream, start)
    if start.startswith(_OLE):
        raise TableError(Problem.UNSUPPORTED_SPREADSHEET)
    if start.startswith((b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")):
        raise TableError(Problem.NOT_A_TABLE)
    head = read_head(path).lstrip()
    if not head:
        raise TableError(Problem.EMPTY)
    if _BINARY.match(head):
        raise TableError(Problem.NOT_A_TABLE)
    if _JSON_WHOLE.match(head):
        return Format.JSON
    # The first lines of JSON Lines may be the bad ones.
    if _JSON_OBJECT.search("\n".join([line for line in re.split("[\r\n]", head, maxsplit=50) if line][:3])):
        return Format.JSON_LINES
    return Format.HTML if re.match(r"<[a-zA-Z!?]", head) else Format.CSV


def _zipped_format(stream: IO[bytes], start: bytes) -> Format:
    if b"opendocument.spreadsheet" in start[:100]:
        raise TableError(Problem.UNSUPPORTED_SPREADSHEET)
    with zipfile.ZipFile(stream) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise TableError(Problem.NOT_A_TABLE)
    return Format.XLSX
