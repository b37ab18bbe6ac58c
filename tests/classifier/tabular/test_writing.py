import csv
import io
import json
from datetime import date

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from classifier.tabular import writing
from classifier.tabular.reading import Table
from classifier.tabular.source import Format
from classifier.tabular.writing import write_table
from tests.classifier.tabular.files import save

KINDS = [Format.CSV, Format.XLSX, Format.JSON_LINES]
RISKY = ["=1+1", "+55 11", "-2", "@SUM(A1)", " =1", "\tx", "00123", "00012343720258260100", "12e5"]


def written(kind, columns, rows):
    return b"".join(write_table(kind, columns, rows))


def read_back(folder, kind, texts):
    path = save(folder, written(kind, ["id", "texto"], [["a", text] for text in texts]))
    return [row.cells["texto"] for row in Table(path, lambda cell: cell in ("id", "texto"))]


def test_csv_has_what_brazilian_excel_expects():
    content = written(Format.CSV, ["ação", "dia"], [[7779, date(2024, 3, 4)], [None, "a"]])
    assert content == '\ufeff"ação";"dia"\r\n"7779";"2024-03-04"\r\n"";"a"\r\n'.encode()


def test_csv_guards_what_a_spreadsheet_would_run_or_round():
    text = written(Format.CSV, RISKY, []).decode("utf-8-sig")
    assert next(csv.reader(io.StringIO(text), delimiter=";")) == [f"'{cell}" for cell in RISKY]


def test_xlsx_cells_are_all_text():
    sheet = openpyxl.load_workbook(io.BytesIO(written(Format.XLSX, ["a"], [[cell] for cell in RISKY]))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(cell, "s") for cell in RISKY]


def test_json_lines_keeps_lists_and_one_row_to_a_line():
    text = written(Format.JSON_LINES, ["a", "b", "c"], [["x\u2028y", ["1", "2"], date(2024, 3, 4)]]).decode()
    assert list(map(json.loads, text.splitlines())) == [{"a": "x\u2028y", "b": ["1", "2"], "c": "2024-03-04"}]


@pytest.mark.parametrize("piece", ["ação ", "😀", "\f"])
def test_a_text_too_long_for_excel_goes_on_in_more_columns(tmp_path, piece):
    text = f"a{piece * 40_000}z"
    assert read_back(tmp_path, Format.XLSX, ["curto", text]) == ["curto", text]
    header, _, row = openpyxl.load_workbook(io.BytesIO((tmp_path / "file").read_bytes())).active.values
    assert header[:3] == ("id", "texto", "texto (continuação 1)")
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in row) <= 32_767


def test_rows_past_a_full_sheet_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "XLSX_ROWS_PER_SHEET", 2)
    assert read_back(tmp_path, Format.XLSX, list("abcde")) == list("abcde")


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=15)
@given(
    st.lists(st.text(st.characters(codec="utf-8") | st.sampled_from("='\";0\n\r")), min_size=1, max_size=8)
)
@example([*RISKY, "'=1", "'a", '="1"', "_x000D_", "a\r\nb", " ", "#N/A"])
def test_what_is_written_reads_back_unchanged(tmp_path_factory, kind, texts):
    assert read_back(tmp_path_factory.mktemp("round"), kind, texts) == texts
