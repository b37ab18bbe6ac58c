import json
from datetime import date

import pytest

from classifier.tabular.problems import Problem, TableError
from classifier.taxonomy.formats import read_table
from classifier.taxonomy.table import SubjectRow
from classifier.taxonomy.tree import Branch
from tests.classifier.tabular.files import csv_text, save, xlsx_bytes
from tests.reference import SHARED

HEADINGS = ["Código", "Cód. Pai", "Dispositivo legal", "Artigo", "Alterações", "Glossário"]
DATES = ["Data de Publicação", "Data de Alteração", "Data de Inativação", "Data de Reativação"]
NESTED = "<table><tr><td>Dano</td><td>12</td></tr><tr><td>mor<b>al</b></td></tr></table>"
CUT_OFF = '<p>Disp&otilde;e</p><a name="a'


def cells(*texts):
    return "".join(f"<td align=left>{text}</td>" for text in texts)


def export(title="Assuntos processuais", extra=()):
    def rest(code, parent, glossary):
        return cells(code, parent, "CDC", "6", "", glossary, *extra, "0000-00-00 00:00:00", "", "", "")

    struck = "<font style='text-decoration: line-through'>Extinção</font>"
    return (
        f"<table><tr><td colspan=5><b>{title}</b></td>{cells(*HEADINGS, *extra, *DATES)}</tr>"
        "<tr><td></td><td colspan='14'>Itens existentes na versão do dia <b>31/03/2023</b></td></tr>\n"
        f"<td colspan=5><b>RAIZ</b></td>{rest(1, '', '')}</tr>\n"
        f"<tr>{cells('Filho ', '', '', '', '')}{rest(2, 1, NESTED)}\n"
        f"<tr>{cells('', 'Neto', '', '', '')}{rest(3, 2, CUT_OFF)}\n"
        f"<tr>{cells('', struck, '', '', '')}{rest(4, 2, '<s>Antes</s>')}</tr></table><br>"
    ).encode("latin-1")


def api_item(code, **fields):
    return {"cod_item": code, "cod_item_pai": None, "nome": "Nome", "situacao": "A", **fields}


@pytest.mark.parametrize("extra", [(), ("ODS",)])
def test_an_export_is_read_through_its_broken_markup(tmp_path, extra):
    table = read_table(save(tmp_path, export(extra=extra)))
    assert (table.as_of, table.estimated) == (date(2023, 3, 31), False)
    assert list(table.rows.values()) == [
        SubjectRow("1", None, "RAIZ", True, None, "CDC", "6"),
        SubjectRow("2", "1", "Filho", True, "Dano 12 moral", "CDC", "6"),
        SubjectRow("3", "2", "Neto", True, "Dispõe", "CDC", "6"),
        SubjectRow("4", "2", "Extinção", False, "Antes", "CDC", "6"),
    ]


def test_an_export_saved_again_by_a_spreadsheet_is_read(tmp_path):
    rows = [
        ["Assuntos processuais do 1º Grau", None, None, *HEADINGS[:2], *DATES],
        [None, "Itens adicionados nesta versão.", "x"],
        ["RAIZ", None, None, 1],
        [None, None, "Neto", 3, 1, "2010-01-01", None, "2022-05-06"],
    ]
    table = read_table(save(tmp_path, xlsx_bytes(a=rows)))
    assert list(table.rows.values()) == [SubjectRow("1", None, "RAIZ"), SubjectRow("3", "1", "Neto", False)]
    assert table.as_of == date(2022, 5, 6)


def test_what_the_source_does_not_say_stays_unknown(tmp_path):
    content = '"codigo";"descricao";"cod_pai";"cod_filhos"\n"2";" O  &quot;Nome&quot; ";"1816.0";""\n'
    assert read_table(save(tmp_path, content)).rows == {"2": SubjectRow("2", "1816", 'O "Nome"')}


def test_a_table_saved_by_excel_gives_the_same_subjects(tmp_path):
    clean = [["code", "parent_code", "name", "active"], [1156, "", "Ação", 1], [7779, 1156, "Dano", 0]]
    saved = [["TPU"], clean[0], ["1.156", "", "Ação", "VERDADEIRO"], [], ["7.779", "1156,0", "Dano", "FALSO"]]
    expected = read_table(save(tmp_path, csv_text(clean, ",")))
    assert (
        read_table(save(tmp_path, csv_text([*saved, saved[-1], ["Fonte: CNJ"]]).encode("cp1252"))) == expected
    )
    assert read_table(save(tmp_path, xlsx_bytes(a=clean))) == expected


