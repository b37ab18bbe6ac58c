"""The CNJ's `.xls` exports, which are HTML.

Glossaries in them are cut off in the middle of a tag, and an HTML parser then loses the rows that follow.
So cells are found by their opening tags alone, and rows by their shape: a name, a code and a parent's code.
"""

import html
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from classifier.tabular.cells import heading_key, parse_date
from classifier.tabular.grid import Row
from classifier.tabular.problems import Problem, TableError

_CELL = re.compile(r"<td\b([^<>]*)>", re.IGNORECASE)
_OPENS_ROW = re.compile(r"<tr\b[^<>]*>\s*\Z", re.IGNORECASE)
_SPANS_NAMES = re.compile(r"colspan=\W?[5-9]\b", re.IGNORECASE)
_STRUCK = re.compile(r"line-through|<(?:s|strike|del)>", re.IGNORECASE)
_VERSION = re.compile(r"vers\S+o do dia (\d\d/\d\d/\d{4})")
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(style|xml|script)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"</?([a-zA-Z][\w:]*)(?:[\s/][^<>]*)?(?:>|(?=</td>))|<([\w:]+) \w+=[^<>]*\Z")
_INLINE = frozenset(
    {"a", "b", "i", "u", "s", "em", "strong", "span", "font", "sup", "sub", "small", "strike"}
)
_NAME_COLUMNS = range(5, 9)


class _Cell(NamedTuple):
    line: int
    markup: str
    opens_row: bool
    spans_names: bool


def plain_text(markup: str) -> str:
    """One line of text from a name or a glossary, which may or may not be HTML."""
    if "<" in markup:
        markup = _TAG.sub(
            lambda tag: "" if tag[tag.lastindex or 0].lower() in _INLINE else " ", _HIDDEN.sub(" ", markup)
        )
    return " ".join(html.unescape(markup).replace('\\"', '"').replace("\0", "").split())


def stated_date(page: str) -> date | None:
    """The day of the version, from the legend."""
    match = _VERSION.search(plain_text(page[:10_000]))
    return parse_date(match[1]) if match else None


def export_rows(page: str) -> Iterator[Row]:
    """A row for each subject, under the export's own headings, with `nome` and `situacao` added."""
    cells = list(_cells(page.encode(errors="replace").decode()))
    headings = _headings(cells)
    if not re.search(r"</table>(?:\s|<br\s*/?>|</\w+>)*\Z", page[-200:], re.IGNORECASE):
        raise TableError(Problem.CUT_SHORT, cells[-1].line)
    keys = list(map(heading_key, headings))
    glossary = keys.index("glossario") if "glossario" in keys else len(keys) - 1
    starts = [(start, code) for start in range(len(cells)) if (code := _code_position(cells, start))]
    for (start, code), (end, _) in zip(starts, [*starts[1:], (len(cells), 0)], strict=False):
        name = "".join(cell.markup for cell in cells[start:code])
        rest = [cell.markup for cell in cells[code:end]]
        # The cells of a table inside the glossary are the surplus.
        surplus = slice(glossary, glossary + 1 + max(0, len(rest) - len(headings)))
        rest[surplus] = [" ".join(rest[surplus])]
        row = {heading: _text_of(markup) for heading, markup in zip(headings, rest, strict=False)}
        yield Row(cells[start].line, row | {"nome": name, "situacao": "I" if _STRUCK.search(name) else "A"})


def _text_of(markup: str) -> str:
    # Escaped again, as every glossary is later taken for HTML.
    return html.escape(plain_text(markup), quote=False)


def _cells(page: str) -> Iterator[_Cell]:
    parts = _CELL.split(page)
    line = 1
    for before, attributes, markup in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        line += before.count("\n")
        yield _Cell(
            line, markup, bool(_OPENS_ROW.search(before[-200:])), bool(_SPANS_NAMES.search(attributes))
        )
        line += attributes.count("\n")


def _headings(cells: list[_Cell]) -> list[str]:
    """From `Código` to the end of the first row."""
    width = next((index for index, cell in enumerate(cells) if index and cell.opens_row), 0)
    title, *headings = [plain_text(cell.markup) for cell in cells[:width]] or [""]
    # The tables of classes and of movements are exported in the same layout.
    if "assunto" not in heading_key(title[:100]) or list(map(heading_key, headings[:2])) != [
        "codigo",
        "codpai",
    ]:
        raise TableError(Problem.NOT_A_SUBJECT_TABLE, value=title)
    return headings


def _code_position(cells: list[_Cell], start: int) -> int | None:
    """Where the code is, if a subject's row starts at this cell."""
    first = cells[start]
    if not (first.opens_row or first.spans_names):
        return None
    texts = [plain_text(cell.markup) for cell in cells[start : start + _NAME_COLUMNS.stop + 1]]
    for width in [1] if first.spans_names else _NAME_COLUMNS:
        names, codes = texts[:width], texts[width : width + 2]
        if any(cell.opens_row for cell in cells[start + 1 : start + width + 2]):
            break
        if sum(map(bool, names)) == 1 and re.fullmatch(r"\d+ \d*", " ".join(codes)):
            return start + width
    return None
