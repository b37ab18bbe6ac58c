import gzip
from datetime import date

import pytest

from classifier.history.columns import Field, guess_columns
from classifier.history.reading import is_table, preview, read_history
from classifier.history.records import Record, Rejected
from classifier.tabular.problems import Problem, TableError
from classifier.taxonomy.tree import Branch
from tests.classifier.history.table import TAXONOMY
from tests.classifier.tabular.files import csv_text, json_lines, save, xlsx_bytes, zip_bytes

PETITION = "EXMO. SR. JUIZ, DA VARA CÍVEL\n\nAna, brasileira, solteira, vem propor\nAÇÃO\ncontra Beto, réu.\n"


def read(folder, content, taxonomy=TAXONOMY, columns=None):
    return list(read_history(save(folder, content), taxonomy, columns))


def read_column(folder, heading, *cells):
    return read(folder, csv_text([["texto", heading], *(["Petição", cell] for cell in cells)]))


def test_a_court_report_gives_every_field(tmp_path):
    cells = {
        "ID": "12.0",
        "Nº do Processo": "00012343720258260100",
        "Texto da Petição": "Ação de dano",
        "Nome do Arquivo": "a.pdf",
        "Cód. Assunto": "7779.0",
        "ASSUNTOS COMPLEMENTARES": "6226; Indenização por Dano Moral; 7779",
        "Órgão Julgador": "1ª  Vara",
        "Segredo de Justiça (S/N)": "NÃO",
        "dataDecisao": "04/03/2024",
        "Observações": "x",
    }
    content = csv_text([["Relatório"], ["Assunto", "todos"], cells, cells.values()])
    assert read(tmp_path, content.encode("cp1252")) == [
        Record(
            line=4,
            id="12",
            text="Ação de dano",
            file="a.pdf",
            subjects=("7779",),
            complements=("6226",),
            ambiguous_complements=("Indenização por Dano Moral",),
            case_number="0001234-37.2025.8.26.0100",
            unit="1ª Vara",
            branch=Branch.STATE,
            sealed=False,
            decided_on=date(2024, 3, 4),
        )
    ]


def test_json_rows_may_differ_in_their_keys_and_unknown_keys_are_ignored(tmp_path):
    extras = {"court": "TJSP", "year": "", "kind": "claim", "source": "x", "also_acceptable": [6226]}
    content = json_lines(
        {"id": "a", "text": "u\0m", "subject_code": 7779, **extras},
        {"id": "b", "texto": "dois", "subject_code": "7779", "namesakes": ["10433", "14010"]},
        {"id": 3, "text": "três", "subject_code": None, "namesakes": []},
    )
    assert read(tmp_path, gzip.compress(content.encode())) == [
        Record(1, "a", "um", subjects=("7779",)),
        Record(2, "b", "dois", subjects=("7779", "10433"), unknown_namesakes=("14010",)),
        Record(3, "3", "três"),
    ]


def test_a_rejected_row_names_its_value_and_keeps_its_cells(tmp_path):
    rejected, accepted = read(tmp_path, "id;texto;assunto\na;um;Dano Lunar\nb;dois;6226\n")
    details = {"line": 2, "column": "assunto", "value": "Dano Lunar"}
    cells = {"id": "a", "texto": "um", "assunto": "Dano Lunar"}
    assert rejected == Rejected(2, Problem.UNKNOWN_SUBJECT, details, cells, "a")
    assert accepted.subjects == ("6226",)


def test_without_a_taxonomy_only_the_text_matters(tmp_path):
    content = json_lines({"id": "a", "text": "um", "subject_code": "?", "sealed": "?"}, {"id": "b"})
    record, rejected = read(tmp_path, content, taxonomy=None)
    assert record == Record(1, "a", "um")
    assert (rejected.id, rejected.problem) == ("b", Problem.NO_TEXT)


@pytest.mark.parametrize(
    ("heading", "cell", "problem"),
    [
        ("id", "1,23457E+19", Problem.ROUNDED_ID),
        ("complementos", "6226, 1", Problem.UNKNOWN_SUBJECT),
        ("ramo", "lunar", Problem.BAD_BRANCH),
        ("sigiloso", "talvez", Problem.BAD_SEALED),
        ("Tramita em segredo?", "?", Problem.BAD_SEALED),
        ("data", "31/02/2024", Problem.BAD_DATE),
    ],
)
def test_a_value_that_is_not_understood_rejects_its_row(tmp_path, heading, cell, problem):
    (rejected,) = read_column(tmp_path, heading, cell)
    assert (rejected.problem, rejected.details["column"]) == (problem, heading)


def test_secrecy_is_read_as_courts_write_it(tmp_path):
    yes = ["Sim", "1.0", "VERDADEIRO", "Segredo de Justiça (Nível 1)", "3"]
    no = ["não", "0", "Público", "Sem Sigilo (Nível 0)"]
    records = read_column(tmp_path, "Nível de sigilo", *yes, *no, "")
    assert [record.sealed for record in records] == [True] * 5 + [False] * 4 + [None]


