"""The documents in a ZIP or a folder tree. Their names are for display and look-up, and never paths."""

import os
import re
import shutil
import stat
import struct
import tempfile
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO

from classifier.legal.folding import fold
from classifier.reading.limits import MAX_FILE_BYTES

MAX_ENTRIES = 200_000
MAX_EXPANDED_BYTES = 200 * 2**30
MAX_RATIO = 200
"""How many times its own size a ZIP may expand to, once that is more than `MAX_FILE_BYTES`."""

_CLUTTER = re.compile(
    r"~\$.*|~.*\.tmp|\._.*|\.~lock\..*|\.ds_store|\.git|\.trash.*|__macosx|thumbs\.db|desktop\.ini|\$recycle\.bin",
    re.IGNORECASE,
)
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_OFFICE_PARTS = frozenset({"[Content_Types].xml", "mimetype", "word/document.xml", "xl/workbook.xml"})
_OFFICE_START = re.compile(
    rb"\[Content_Types\]\.xml|mimetypeapplication/|_rels/|docProps/|word/document|xl/work"
)
_CORRUPT = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, struct.error, NotImplementedError)
_DEEPEST = 20
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800


class Problem(StrEnum):
    INACCESSIBLE = "inaccessible"
    NOT_AN_ARCHIVE = "not_an_archive"
    DAMAGED = "damaged"
    TOO_MANY_ENTRIES = "too_many_entries"
    EXPANDS_TOO_MUCH = "expands_too_much"
    TOO_LARGE = "too_large"
    PASSWORD_PROTECTED = "password_protected"
    UNSUPPORTED_COMPRESSION = "unsupported_compression"
    NESTED_ARCHIVE = "nested_archive"
    FILE_NOT_FOUND = "file_not_found"
    AMBIGUOUS_FILE_NAME = "ambiguous_file_name"


class ArchiveError(Exception):
    """`name` is the entry at fault, if it is one entry. `matches` are what an ambiguous name fits."""

    def __init__(self, problem: Problem, name: str = "", matches: tuple[str, ...] = ()) -> None:
        super().__init__(problem, name, matches)
        self.problem = problem
        self.name = name
        self.matches = matches

    def __str__(self) -> str:
        return f"{self.problem}: {self.name}" if self.name else str(self.problem)


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    """With its folders, separated by slashes."""
    size: int
    _opener: Callable[[], AbstractContextManager[IO[bytes]]]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The document's bytes. A fault raises ArchiveError before any is read, for this entry alone."""
        if self.size > MAX_FILE_BYTES:
            raise ArchiveError(Problem.TOO_LARGE, self.name)
        with self._opener() as stream:
            if _holds_documents(stream):
                raise ArchiveError(Problem.NESTED_ARCHIVE, self.name)
            stream.seek(0)
            yield stream

    def save(self, path: Path) -> None:
        """Copy the document to a path of the caller's own, and leave nothing there on failure."""
        try:
            with self.open() as stream, path.open("wb") as file:
                shutil.copyfileobj(stream, file)
        except ArchiveError:
            path.unlink(missing_ok=True)
            raise


class Archive:
    """Documents in the order of their names."""

    def __init__(self, entries: list[Entry]) -> None:
        self._entries = sorted(entries, key=lambda entry: entry.name)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def find(self, name: str) -> Entry:
        """The document that a person means by `name`, whatever its case, accents and slashes.

        The extension may be left out, and either side may have more folders at its start.
        """
        steps = _steps(name.strip().strip('"'))
        for start in range(len(steps)):
            typed = "/".join(steps[start:])
            # Folders of the typed name are dropped only if the entry has no others in their place.
            for whole in (True,) if start else (True, False):
                if fits := self._by_ending.get((fold(typed), whole)):
                    return _only(fits, typed, name)
        raise ArchiveError(Problem.FILE_NOT_FOUND, name)

    @cached_property
    def _by_ending(self) -> dict[tuple[str, bool], list[Entry]]:
        """By each ending of a name, and whether that ending is all of it."""
        entries = defaultdict(list)
        for entry in self._entries:
            folded = fold(entry.name)
            for name in {folded, re.sub(r"\.[a-z]\w{1,4}\Z", "", folded)}:
                steps = name.split("/")
                for start in range(len(steps))[-_DEEPEST:]:
                    entries["/".join(steps[start:]), start == 0].append(entry)
        return dict(entries)


def _only(fits: list[Entry], typed: str, name: str) -> Entry:
    """Of a few names that differ in case or accents alone, the one spelled exactly so."""
    if len(fits) < 10 and len({fold(fit.name) for fit in fits}) == 1:
        fits = [fit for fit in fits if f"/{fit.name}".endswith(f"/{typed}")] or fits
    if len(fits) > 1:
        raise ArchiveError(Problem.AMBIGUOUS_FILE_NAME, name, tuple(fit.name for fit in fits[:10]))
    return fits[0]


def is_archive(path: Path) -> bool:
    """Whether this is a folder or a ZIP of documents, rather than one document such as a DOCX."""
    try:
        if path.is_dir():
            return True
        with path.open("rb") as stream:
            return _holds_documents(stream)
    except OSError:
        return False


