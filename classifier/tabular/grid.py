"""Rows, and how a grid of cells under a header becomes them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from classifier.tabular import limits
from classifier.tabular.guards import continued
from classifier.tabular.problems import Problem, TableError

IsHeading = Callable[[str], bool]
"""Whether a cell is one of the headings that the caller expects. It tells the header from titles."""


class Row(NamedTuple):
    line: int
    """Where the row starts in the file, or in its sheet, counted from 1."""
    cells: dict[str, str]
    error: TableError | None = None
    """Set when this row could not be read. `cells` then holds what there was."""
    sheet: str = ""


class Line(NamedTuple):
    """A row that has not met its header yet."""

    number: int
    cells: list[str]
    problem: Problem | None = None
    unfinished: bool = False
    """The file ends here, without a line ending."""


UNREAD = "(conteúdo não lido)"
"""The column that holds whatever part of a bad row fits no other."""


def with_content(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if any(cell and not cell.isspace() for cell in line.cells))


def filled(line: Line) -> int:
    return sum(bool(cell.strip()) for cell in line.cells)


def find_header(top: list[Line], is_heading: IsHeading) -> tuple[int, int]:
    """The position of the header among the first rows, and how many of its headings are expected ones."""
    known = [len({cell for cell in line.cells if is_heading(cell)}) for line in top]
    widths = [filled(line) for line in top]
    usual = max(widths, key=lambda width: (widths.count(width), width))
    # A lone heading is a title or a filter ("Assunto: todos") unless its row is as wide as the data.
    scores = [count if count > 1 or width >= usual else 0 for count, width in zip(known, widths, strict=True)]
    if any(scores):
        return scores.index(max(scores)), max(scores)
    return next(position for position, width in enumerate(widths) if width >= usual), 0


class Grid:
    """The columns and rows of a CSV file or of one sheet."""

    def __init__(self, lines: Iterable[Line], is_heading: IsHeading, sheet: str = "") -> None:
        rest = with_content(lines)
        top = list(islice(rest, limits.MAX_TITLE_ROWS + 1))
        position, self.known = find_header(top, is_heading) if top else (0, 0)
        self._header = top[position].cells if top else []
        if not self.known and any(len(cell) > 100 or cell.isdigit() for cell in self._header):
            # There is no header: this row is data already.
            self._header, position = [""] * max(len(line.cells) for line in top), -1
        self._names = _distinct(self._header)
        self._continued = {name: start for name in self._names if (start := continued(name)) in self._names}
        self.columns = [name for name in self._names if name not in self._continued]
        self._lines = chain(top[position + 1 :], rest)
        self._sheet = sheet

    def __iter__(self) -> Iterator[Row]:
        # Paged reports and joined files repeat their header.
        return (self._row(line) for line in self._lines if line.cells != self._header)

    def _row(self, line: Line) -> Row:
        width, problem = len(self._names), line.problem
        cells = dict(zip(self._names, chain(line.cells, [""] * width), strict=False))
        for name, start in self._continued.items():
            cells[start] += cells.pop(name)
        if problem is Problem.BAD_QUOTES:
            cells = {UNREAD: line.cells[0]}
        elif any(cell.strip() for cell in line.cells[width:]):
            cells[UNREAD], problem = "\n".join(line.cells[width:]), Problem.EXTRA_CELLS
        elif line.unfinished and 1 < len(line.cells) < width:
            problem = Problem.CUT_SHORT
        return Row(line.number, cells, TableError(problem, line.number) if problem else None, self._sheet)


def _distinct(header: list[str]) -> list[str]:
    """Name blank headings by their position, and add it to repeated ones."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.replace("\ufeff", "").encode(errors="replace").decode().split())
        while not name or name in names:
            name = f"{name} #{position}".lstrip()
        names[name] = None
    return list(names)