def test_the_api_gives_status_secrecy_and_its_date(tmp_path):
    items = [
        api_item(1, data_versao="2026-05-26T00:00:00.000+00:00", data_alteracao="2999-01-01"),
        api_item(2, cod_item_pai=1, situacao="I", sigiloso="S", descricao_glossario="<p>Ol&aacute;</p>"),
    ]
    table = read_table(save(tmp_path, json.dumps(items)))
    assert table.rows["2"] == SubjectRow("2", "1", "Nome", False, "Olá", sealed=True)
    assert table.as_of == date(2026, 5, 26)


@pytest.mark.parametrize(
    ("flags", "not_in"),
    [
        ({"trabalho_1grau": 0, "federal_1grau": 0, "federal_juizado": 0}, {Branch.LABOUR, Branch.FEDERAL}),
        ({"federal_1grau": 0, "federal_juizado": 1}, set()),
        ({"federal_1grau": 0, "federal_juizado": ""}, set()),
        ({"estadual_1grau": 0, "estadual_juizado": 0, "estadual_juizado_fazenda": 0}, set()),
        (
            {
                "justica_estadual_1grau": "N",
                "justica_estadual_juizado_especial": "N",
                "justica_estadual_juizado_especial_fazenda_publica": "N",
            },
            {Branch.STATE},
        ),
    ],
)
def test_a_branch_is_ruled_out_only_where_the_flags_prove_it(tmp_path, flags, not_in):
    assert read_table(save(tmp_path, json.dumps([api_item(1, **flags)]))).rows["1"].not_in == not_in


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("code,parent,name\n1,2,a\n2,1,b\n", Problem.CYCLE),
        ("code,parent,name\n1,1,a\n", Problem.CYCLE),
        ("code,parent,name\n" + "".join(f"{code + 1},{code},a\n" for code in range(40)), Problem.TOO_DEEP),
        ("code,parent,name\n1,,a\n1,,b\n", Problem.DUPLICATE_CODE),
        ("code,parent,name\nx,,a\n", Problem.BAD_CODE),
        ("code,parent,name\n2,1,\n", Problem.NO_NAME),
        ("code,parent,name,active\n1,,a,talvez\n", Problem.BAD_FLAG),
        ("code,parent,name,active\n1,,a,1\n2,1,Nome cor", Problem.CUT_SHORT),
        (export()[:-60], Problem.CUT_SHORT),
        (export("Classes processuais"), Problem.NOT_A_SUBJECT_TABLE),
        (json.dumps([api_item(1, tipo_item="C")]), Problem.NOT_A_SUBJECT_TABLE),
        ("code,name,count\n1,a,3\n", Problem.NOT_A_SUBJECT_TABLE),
        ("code,parent,name\n", Problem.NOT_A_SUBJECT_TABLE),
        ("<html><body>403 Forbidden</body></html>", Problem.NOT_A_SUBJECT_TABLE),
        ('{"error": "busy"}', Problem.NOT_A_SUBJECT_TABLE),
        ("[]", Problem.NOT_A_SUBJECT_TABLE),
        (b"%PDF-1.7", Problem.NOT_A_SUBJECT_TABLE),
    ],
    ids=range(17),
)
def test_a_faulty_table_is_refused_with_its_own_problem(tmp_path, content, problem):
    with pytest.raises(TableError) as caught:
        read_table(save(tmp_path, content))
    assert caught.value.problem is problem


@pytest.mark.shared_data
@pytest.mark.parametrize(
    ("court", "subjects", "retired"),
    [("do_Trabalho_1_Grau", 1337, 152), ("Estadual_Juizado_Especial", 1227, 21)],
)
def test_no_subject_of_an_official_export_is_lost(court, subjects, retired):
    rows = read_table(SHARED / f"tpu/exports/51_Tabela_Assuntos_Justica_{court}.xls").rows.values()
    assert (len(rows), sum(not row.active for row in rows)) == (subjects, retired)
