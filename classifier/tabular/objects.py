"""Rows from JSON Lines and from JSON arrays."""

import json
import re
from collections.abc import Iterable, Iterator

from classifier.tabular.cells import as_text
from classifier.tabular.grid import UNREAD, Row
from classifier.tabular.problems import Problem, TableError

# Not strict, as programs that write JSON by hand leave tabs in their strings.
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,\[\]]*")


def from_lines(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if text := line.strip().lstrip("\ufeff"):
            try:
                yield _row(number, _DECODER.decode(text.removesuffix(",")))
            except (ValueError, RecursionError):
                yield Row(number, {UNREAD: text}, TableError(Problem.BAD_JSON, number))


def from_whole(text: str) -> Iterator[Row]:
    """Each object of an array, or of a run of objects. There is no telling where a bad one ends."""
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
            row = _row(line, value)
        except (ValueError, RecursionError) as error:
            raise TableError(Problem.BAD_JSON, line) from error
        yield row
    if text.lstrip().startswith("[") and "]" not in text[end:]:
        raise TableError(Problem.CUT_SHORT, line)


def _row(line: int, value: object) -> Row:
    if not isinstance(value, dict):
        raise ValueError("not an object")
    return Row(line, {key: as_text(cell) for key, cell in value.items()})
