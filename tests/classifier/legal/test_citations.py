import csv

import pytest

from classifier.legal.citations import citations, table_keys
from classifier.legal.tables import table
from tests.reference import SHARED


def keys(text):
    return " ".join(citation.key for citation in citations(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("arts. 186 e 927 do CC", "lei10406:186 lei10406:927"),
        ("art. 5º, V e X, da CF", "cf:5"),
        ("CLT, art. 477, § 8º", "dl5452:477"),
        ("art. 155, §4º, c/c art. 14, II, ambos do Código Penal", "dl2848:155 dl2848:14"),
        ("art. 157, § 2º, II, na forma do art. 70, do CP", "dl2848:157 dl2848:70"),
        ("artigo 477, §§ 6º e 8º, da C.L.T.", "dl5452:477"),
        (
            "arts. 6º, VIII, 14, § 1º, 39 e 42, parágrafo único, do CDC",
            "lei8078:6 lei8078:14 lei8078:39 lei8078:42",
        ),
        ("arts. 1.694 a 1.696 do Código\nCivil brasileiro", "lei10406:1694 lei10406:1695 lei10406:1696"),
        ("arts. 300 e seguintes do novo CPC", "lei13105:300"),
        ("ART. 217-A, CAPUT, DO CÓDIGO PENAL", "dl2848:217-a"),
        ("art. 251 do Código Penal Militar", "dl1001:251"),
        ("art. 273 do CPC/73 e art. 159 do Código Civil de 1916", "lei5869:273 lei3071:159"),
        ("(art. 14, CDC)", "lei8078:14"),
        ("art. 20 da lei 8742/93", "lei8742:20"),
        ("CF, art. 37, § 6º; Lei 6938/81, art. 14", "cf:37 lei6938:14"),
        ("CF, art. 5º, CDC, art. 6º", "cf:5 lei8078:6"),
        ("O Código Civil prevê, em seu art. 186, que", "lei10406:186"),
        ("art. 186 do CC. Já o art. 927 do mesmo diploma", "lei10406:186 lei10406:927"),
        ("o CDC e o art. 3º do contrato", "lei8078"),
        ("art. 3 do Decreto-Lei 911/1969", "dl911:3"),
        ("Decreto 911/69", "dl911"),
        ("art. 7 da Lei Complementar 123/2006", "lc123:7"),
        ("Leis 8.212/91 e 8.213/91", "lei8212 lei8213"),
        ("a Lei Maria da Penha", "lei11340"),
        ("Lei Estadual 8.078/90, Lei 8.078/2015", "lei8078-estadual lei8078-15"),
        ("art. 7º da Constituição", "cf:7"),
        ("art. 115 da Constituição do Estado", ""),
        ("cf. o art. 5º, motor de 150 cc", ""),
    ],
)
def test_articles_are_tied_to_their_statute(text, expected):
    assert keys(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Súmula 385 do STJ", "stj:sumula385"),
        ("Súmulas nºs 5 e 7/STJ", "stj:sumula5 stj:sumula7"),
        ("súmula nº 331, IV, do C. TST", "tst:sumula331"),
        ("o Superior Tribunal de Justiça editou a Súmula 479", "stj:sumula479"),
        ("o STJ afastou a Súmula 12 do TJSP", ""),
        ("Súmula Vinculante 4", "stf:sv4"),
        ("OJ 394 da SDI-1 e OJ 130 da SBDI-II", "tst:oj394 tst:oj130-sdi2"),
        ("Tema 1.102 do STF e Tema Repetitivo 952", "stf:tema1102 stj:tema952"),
        ("REsp 1.061.530/RS e RE 574.706", "stj:resp1061530 stf:re574706"),
        ("pagou à ré 500 reais", ""),
    ],
)
def test_case_law_is_tied_to_its_court(text, expected):
    assert keys(text) == expected


def test_a_citation_gives_its_place_statute_and_display_form():
    text = "Fe\u200bre o art. 43, § 2º, da Lei 8.078/90, sem dúvida."
    (citation,) = citations(text)
    assert text[citation.start : citation.end] == "art. 43, § 2º, da Lei 8.078/90"
    assert (citation.statute, citation.display) == ("lei8078", "Código de Defesa do Consumidor, art. 43")


def test_every_name_of_every_known_statute_leads_to_it():
    statutes = table("statutes")
    assert len(statutes) >= 150
    for key, (_, *names) in statutes.items():
        for name in names:
            assert keys(f"art. 2º da {name}") == f"{key}:2", name


@pytest.mark.parametrize(
    ("norm", "article", "expected"),
    [
        ("cp", "155, § 4o.", "dl2848:155"),
        ("Lei: 11.101/05", "Art. 73 e 74.", "lei11101:73 lei11101:74"),
        ("Lei nº 10.406/02 (Código Civil) -", "arts. 803 a 805;", "lei10406:803 lei10406:804 lei10406:805"),
        ("CF1988; L 8.212/1991", "195, I, a ; 22, II", "cf:195 lei8212:22"),
        ("CF; CTN", "CTN, art. 77; CF, art. 145, II", "lei5172:77 cf:145"),
        ("LDB; ECA", "art. 12, VI (LDB); art. 53, V (ECA)", "lei9394:12 lei8069:53"),
        ("ECA e CC", "39 do ECA e 1.618 do CC", "lei8069:39 lei10406:1618"),
        ("L 8.112/1990", "81, VI; 91", "lei8112:81 lei8112:91"),
        ("6.015", "", "lei6015"),
        ("Sum 575 STF", "", "stf:sumula575"),
        ("Portaria 53/97", "2º", ""),
        ("", "", ""),
    ],
)
def test_the_tables_columns_give_the_same_keys(norm, article, expected):
    assert " ".join(table_keys(norm, article)) == expected


@pytest.mark.shared_data
def test_nearly_every_norm_of_the_whole_table_gives_a_key():
    with (SHARED / "tpu" / "assuntos.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["norm"]]
    assert sum(bool(table_keys(row["norm"], row["article"])) for row in rows) > 0.95 * len(rows)
