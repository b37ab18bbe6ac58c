"""Streaming writers whose cells stay text in a spreadsheet."""

import csv
import io
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO

from classifier.tabular.cells import as_text
from classifier.tabular.guards import continuation, escape, guard
from classifier.tabular.source import Format

Rows = Iterable[Sequence[object]]

CONTENT_TYPES = {
    Format.CSV: "text/csv; charset=utf-8",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    Format.JSON_LINES: "application/jsonl; charset=utf-8",
}
XLSX_CELL_LIMIT = 32_767
XLSX_ROWS_PER_SHEET = 1_000_000


def write_table(kind: Format, columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """A file in pieces, for a streaming response or `writelines`. Each row has a value for each column."""
    return {Format.CSV: _csv, Format.XLSX: _xlsx, Format.JSON_LINES: _json_lines}[kind](columns, rows)


def _csv(columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """With the byte-order mark and the semicolons that Brazilian Excel expects."""
    buffer = io.StringIO()
    # Quoting every cell keeps a comma from starting a formula where commas are the separator.
    writer = csv.writer(buffer, delimiter=";", quoting=csv.QUOTE_ALL)
    buffer.write("\ufeff")
    for row in chain([columns], rows):
        writer.writerow([guard(as_text(value)) for value in row])
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def _json_lines(columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    for row in rows:
        line = json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False, default=as_text)
        # Some readers take these for line endings.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        yield f"{line}\n".encode()


def _xlsx(columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """A text too long for a cell goes on in columns added at the right, which the reader joins again."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool, tempfile.TemporaryFile() as file:
        # The header depends on the longest text, so the rows wait in a file.
        most = [1] * len(columns)
        for row in rows:
            pieces = [_pieces(as_text(value)) for value in row]
            most = [max(count, len(cell)) for count, cell in zip(most, pieces, strict=True)]
            spool.write(json.dumps(pieces) + "\n")
        spool.seek(0)
        layout = [(index, 0) for index in range(len(columns))]
        layout += [(index, piece) for index, count in enumerate(most) for piece in range(1, count)]
        header = [continuation(columns[index], piece) if piece else columns[index] for index, piece in layout]
        spread = (
            ["".join(cells[index][piece : piece + 1]) for index, piece in layout]
            for cells in map(json.loads, spool)
        )
        _save_workbook(list(map(escape, header)), spread, file)
        file.seek(0)
        yield from iter(lambda: file.read(2**16), b"")


def _pieces(text: str) -> list[str]:
    pieces, start = [], 0
    while start < len(text):
        size = XLSX_CELL_LIMIT
        # Excel counts UTF-16 units, and openpyxl cuts a text after it is escaped.
        while len((piece := escape(text[start : start + size])).encode("utf-16-le")) > 2 * XLSX_CELL_LIMIT:
            size = size * 3 // 4
        pieces.append(piece)
        start += size
    return pieces


def _save_workbook(header: list[str], rows: Iterable[list[str]], file: IO[bytes]) -> None:
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)

    def append(texts: list[str]) -> None:
        sheet = workbook.worksheets[-1]

        def kept_as_text(text: str) -> object:
            cell = WriteOnlyCell(sheet, text)
            cell.data_type, cell.number_format = "s", "@"
            return cell

        # A formatted cell costs several plain ones, and what starts with a letter is no formula or number.
        sheet.append(
            [(text if text[0].isalpha() else kept_as_text(text)) if text else None for text in texts]
        )

    def start_sheet() -> None:
        workbook.create_sheet(f"Dados {len(workbook.worksheets) + 1}").freeze_panes = "A2"
        append(header)

    start_sheet()
    for count, row in enumerate(rows):
        if count and count % XLSX_ROWS_PER_SHEET == 0:
            start_sheet()
        append(row)
    workbook.save(file)