def test_the_branch_is_read_from_its_name_or_its_court(tmp_path):
    records = read_column(tmp_path, "Justiça", "TJSP", "Justiça Federal", "TRT-2", "eleitoral")
    assert [record.branch for record in records] == [Branch.STATE, Branch.FEDERAL, Branch.LABOUR, None]


def test_a_number_from_before_the_national_format_does_not_cost_the_row(tmp_path):
    (record,) = read_column(tmp_path, "processo", "583.00.2008.123456")
    assert (record.case_number, record.invalid_case_number) == ("", "583.00.2008.123456")


def test_other_dates_in_the_column_decide_an_ambiguous_one(tmp_path):
    assert read_column(tmp_path, "data", "03/04/2024")[0].decided_on == date(2024, 4, 3)
    assert read_column(tmp_path, "data", "03/04/2024", "12/25/2024")[0].decided_on == date(2024, 3, 4)
    mixed = read_column(tmp_path, "data", "03/04/2024", "12/25/2024", "25/12/2024")
    assert mixed[0].problem is Problem.AMBIGUOUS_DATE


def test_a_name_column_stands_in_for_a_blank_code_and_must_not_contradict_one(tmp_path):
    header = ["texto", "assunto", "código do assunto"]
    rows = [
        ["a", "Horas Extras", ""],
        ["b", "Indenização por Dano Moral", "7779"],
        ["c", "Horas Extras", "7779"],
    ]
    named, both, conflicting = read(tmp_path, csv_text([header, *rows]))
    assert (named.subjects, both.subjects) == (("13769",), ("7779",))
    assert conflicting.problem is Problem.CONFLICTING_SUBJECT


def test_subjects_after_the_first_in_a_cell_are_complements(tmp_path):
    (record,) = read_column(tmp_path, "Assuntos", "7779, 10671")
    assert (record.subjects, record.complements) == (("7779",), ("10671",))


def test_a_petition_column_may_hold_file_names(tmp_path):
    assert read(tmp_path, "id;petição\n1;pasta\\a.PDF\n") == [Record(2, "1", "", file="pasta\\a.PDF")]


def test_an_unusual_heading_about_the_subject_is_taken_but_not_the_declared_one():
    headings = ["texto", "assunto declarado", "Assunto atribuído pela vara"]
    assert guess_columns(headings) == {Field.TEXT: "texto", Field.SUBJECT: "Assunto atribuído pela vara"}


def test_the_guess_can_be_previewed_and_replaced(tmp_path):
    path = save(tmp_path, xlsx_bytes(a=[["id", "relato", "tema", "vara"], ["a", "Petição", 7779, "1ª"]]))
    shown = preview(path)
    assert (shown.columns, shown.rows[0].cells["tema"]) == ({Field.ID: "id", Field.UNIT: "vara"}, "7779")
    with pytest.raises(TableError, match="no_text_column"):
        read_history(path, TAXONOMY)
    with pytest.raises(TableError, match="unknown_column"):
        read_history(path, TAXONOMY, {Field.TEXT: "outra"})
    columns = {Field.ID: "id", Field.TEXT: "relato", Field.SUBJECT: "tema"}
    assert list(read_history(path, TAXONOMY, columns)) == [Record(2, "a", "Petição", subjects=("7779",))]


def test_secrecy_that_the_preview_never_saw_is_still_read(tmp_path):
    path = save(tmp_path, json_lines(*[{"text": "a"}] * 1100, {"text": "b", "sigiloso": True}))
    assert list(read_history(path, TAXONOMY, preview(path).columns))[-1].sealed is True


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", csv_text([["id", "texto"], ["1", PETITION]]), True),
        ("a.txt", "foo,bar\n1,2\n3,4\n", True),
        ("a", json_lines({"text": PETITION}), True),
        ("a", gzip.compress(json_lines({"text": PETITION}).encode()), True),
        ("a.pdf", xlsx_bytes(a=[["id"]]), True),
        ("a.csv", "texto\nUma petição, curta\n", True),
        ("a.csv", "", True),
        ("a.xls", b"\xd0\xcf\x11\xe0", True),
        ("a.txt", PETITION, False),
        ("a.csv", PETITION, False),
        ("a.txt", "Id\tData\tDocumento\n1\t03/02/2025\tPetição\n" + PETITION, False),
        ("a.txt", "Petição\n" + PETITION, False),
        ("a.txt", "Ana, solteira, pede alimentos.", False),
        ("a.txt", "[NOME DO AUTOR], vem propor ação.", False),
        ("a.txt", "", False),
        ("a.rtf", "{\\rtf1 id;texto}", False),
        ("a.html", "<html><table><tr><td>id</td></tr></table>", False),
        ("a.doc", b"\xd0\xcf\x11\xe0", False),
        ("a.xlsx", zip_bytes({"word/document.xml": ""}), False),
        ("a.odt", zip_bytes({"mimetype": "application/vnd.oasis.opendocument.text"}), False),
        ("a.csv", b"%PDF-1.7", False),
    ],
    ids=range(21),
)
def test_a_table_is_told_from_a_petition(tmp_path, name, content, expected):
    assert is_table(save(tmp_path, content), name) is expected
