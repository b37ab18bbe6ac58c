import pytest

from classifier.legal.masking import mask, masked_spans
from classifier.legal.terms import terms
from tests.classifier.legal.samples import CONSUMER, SHAPES


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("O autor JOSÉ CARLOS DA SILVA pagou.", "O autor [NOME] pagou."),
        ("Disse Maria das Dores\nAlbuquerque que sim.", "Disse [NOME] que sim."),
        ("Ouviu Rosa Campos e João P. d'Ávila.", "Ouviu [NOME] e [NOME]."),
        ("XERXES QUIBEBE, brasileiro. Depois Xerxes saiu.", "[NOME], brasileiro. Depois [NOME] saiu."),
        ("Vitória Lemos caiu. Vitória chorou.", "[NOME] caiu. [NOME] chorou."),
        ("Falou com a Sra. Zubeide e com Uelinton Kuster.", "Falou com a Sra. [NOME] e com [NOME]."),
        ("Ouviu Valdenir Souza e LUCIVAR KUSTER, brasileiro", "Ouviu [NOME] e [NOME], brasileiro"),
        ("Ana Morais pede DANOS MORAIS. Morais insiste.", "[NOME] pede DANOS MORAIS. [NOME] insiste."),
        ("Viu Ana Lima da Hora com Jocimar.", "Viu [NOME] com [NOME]."),
        ("Contratou Pedro Tovar ontem.", "Contratou [NOME] ontem."),
        ("COMARCA DE SANTOS\nANA LIMA ajuizou", "COMARCA DE SANTOS\n[NOME] ajuizou"),
        ("COMARCA DE SÃO PAULO ANA LIMA, brasileira", "COMARCA DE SÃO [NOME], brasileira"),
        ("O Estado de São Paulo e Ana Lima", "O Estado de São Paulo e [NOME]"),
        ("no Hospital São Lucas, Ana Lima caiu", "no Hospital São Lucas, [NOME] caiu"),
        ("Jo\u200ba\u0303o Sou\u00adza saiu", "[NOME] saiu"),
    ],
)
def test_peoples_names_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("111.222.333-44 e CPF/MF sob o nº 11122233344", "[CPF] e CPF/MF sob o nº [CPF]"),
        ("de 111.222.\n333-44", "de [CPF]"),
        ("11.222.333/0001-44", "[CNPJ]"),
        ("RG nº 1.234.567-X SSP/SP", "RG nº [RG] SSP/SP"),
        ("OAB/SP 123.456", "OAB/SP [OAB]"),
        ("NB 41/123.456.789-0, PIS 120.12345.67-8", "NB [NÚMERO], PIS [NÚMERO]"),
        ("conta corrente nº 1234-5", "conta corrente nº [NÚMERO]"),
        ("na Av. Sete de Setembro, nº 1.200, apto 31, Bairro Ipês, 01310-100.", "na [ENDEREÇO], [CEP]."),
        ("na RUA DOS CRAVOS, 12, em casa", "na [ENDEREÇO], em casa"),
        ("ligou de (11) 98765-4321 e +55 21 3222-1000", "ligou de [TELEFONE] e [TELEFONE]"),
        ("escreveu a ana_lima+1@correio.example.", "escreveu a [E-MAIL]."),
        ("ABC-1234, BRA2E19 e placa abc 1234", "[PLACA], [PLACA] e placa [PLACA]"),
        ("em 1000001-11.2020.8.26.0100.", "em [PROCESSO]."),
        ("cartão 4111 1111 1111 1111", "cartão [NÚMERO]"),
    ],
)
def test_identifiers_and_addresses_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "A Lei Maria da Penha e o Pacto de São José da Costa Rica.",
        "O INSS, a Serasa Experian, o Banco do Brasil e o Município de São Bernardo do Campo.",
        "AÇÃO DE INDENIZAÇÃO POR DANOS MORAIS. Dos Danos Morais e Materiais.",
        "USUCAPIÃO EXTRAORDINÁRIA. PENSÃO VITALÍCIA. ADICIONAL DE INSALUBRIDADE.",
        "Ministério Público, Caixa Econômica Federal e Defensoria Pública da União.",
        "Lei 11.340/2006, CPC-2015, R$ 12.345.678,90, em 01/02/2020, férias de 2019-2020.",
        "O benefício de 100 reais, o processo em 2019 e a conta de 300 reais.",
        "Caiu na rua. Depois veio a R. SENTENÇA.",
    ],
)
def test_legal_wording_bodies_dates_and_sums_are_left_alone(text):
    assert mask(text) == text


def test_the_spans_point_at_what_is_masked():
    text = "\u200bAna Lima, CPF 111.222.333-44"
    found = [(text[start:end], placeholder) for start, end, placeholder in masked_spans(text)]
    assert found == [("Ana Lima", "[NOME]"), ("111.222.333-44", "[CPF]")]


@pytest.mark.parametrize("shape", SHAPES)
def test_nobody_in_a_petition_reaches_its_masked_text_or_terms(shape):
    text = SHAPES[shape](CONSUMER)
    personal = "Joana JOANA PRADO WOJCIK Acácias Caio Nunes 111.222 11000-100 1000001"
    assert [word for word in personal.split() if word in mask(text)] == []
    assert set(terms(personal)).isdisjoint(terms(text, masked=True))
    assert set(terms("Serasa geladeira morais")) <= set(terms(text, masked=True))
