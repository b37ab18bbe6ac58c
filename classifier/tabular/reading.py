"""One streaming reader for every kind of table."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from classifier.tabular import delimited, limits, objects
from classifier.tabular.grid import UNREAD, Grid, IsHeading, Row, find_header
from classifier.tabular.problems import Problem, TableError
from classifier.tabular.source import Format, format_of, read_head, read_lines, read_whole

_SPREADSHEET_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".jsonl", ".ndjson"}


class Table:
    """A CSV, XLSX or JSON file. Each iteration reads it afresh, and holds no file open once it ends.

    A fault of the file raises TableError, possibly after some rows. A fault of one row is in `Row.error`.
    """

    def __init__(self, path: Path, is_heading: IsHeading = lambda _: False) -> None:
        self.path = path
        self.format = format_of(path)
        if self.format is Format.HTML:
            has_rows = "<table" in read_head(path).lower()
            raise TableError(Problem.UNSUPPORTED_SPREADSHEET if has_rows else Problem.NOT_A_TABLE)
        self._is_heading = is_heading

    @property
    def has_header(self) -> bool:
        """False for JSON, where each row has its own keys."""
        return self.format in (Format.CSV, Format.XLSX)

    @cached_property
    def columns(self) -> list[str]:
        """The header, or the keys of the first thousand JSON rows."""
        if self.has_header:
            return list(dict.fromkeys(name for grid in self._grids() for name in grid.columns))
        keys: dict[str, None] = {}
        try:
            for row in islice(self, 1000):
                keys |= dict.fromkeys(row.cells)
        except TableError:
            # The rows before the fault can still be read, and reading them will meet it again.
            if not keys:
                raise
        return [key for key in keys if key != UNREAD]

    def __iter__(self) -> Iterator[Row]:
        for count, row in enumerate(self._rows(), 1):
            if count > limits.MAX_ROWS:
                raise TableError(Problem.TOO_MANY_ROWS, row.line, value=limits.MAX_ROWS)
            yield _decoded(row)

    def _rows(self) -> Iterator[Row]:
        if self.format is Format.JSON_LINES:
            return objects.from_lines(read_lines(self.path))
        if self.format is Format.JSON:
            return objects.from_whole(read_whole(self.path))
        return (row for grid in self._grids() for row in grid)

    def _grids(self) -> Iterator[Grid]:
        if self.format is Format.XLSX:
            from classifier.tabular import workbook  # openpyxl is slow to import

            yield from workbook.grids(self.path, self._is_heading)
        else:
            separator = delimited.find_separator(read_head(self.path), self._is_heading)
            yield Grid(delimited.split(read_lines(self.path), separator), self._is_heading)


def _decoded(row: Row) -> Row:
    """Mark a row that holds bytes of another encoding, and make it safe to store."""
    try:
        "".join([*row.cells, *row.cells.values()]).encode()
    except UnicodeEncodeError:
        cells = {_replaced(name): _replaced(cell) for name, cell in row.cells.items()}
        return row._replace(cells=cells, error=TableError(Problem.BAD_ENCODING, row.line))
    return row


def _replaced(text: str) -> str:
    return text.encode(errors="replace").decode()


def is_table(path: Path, is_heading: IsHeading, name: str = "") -> bool:
    """Whether a file is rows rather than one document. It never raises.

    Content decides. The extension of `name`, or of the path, settles only the doubtful and the broken.
    """
    suffix = Path((name or path.name).lower().removesuffix(".gz")).suffix
    named_so = suffix in _SPREADSHEET_SUFFIXES
    try:
        found = format_of(path)
        if found is Format.CSV:
            return _has_even_rows(read_head(path), is_heading, named_so)
    except TableError as error:
        return named_so and error.problem is not Problem.NOT_A_TABLE
    return found is not Format.HTML or suffix == ".xls"


def _has_even_rows(head: str, is_heading: IsHeading, named_so: bool) -> bool:
    top = delimited.top_lines(head, delimited.find_separator(head, is_heading))
    if not top:
        return named_so
    position, known = find_header(top, is_heading)
    width, below = len(top[position].cells), top[position + 1 :]
    if width == 1:
        return named_so and bool(known)
    even = sum(len(line.cells) == width or bool(line.problem) for line in below)
    if named_so:
        return known > 0 or 2 * even >= len(below) > 0
    if known > 1:
        # A cover or a list inside a petition has headings too, but prose follows them.
        return 5 * even >= 4 * len(below) and (position == 0 or bool(below))
    return position == 0 and even == len(below) > 1 and all(len(cell) < 30 for cell in top[0].cells)