def _holds_documents(stream: IO[bytes]) -> bool:
    start = stream.read(200)
    if not start.startswith(_ZIP_STARTS) or _OFFICE_START.match(start, 30):
        return False
    try:
        if _stated_entries(stream) > MAX_ENTRIES:
            return True
        with zipfile.ZipFile(stream) as archive:
            return _OFFICE_PARTS.isdisjoint(archive.namelist())
    except _CORRUPT:
        return True


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """List a ZIP or a folder without extracting it. Raise ArchiveError if it is past the limits."""
    with ExitStack() as stack:
        try:
            if path.is_dir():
                entries = list(islice(_folder_entries(path), MAX_ENTRIES + 1))
            else:
                entries = _zip_entries(stack.enter_context(path.open("rb")))
        except _CORRUPT as error:
            raise ArchiveError(Problem.DAMAGED) from error
        except OSError as error:
            raise ArchiveError(Problem.INACCESSIBLE) from error
        if len(entries) > MAX_ENTRIES:
            raise ArchiveError(Problem.TOO_MANY_ENTRIES)
        yield Archive(entries)


def is_clutter(name: str) -> bool:
    """Whether this is a lock file or one that an operating system leaves in folders."""
    return any(map(_CLUTTER.fullmatch, _steps(name)))


def _steps(name: str) -> list[str]:
    printable = "".join(filter(str.isprintable, unicodedata.normalize("NFC", name).replace("\xa0", " ")))
    return [step for part in re.split(r"[/\\]", printable) if (step := part.strip()) not in ("", ".", "..")]


def _folder_entries(root: Path) -> Iterator[Entry]:
    def entry(path: Path) -> Entry:
        name = "/".join(_steps(_decoded(os.fsencode(path.relative_to(root)))))
        # Links lead out of the folder, and pipes never end: they are listed, and fail when opened.
        status = path.lstat()
        return Entry(name, status.st_size, partial(_open_file, path, name, stat.S_ISREG(status.st_mode)))

    locked: list[OSError] = []
    for folder, folders, files in os.walk(root, onerror=locked.append):
        folders[:] = [name for name in folders if not is_clutter(name)]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        yield from (entry(Path(folder, name)) for name in files + links if not is_clutter(name))
    yield from (entry(Path(error.filename)) for error in locked)


def _open_file(path: Path, name: str, plain: bool) -> IO[bytes]:
    with suppress(OSError):
        if plain:
            return path.open("rb")
    raise ArchiveError(Problem.INACCESSIBLE, name)


def _stated_entries(stream: IO[bytes]) -> int:
    """From the end record, since ZipFile loads the whole directory before it can be asked."""
    record = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
    _, _, _, _, count, directory_bytes, *_ = record or [0] * 6
    return int(max(count, directory_bytes // 1000))


def _zip_entries(stream: IO[bytes]) -> list[Entry]:
    if not _holds_documents(stream):
        raise ArchiveError(Problem.NOT_AN_ARCHIVE)
    if _stated_entries(stream) > MAX_ENTRIES:
        raise ArchiveError(Problem.TOO_MANY_ENTRIES)
    archive = zipfile.ZipFile(stream)
    entries = []
    for info in archive.infolist():
        raw = info.filename if info.flag_bits & _UTF8_FLAG else _decoded(info.filename.encode("cp437"))
        if not raw.endswith(("/", "\\")) and not is_clutter(raw):
            name = "/".join(_steps(raw))
            entries.append(Entry(name, info.file_size, partial(_open_member, archive, info, name)))
    # An entry that is too large by itself is never read, and so fails alone.
    expanded = sum(entry.size for entry in entries if entry.size <= MAX_FILE_BYTES)
    if expanded > min(MAX_EXPANDED_BYTES, max(MAX_FILE_BYTES, MAX_RATIO * stream.seek(0, os.SEEK_END))):
        raise ArchiveError(Problem.EXPANDS_TOO_MUCH)
    return entries


def _decoded(name: bytes) -> str:
    """A name that does not state its encoding: macOS and Linux write UTF-8, and Windows in Brazil cp850."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp850")


@contextmanager
def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> Iterator[IO[bytes]]:
    """Expand the entry to a temporary file, so that it is known to be whole before anyone reads it."""
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise ArchiveError(Problem.PASSWORD_PROTECTED, name)
    # The other methods are rare, and zipfile cannot bound what one read of them expands to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ArchiveError(Problem.UNSUPPORTED_COMPRESSION, name)
    if info.header_offset < 0:
        raise ArchiveError(Problem.DAMAGED, name)
    with tempfile.SpooledTemporaryFile(2**23) as copy:
        try:
            # It stops at the size that the directory states, and then the checksum exposes a false one.
            with archive.open(info) as member:
                shutil.copyfileobj(member, copy)
        except _CORRUPT as error:
            raise ArchiveError(Problem.DAMAGED, name) from error
        copy.seek(0)
        yield copy
