import gzip
import json
import tracemalloc
from datetime import datetime

import pytest

from classifier.tabular import limits
from classifier.tabular.grid import UNREAD
from classifier.tabular.problems import Problem, TableError
from classifier.tabular.reading import Table
from tests.classifier.tabular.files import csv_text, excel_bytes, json_lines, save, xlsx_bytes, zip_bytes

GRID = [["id", "texto"], ["007", 'Ação; com “aspas”, "mais" e\nduas linhas'], ["8", "Pensão"]]
ROWS = [dict(zip(GRID[0], row, strict=True)) for row in GRID[1:]]
FORMS = {
    "semicolons": csv_text(GRID).encode(),
    "commas": csv_text(GRID, ",").encode("utf-8-sig"),
    "bars": csv_text(GRID, "|").encode(),
    "cp1252": csv_text(GRID).encode("cp1252"),
    "unicode text": csv_text(GRID, "\t").encode("utf-16"),
    "big-endian": ("\ufeff" + csv_text(GRID)).encode("utf-16-be"),
    "declared separator": ("sep=;\r\n" + csv_text(GRID)).encode(),
    "titles": csv_text([["Relatório, 2024"], ["Texto", ""], [], *GRID[:2], ["", ""], *GRID[2:]]).encode(),
    "repeated header": csv_text([*GRID[:2], GRID[0], GRID[2]]).encode(),
    "text formulas": csv_text([GRID[0], ['="007"', GRID[1][1]], GRID[2]]).encode(),
    "json lines": json_lines(*ROWS).encode(),
    "json lines in cp1252": json_lines(*ROWS).encode("cp1252"),
    "json lines in utf-16": json_lines(*ROWS).encode("utf-16"),
    "json array": json.dumps(ROWS).encode(),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
    "xlsx": xlsx_bytes(Capa=[["Relatório"]], hidden=GRID, Dados=[["Título"], [], *GRID]),
    "xlsx with a sheet for each year": xlsx_bytes(a=GRID[:2], b=[row[::-1] for row in GRID[::2]]),
    "xlsx from excel": excel_bytes(GRID),
}


def rows_of(folder, content):
    return list(Table(save(folder, content), lambda cell: cell.lower() in ("id", "texto", "vara")))


def outcomes(rows):
    return [(row.line, row.error.problem if row.error else row.cells["id"]) for row in rows]


def problem_of(folder, content):
    with pytest.raises(TableError) as caught:
        rows_of(folder, content)
    return caught.value.problem


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rows(tmp_path, form, packed):
    assert [row.cells for row in rows_of(tmp_path, packed(FORMS[form]))] == ROWS


def test_rows_know_the_line_they_start_on(tmp_path):
    assert [row.line for row in rows_of(tmp_path, FORMS["titles"])] == [5, 8]
    assert [(row.sheet, row.line) for row in rows_of(tmp_path, FORMS["xlsx"])] == [("Dados", 4), ("Dados", 5)]


def test_a_cell_of_300_000_characters_is_read_whole(tmp_path):
    text = "ação; e mais\n" * 25_000
    assert rows_of(tmp_path, csv_text([GRID[0], ["1", text]]))[0].cells["texto"] == text


def test_the_first_accent_may_come_late_in_the_file(tmp_path):
    content = csv_text([GRID[0], *[["1", "a" * 1000]] * 1500, ["2", "ação"]]).encode("cp1252")
    assert rows_of(tmp_path, content)[-1].cells["texto"] == "ação"


def test_spreadsheet_values_become_text_as_typed(tmp_path):
    content = xlsx_bytes(a=[["id", "texto", "vara"], [7779.0, datetime(2024, 3, 4), True]])
    assert rows_of(tmp_path, content)[0].cells == {"id": "7779", "texto": "2024-03-04", "vara": "true"}


def test_blank_and_repeated_headings_get_their_position(tmp_path):
    assert list(rows_of(tmp_path, ";id;texto;texto\n0;1;a;b\n")[0].cells) == ["#1", "id", "texto", "texto #4"]


