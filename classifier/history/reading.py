"""Stream a court's history as records."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from classifier import case_number
from classifier.history.columns import Columns, Field, guess_columns, is_heading
from classifier.history.records import Record, Rejected
from classifier.history.subjects import Candidates, Listed, SubjectResolver
from classifier.history.values import DateColumn, parse_branch, parse_sealed
from classifier.tabular import reading
from classifier.tabular.cells import is_missing
from classifier.tabular.grid import Row
from classifier.tabular.problems import Problem, TableError
from classifier.tabular.source import Format
from classifier.taxonomy.tree import Taxonomy

T = TypeVar("T")

_ROUNDED = re.compile(r"\d[.,]\d+[eE]\+\d+")
_WHOLE_FLOAT = re.compile(r"(\d+)\.0")
_FILE_NAME = re.compile(r"[^\n]{1,250}\.(?:pdf|docx?|odt|rtf|html?|txt|tiff?|jpe?g|png)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Preview:
    format: Format
    headings: list[str]
    columns: dict[Field, str]
    """The guess, for a person to confirm or change."""
    rows: list[Row]


def is_table(path: Path, name: str = "") -> bool:
    """Whether a file is rows of petitions rather than one petition. `name` is what an upload was called."""
    return reading.is_table(path, is_heading, name)


def preview(path: Path, rows: int = 5) -> Preview:
    table = reading.Table(path, is_heading)
    return Preview(table.format, table.columns, guess_columns(table.columns), list(islice(table, rows)))


def read_history(
    path: Path, taxonomy: Taxonomy | None = None, columns: Columns | None = None
) -> Iterator[Record | Rejected]:
    """Each row, accepted or rejected. Without a taxonomy only ids, texts and file names are read.

    `columns` replaces the guess. A fault of the file itself raises TableError: at once if it is in the
    header or the mapping, or else when the reading gets to it.
    """
    table = reading.Table(path, is_heading)
    changes: dict[Field, str] = {}
    if columns is not None:
        guess = guess_columns(table.columns)
        changes = {
            field: columns.get(field, "") for field in Field if columns.get(field, "") != guess.get(field, "")
        }
    if table.has_header:
        _check(table, _mapping(table.columns, changes))
    return map(_Reader(table, taxonomy, changes).read, table)


def _mapping(headings: Iterable[str], changes: Columns) -> Columns:
    return {field: column for field, column in {**guess_columns(headings), **changes}.items() if column}


def _check(table: reading.Table, columns: Columns) -> None:
    if not table.columns:
        raise TableError(Problem.EMPTY)
    for column in columns.values():
        if column not in table.columns:
            raise TableError(Problem.UNKNOWN_COLUMN, column=column)
    if Field.TEXT not in columns and Field.FILE not in columns:
        raise TableError(Problem.NO_TEXT_COLUMN, value=", ".join(table.columns))


class _Cells(dict[Field, str]):
    """A row's cells by field, blank where it has none."""

    def __init__(self, row: Row, columns: Columns) -> None:
        self._line, self.original = row.line, row.cells
        self._columns = columns
        for field, column in columns.items():
            cell = row.cells.get(column, "").replace("\0", "").strip()
            if len(cell) > 4 or not is_missing(cell):
                self[field] = cell

    def __missing__(self, field: Field) -> str:
        return ""

    def parse(self, field: Field, parser: Callable[[str], T]) -> T | None:
        try:
            return parser(cell) if (cell := self[field]) else None
        except TableError as error:
            raise self.error(error.problem, field) from None

    def error(self, problem: Problem, field: Field, value: str = "") -> TableError:
        return TableError(problem, self._line, self._columns.get(field, ""), value or self[field])


