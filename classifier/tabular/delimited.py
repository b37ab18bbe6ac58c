"""Split CSV into cells, whatever its separator."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from classifier.tabular import limits
from classifier.tabular.grid import IsHeading, Line, find_header, with_content
from classifier.tabular.guards import unguard
from classifier.tabular.problems import Problem, TableError

_SEPARATORS = ";,\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)


def top_lines(head: str, separator: str) -> list[Line]:
    lines = split(io.StringIO(head, newline=""), separator)
    return list(islice(with_content(lines), limits.MAX_TITLE_ROWS + 1))


def find_separator(head: str, is_heading: IsHeading) -> str:
    """The separator that shows the most expected headings, or else gives the most even rows."""
    if declared := _DECLARED.match(head):
        return declared[1]

    def merit(separator: str) -> tuple[int, int, int]:
        if not (top := top_lines(head, separator)):
            return 0, 0, 0
        position, known = find_header(top, is_heading)
        width = len(top[position].cells)
        return known, sum(len(line.cells) == width for line in top) if width > 1 else 0, width

    return max(_SEPARATORS, key=merit)


def split(lines: Iterable[str], separator: str) -> Iterator[Line]:
    """The cells of each row. A row with a stray quote is reported, and spoils no other."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_ROW_CHARACTERS))
    taken: list[str] = []
    number, widest, size = 1, 0, 0

    def take() -> Iterator[str]:
        nonlocal size
        for line in lines:
            size = len(line) + (size if taken else 0)
            if size > limits.MAX_ROW_CHARACTERS:
                raise TableError(Problem.ROW_TOO_LONG, number, value=limits.MAX_ROW_CHARACTERS)
            taken.append(line)
            yield line

    reader = _reader(take(), separator)
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield from _recover(taken, number, separator, widest)
        else:
            widest = max(widest, len(cells))
            yield Line(number, list(map(unguard, cells)), unfinished=not taken[-1].endswith(("\n", "\r")))
        number += len(taken)
        taken.clear()


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)


def _recover(taken: list[str], first: int, separator: str, width: int) -> Iterator[Line]:
    """Tell the bad row from the whole rows that its open quote swallowed."""
    rows = [_whole_row(line, separator, width) for line in taken[1:]]
    bad = len(taken)
    while bad > 1 and rows[bad - 2] is not None:
        bad -= 1
    yield Line(first, ["".join(taken[:bad])], Problem.BAD_QUOTES)
    for number, cells in enumerate(rows[bad - 1 :], first + bad):
        yield Line(number, list(map(unguard, cells or [])))


def _whole_row(line: str, separator: str, width: int) -> list[str] | None:
    try:
        cells = next(_reader([line], separator))
    except csv.Error:
        return None
    return cells if not cells or len(cells) == width > 1 else None
