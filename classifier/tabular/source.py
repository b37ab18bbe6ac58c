"""Open a file by its content, gzipped or not, within the limits."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import IO, cast

import charset_normalizer

from classifier.tabular import limits
from classifier.tabular.problems import Problem, TableError

_ENCODINGS = {"utf_8": "utf_8_sig", "utf_16": "utf_16", "cp1252": "cp1252"}
_SAMPLED_BYTES = 2**25
_OLE = b"\xd0\xcf\x11\xe0"
_BINARY = re.compile(r"%PDF-|\{\\rtf|[^\r\n\x00-\x08]*[\x00-\x08]")
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')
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
        except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, NotImplementedError) as error:
            raise TableError(Problem.DAMAGED, value=error) from error
        except UnicodeError as error:
            raise TableError(Problem.BAD_ENCODING) from error


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """The file's text. A byte of another encoding becomes a lone surrogate, and spoils one row only."""
    with open_bytes(path) as stream:
        encoding = _encoding(_first_accented_line(stream))
        stream.seek(0)
        with io.TextIOWrapper(stream, encoding, "surrogateescape", newline="") as text:
            yield text


def _first_accented_line(stream: IO[bytes]) -> bytes:
    # A fault past the start is left to the reader, which first yields the rows before it.
    with suppress(EOFError, gzip.BadGzipFile, zlib.error):
        while stream.tell() < _SAMPLED_BYTES and (
            lines := stream.read(2**16) + stream.readline(limits.MAX_WHOLE_BYTES)
        ):
            if not lines.isascii():
                line = next(line for line in lines.splitlines(keepends=True) if not line.isascii())
                # A line of UTF-16 is cut in the middle of its ending.
                return line + bytes(len(line) % 2)
    return b""


def _encoding(sample: bytes) -> str:
    fits = charset_normalizer.from_bytes(sample, cp_isolation=list(_ENCODINGS), threshold=100)
    names = {name for fit in fits for name in fit.could_be_from_charset}
    return next((codec for name, codec in _ENCODINGS.items() if name in names), "cp1252")


def read_head(path: Path) -> str:
    """Enough of the start to tell the format, the separator and the header."""
    lines: list[str] = []
    size = 0
    try:
        for line in read_lines(path):
            lines.append(line)
            if (size := size + len(line)) > _HEAD_CHARACTERS:
                break
    except TableError:
        if not lines:
            raise
    return "".join(lines)


def read_whole(path: Path) -> str:
    with open_text(path) as text:
        whole = text.read(limits.MAX_WHOLE_BYTES + 1)
    if len(whole) > limits.MAX_WHOLE_BYTES:
        raise TableError(Problem.TOO_LARGE, value=limits.MAX_WHOLE_BYTES)
    return whole


def read_lines(path: Path) -> Iterator[str]:
    """Each line with its ending."""
    expanded = blank = 0
    with open_text(path) as text:
        most = limits.most_expanded(path.stat().st_size)
        for number, line in enumerate(iter(partial(text.readline, limits.MAX_ROW_CHARACTERS + 1), ""), 1):
            if len(line) > limits.MAX_ROW_CHARACTERS:
                raise TableError(Problem.ROW_TOO_LONG, number, value=limits.MAX_ROW_CHARACTERS)
            if (expanded := expanded + len(line)) > most:
                raise TableError(Problem.TOO_LARGE, number, value=most)
            if (blank := blank + 1 if line.isspace() else 0) > limits.MAX_ROWS:
                raise TableError(Problem.TOO_MANY_ROWS, number, value=limits.MAX_ROWS)
            yield line


def format_of(path: Path) -> Format:
    """Which reader suits the file. Any other plain text is given to the CSV reader."""
    with open_bytes(path) as stream:
        start = stream.read(2**10)
        if start.startswith(b"PK\x03\x04"):
            return _zipped_format(stream, start)
    if start.startswith(_OLE):
        raise TableError(Problem.UNSUPPORTED_SPREADSHEET)
    if start.startswith((b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")):
        raise TableError(Problem.NOT_A_TABLE)
    if _JSON_WHOLE.match(start.replace(b"\0", b"").decode("ascii", "ignore").lstrip()):
        # Before any line is read, as a whole array is often one line.
        return Format.JSON
    head = read_head(path).lstrip()
    if not head:
        raise TableError(Problem.EMPTY)
    # The first lines of JSON Lines may be the bad ones.
    objects = [bool(_JSON_OBJECT.match(line)) for line in re.findall(r"[^\r\n]+", head)[:50]]
    if any(objects[:3]) or 2 * sum(objects) >= len(objects):
        return Format.JSON_LINES
    if _BINARY.match(head):
        raise TableError(Problem.NOT_A_TABLE)
    return Format.HTML if re.match(r"<[a-zA-Z!?]", head) else Format.CSV


def _zipped_format(stream: IO[bytes], start: bytes) -> Format:
    if b"opendocument.spreadsheet" in start[:100]:
        raise TableError(Problem.UNSUPPORTED_SPREADSHEET)
    with zipfile.ZipFile(stream) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise TableError(Problem.NOT_A_TABLE)
    return Format.XLSX
