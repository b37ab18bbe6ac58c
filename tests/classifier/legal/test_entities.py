from decimal import Decimal

import pytest

from classifier.legal.entities import entities
from tests.classifier.legal.samples import CONSUMER, SHAPES


def parties(text):
    found = entities(text)
    return [party.text for party in found.claimants], [party.text for party in found.defendants]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_petition_states_its_parties_articles_and_value(shape):
    text = SHAPES[shape](CONSUMER)
    found = entities(text)
    assert parties(text) == (["JOANA PRADO WOJCIK"], ["BANCO HORIZONTE S.A."])
    assert [citation.key for citation in found.citations] == ["lei8078:43", "lei10406:186", "lei10406:927"]
    assert found.claim_value == Decimal("15300.50")


@pytest.mark.parametrize(
    ("text", "claimants", "defendants"),
    [
        ("Ana Lima ajuizou ação de cobrança contra Rui Melo, alegando", ["Ana Lima"], ["Rui Melo"]),
        (
            "Trata-se de ação de despejo proposta por Ana Lima em face de Rui Melo.",
            ["Ana Lima"],
            ["Rui Melo"],
        ),
        (
            "BIA LIMA, menor, representada por sua mãe ANA LIMA, brasileira, vem propor AÇÃO DE ALIMENTOS "
            "EM FACE DE RUI MELO, brasileiro, e de EVA MELO, brasileira, pelos fatos a seguir.",
            ["BIA LIMA"],
            ["RUI MELO", "EVA MELO"],
        ),
        (
            "AO JUÍZO DA VARA DO TRABALHO DE BELO\nHORIZONTE - MG\nRITO SUMARÍSSIMO\nANA LIMA, brasileira, "
            "filha de Eva Lima, nascida em 1990, vem propor\nRECLAMAÇÃO TRABALHISTA\ncontra K.S.L., menor",
            ["ANA LIMA"],
            ["K.S.L."],
        ),
        ("Comprei e não recebi.", [], []),
    ],
)
def test_each_party_is_put_on_its_side(text, claimants, defendants):
    assert parties(text) == (claimants, defendants)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("VALOR DA CAUSA: R$ 1.000", "1000"),
        ("Atribui-se à presente causa, para fins fiscais, o valor de\nR$2500,5.", "2500.5"),
        ("Dá à causa o valor de R$ 1,5 milhão", "1500000"),
        ("A causa do dano custou R$ 80,00", None),
        ("Dá-se à causa o valor de R$ ____", None),
    ],
)
def test_the_claims_value_is_read_in_reais(text, value):
    assert entities(text).claim_value == (value and Decimal(value))


def test_an_article_cited_twice_is_listed_once():
    assert len(entities("art. 14 do CDC e, de novo, art. 14 da Lei 8.078/90").citations) == 1
