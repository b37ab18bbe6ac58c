"""Rows from an XLSX workbook."""

import tempfile
import warnings
import zipfile
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from classifier.tabular import limits
from classifier.tabular.cells import as_text
from classifier.tabular.grid import Grid, IsHeading, Line
from classifier.tabular.guards import unescape
from classifier.tabular.problems import Problem, TableError
from classifier.tabular.source import open_bytes

# What openpyxl lets through when a part is missing or malformed.
_MALFORMED = (KeyError, IndexError, ValueError, TypeError, SyntaxError, OSError, RuntimeError)
_ITEM, _RUN, _TEXT = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "r", "t"))


class _SpooledStrings:
    """Excel keeps every text of a workbook in one list. This one lives in a file, not in memory."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._offsets = array("Q", [0])

    def append(self, text: str) -> None:
        self._offsets.append(self._offsets[-1] + self._spool.write(text.encode()))

    def __getitem__(self, index: int) -> str:
        self._spool.seek(self._offsets[index])
        return self._spool.read(self._offsets[index + 1] - self._offsets[index]).decode()


class _Reader(ExcelReader):
    package: Any
    shared_strings: Any

    def read_strings(self) -> None:
        if (part := self.package.find(SHARED_STRINGS)) is None:
            return
        with self.archive.open(part.PartName[1:]) as source:
            events = iterparse(source, ("start", "end"))
            _, root = next(events)
            for event, item in events:
                if event == "end" and item.tag == _ITEM:
                    runs = [item, *item.iterfind(_RUN)]
                    self.shared_strings.append("".join(run.findtext(_TEXT, "") for run in runs))
                    root.clear()


def grids(path: Path, is_heading: IsHeading) -> Iterator[Grid]:
    """The visible sheet with the most expected headings, and others like it, such as one for each year."""
    with open_bytes(path) as stream, tempfile.TemporaryFile() as spool:
        try:
            reader = _Reader(stream, read_only=True, data_only=True, keep_links=False)
            _check_size(reader.archive, limits.most_expanded(path.stat().st_size))
            reader.shared_strings = _SpooledStrings(spool)
            with warnings.catch_warnings(action="ignore"):
                reader.read()
        except _MALFORMED as error:
            raise TableError(Problem.DAMAGED, value=error) from error
        visible = [sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
        found = [Grid(_lines(sheet), is_heading, sheet.title) for sheet in visible]
        if found := [grid for grid in found if grid.columns]:
            best = max(found, key=lambda grid: grid.known)
            wanted = set(filter(is_heading, best.columns)) or set(best.columns)
            yield from (grid for grid in found if 2 * len(wanted & set(grid.columns)) > len(wanted))


def _check_size(archive: zipfile.ZipFile, most: int) -> None:
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > most:
        raise TableError(Problem.TOO_LARGE, value=most)
    streamed = ("xl/worksheets/sheet", "xl/sharedStrings")
    if any(
        part.file_size > limits.MAX_WHOLE_BYTES for part in parts if not part.filename.startswith(streamed)
    ):
        raise TableError(Problem.TOO_LARGE, value=limits.MAX_WHOLE_BYTES)


def _lines(sheet: Any) -> Iterator[Line]:
    # Some programs state a wrong size, which would hide rows.
    sheet.reset_dimensions()
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > limits.MAX_ROWS + limits.MAX_TITLE_ROWS:
                raise TableError(Problem.TOO_MANY_ROWS, number, value=limits.MAX_ROWS)
            cells = [unescape(as_text(value)) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            yield Line(number, cells)
    except _MALFORMED as error:
        raise TableError(Problem.DAMAGED, value=error) from error