def test_a_file_without_a_header_keeps_its_first_row(tmp_path):
    assert rows_of(tmp_path, "1;um\n2;dois\n")[0].cells == {"#1": "1", "#2": "um"}


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        (b'2;"aberta', Problem.BAD_QUOTES),
        (b'2;"meio" fora', Problem.BAD_QUOTES),
        (b"2;um;dois", Problem.EXTRA_CELLS),
        (b"2;a\xe7\xe3o", Problem.BAD_ENCODING),
    ],
)
def test_a_bad_csv_row_spoils_no_other(tmp_path, bad, problem):
    content = "id;texto\n1;ação\n".encode() + bad + b'\n3;b\n4;"c"\n5;d\n'
    assert outcomes(rows_of(tmp_path, content)) == [(2, "1"), (3, problem), (4, "3"), (5, "4"), (6, "5")]


def test_a_csv_cut_short_does_not_pass_for_whole(tmp_path):
    assert outcomes(rows_of(tmp_path, "id;texto;vara\n1;a;b\n2;met"))[-1] == (3, Problem.CUT_SHORT)
    assert outcomes(rows_of(tmp_path, 'id;texto\n1;"um\ntexto cor')) == [(2, Problem.BAD_QUOTES)]


def test_a_bad_json_line_spoils_no_other_even_if_first(tmp_path):
    rows = rows_of(tmp_path, 'oops\n{"id": 1}\n\n[1]\n{"id": "\\ud800"}\n{"id": 2}\n{"id": ')
    bad = Problem.BAD_JSON
    assert outcomes(rows) == [(1, bad), (2, "1"), (4, bad), (5, Problem.BAD_ENCODING), (6, "2"), (7, bad)]
    assert rows[0].cells == {UNREAD: "oops"}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", Problem.EMPTY),
        (b"\xef\xbb\xbf\r\n", Problem.EMPTY),
        (b"%PDF-1.7\n", Problem.NOT_A_TABLE),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", Problem.UNSUPPORTED_SPREADSHEET),
        (b"<table><tr><td>id", Problem.UNSUPPORTED_SPREADSHEET),
        (zip_bytes({"word/document.xml": ""}), Problem.NOT_A_TABLE),
        (zip_bytes({"xl/workbook.xml": "<"}), Problem.DAMAGED),
        (FORMS["xlsx"][:-200], Problem.DAMAGED),
        (gzip.compress(FORMS["semicolons"])[:-20], Problem.DAMAGED),
        (FORMS["json array"][:-1], Problem.CUT_SHORT),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, problem):
    assert problem_of(tmp_path, content) is problem


def test_rows_before_a_break_in_a_gzip_file_are_still_given(tmp_path):
    content = gzip.compress(json_lines(*({"id": number} for number in range(9000))).encode())
    rows = iter(Table(save(tmp_path, content[:-2000])))
    assert next(rows).cells == {"id": "0"}
    with pytest.raises(TableError, match="damaged"):
        list(rows)


@pytest.mark.parametrize("form", ["semicolons", "json lines", "xlsx"])
@pytest.mark.parametrize(
    ("limit", "value", "problem"),
    [("MAX_ROWS", 1, Problem.TOO_MANY_ROWS), ("MAX_EXPANDED_BYTES", 40, Problem.TOO_LARGE)],
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, form, limit, value, problem):
    monkeypatch.setattr(limits, limit, value)
    assert problem_of(tmp_path, FORMS[form]) is problem


def test_a_row_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROW_CHARACTERS", 100)
    assert problem_of(tmp_path, 'id;texto\n1;"' + "linha\n" * 50) is Problem.ROW_TOO_LONG


@pytest.mark.parametrize("build", [csv_text, excel_bytes])
def test_memory_does_not_follow_the_size_of_the_file(tmp_path, build):
    path = save(
        tmp_path, build([GRID[0], *([str(number), f"{number} ação " * 2000] for number in range(600))])
    )
    assert Table(path).columns == GRID[0]
    tracemalloc.start()
    characters = sum(len(row.cells["texto"]) for row in Table(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < characters / 3


def test_a_workbook_with_a_garbled_directory_is_damaged(tmp_path):
    content = bytearray(FORMS["xlsx"])
    content[content.index(b"PK\x01\x02") + 6] = 200
    assert problem_of(tmp_path, bytes(content)) is Problem.DAMAGED


def test_a_null_character_in_a_text_does_not_make_the_file_binary(tmp_path):
    assert rows_of(tmp_path, "id;texto\n1;a\0b\n")[0].cells["texto"] == "a\0b"