class _Reader:
    def __init__(self, table: reading.Table, taxonomy: Taxonomy | None, changes: Columns) -> None:
        self._table = table
        # JSON rows and sheets each have their own headings, so what nobody changed is guessed for each.
        self._columns = lru_cache(maxsize=256)(partial(_mapping, changes=changes))
        self._resolver = None if taxonomy is None else SubjectResolver(taxonomy)
        self._dates = DateColumn(self._date_cells)

    def read(self, row: Row) -> Record | Rejected:
        cells = self._cells(row)
        try:
            if row.error:
                raise row.error
            return self._record(row.line, cells)
        except TableError as error:
            details = error.details | ({"sheet": row.sheet} if row.sheet else {})
            return Rejected(row.line, error.problem, details, row.cells, cells[Field.ID][:200])

    def _cells(self, row: Row) -> _Cells:
        return _Cells(row, self._columns(tuple(row.cells)))

    def _date_cells(self) -> Iterator[str]:
        # A fault further on in the file is raised when the main reading gets there.
        with suppress(TableError):
            yield from (self._cells(row)[Field.DECIDED_ON] for row in self._table)

    def _record(self, line: int, cells: _Cells) -> Record:
        identifier, text, file = cells[Field.ID], cells[Field.TEXT], cells[Field.FILE]
        # Headings such as "Petição" and "Documento" are used for both.
        if not file and len(text) < 260 and _FILE_NAME.fullmatch(text):
            text, file = "", text
        elif not text and (len(file) > 500 or "\n" in file):
            text, file = file, ""
        if not text and not file:
            raise cells.error(Problem.NO_TEXT, Field.TEXT)
        if _ROUNDED.fullmatch(identifier):
            raise cells.error(Problem.ROUNDED_ID, Field.ID)
        if whole := _WHOLE_FLOAT.fullmatch(identifier):
            identifier = whole[1]
        if self._resolver is None:
            return Record(line, identifier, text, file)

        main, others = _subjects(self._resolver, cells)
        namesakes = self._resolver.resolve_list(cells[Field.NAMESAKES])
        subjects = tuple(dict.fromkeys([*main, *(code for _, found in namesakes for code in found)]))
        others += _listed(self._resolver, cells, Field.COMPLEMENTS)
        complements = dict.fromkeys(found[0] for _, found in others if len(found) == 1 and found != subjects)
        number = _valid_number(cells[Field.CASE_NUMBER])
        branch = cells.parse(Field.BRANCH, parse_branch)
        return Record(
            line,
            identifier,
            text,
            file,
            subjects=subjects,
            unknown_namesakes=tuple(value for value, found in namesakes if not found),
            complements=tuple(complements),
            ambiguous_complements=tuple(value for value, found in others if len(found) > 1),
            case_number=number,
            invalid_case_number="" if number else cells[Field.CASE_NUMBER],
            unit=" ".join(cells[Field.UNIT].split()),
            branch=branch or (case_number.branch_of(number) if number else None),
            sealed=cells.parse(Field.SEALED, parse_sealed),
            decided_on=cells.parse(Field.DECIDED_ON, self._dates.parse),
            cells=cells.original,
        )


def _valid_number(cell: str) -> str:
    try:
        return case_number.parse(cell) if cell else ""
    except ValueError:
        return ""


def _subjects(resolver: SubjectResolver, cells: _Cells) -> tuple[Candidates, Listed]:
    """The main subject, and those listed after it in the same cell."""
    field = Field.SUBJECT if cells[Field.SUBJECT] else Field.SUBJECT_NAME
    if not (listed := _listed(resolver, cells, field)):
        return (), ()
    main = listed[0][1]
    if field is Field.SUBJECT and (name := cells[Field.SUBJECT_NAME]) and (named := resolver.resolve(name)):
        if agreed := tuple(code for code in main if code in named):
            main = agreed
        elif all(resolver.contradicts(code, named) for code in main):
            raise cells.error(Problem.CONFLICTING_SUBJECT, Field.SUBJECT_NAME)
    return main, listed[1:]


def _listed(resolver: SubjectResolver, cells: _Cells, field: Field) -> Listed:
    listed = resolver.resolve_list(cells[field])
    for value, found in listed:
        if not found:
            raise cells.error(Problem.UNKNOWN_SUBJECT, field, value)
    return listed
