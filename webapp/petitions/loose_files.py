"""The documents in files named on a command line, read without storing anything."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from django.conf import settings

from classifier import case_number
from classifier.archives import ArchiveError, is_archive, open_archive
from classifier.history.reading import is_table, read_history
from classifier.history.records import Record, Rejected
from classifier.reading.document import Document
from classifier.reading.reasons import Unreadable
from classifier.reading.sandbox import Reader
from classifier.reading.text import read_text
from classifier.tabular.problems import Problem, TableError
from webapp.petitions.reasons import explain
from webapp.problems import describe


@dataclass(frozen=True)
class Read:
    id: str
    document: Document | None = None
    error: str = ""
    number: str = ""
    """The case number in the file's name or on its cover."""


def read_all(paths: Iterable[Path]) -> Iterator[Read]:
    """One result for each file, each row of a table and each file of a ZIP or folder, in order."""
    with Reader() as reader:
        for path in paths:
            yield from _archive(reader, path) if is_archive(path) else _file(reader, path, path.name)


def _archive(reader: Reader, path: Path) -> Iterator[Read]:
    try:
        with open_archive(path) as archive, TemporaryDirectory(dir=settings.HOME / "incoming") as folder:
            for entry in archive:
                try:
                    entry.save(copy := Path(folder, "entry"))
                    yield from _file(reader, copy, entry.name)
                except ArchiveError as error:
                    yield Read(PurePosixPath(entry.name).stem, error=describe(error.problem, {}))
    except ArchiveError as error:
        yield Read(path.stem, error=describe(error.problem, {}))


def _file(reader: Reader, path: Path, name: str) -> Iterator[Read]:
    stem = PurePosixPath(name).stem
    try:
        if is_table(path, name):
            yield from (_row(row, stem) for row in read_history(path))
        else:
            document = reader.read(path)
            yield Read(stem, document, number=case_number.find(stem) or document.cover.case_number)
    except TableError as error:
        yield Read(stem, error=describe(error.problem, error.details))
    except Unreadable as error:
        yield Read(stem, error=explain(error.reason))


def _row(row: Record | Rejected, stem: str) -> Read:
    name = row.id or f"{stem}:{row.line}"
    if isinstance(row, Rejected):
        return Read(name, error=describe(row.problem, row.details))
    if not row.text:
        return Read(name, error=describe(Problem.NO_TEXT_COLUMN, {"line": row.line, "value": row.file}))
    try:
        document = read_text(row.text)
    except Unreadable as error:
        return Read(name, error=explain(error.reason))
    return Read(name, document, number=document.cover.case_number)
