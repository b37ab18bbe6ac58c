import pytest

from classifier.legal.normalise import normalise


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("item 02 do art. 473 da CLT", "item 02 do artigo 473 da Consolidação das Leis do Trabalho"),
        (
            "art.\n\n\n1º da Lei 13.819 de 2019",
            "artigo 1 da Política Nacional de Prevenção da Automutilação e do Suicídio",
        ),
    ],
)
def test_the_published_examples_come_out_exactly(written, standard):
    assert normalise(written).text == standard


@pytest.mark.parametrize(
    "written",
    [
        "Lei 8.245/91",
        "Lei nº 8245/1991",
        "LEI FEDERAL N.º 8.245, de 18 de outubro de 1991",
        "Lei n. 8.245, de 18.10.1991",
        "lei de\r\nlocações",
        "Lei do Inquilinato (Lei 8.245/91)",
    ],
)
def test_a_statute_has_one_name_however_it_is_written(written):
    assert normalise(written).text == "Lei do Inquilinato"


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("Art.5º, §§ 1º e 2º, da CF/88", "Artigo 5, parágrafos 1 e 2, da Constituição Federal"),
        ("Lei nº 9999/1999", "Lei 9.999/1999"),
        ("Lei Municipal 8.078/90", "Lei Municipal 8.078/90"),
        ("Súm. 385/STJ", "Súmula 385 do Superior Tribunal de Justiça"),
        ("REsp n.º 1061530", "Recurso Especial 1.061.530"),
        ("pediu ao INSS.", "pediu ao Instituto Nacional do Seguro Social."),
        ("o 13º salário (doc. nº 3)", "o décimo terceiro salário (documento número 3)"),
        ("a “dívida” – **paga**", 'a "dívida" - paga'),
        ("cf. fls. 3, despejo CC cobrança", "cf. folhas 3, despejo CC cobrança"),
        ("a constituição em mora", "a constituição em mora"),
    ],
)
def test_abbreviations_signs_and_references_are_standardised(written, standard):
    assert normalise(written).text == standard


@pytest.mark.parametrize(
    ("written", "repaired"),
    [
        ("  a inde-\nnização   foi\nnegada.\n\n\nOutro dia ", "a indenização foi negada.\nOutro dia"),
        ("o auxílio-\ndoença; trata-\nse", "o auxílio-doença; trata-se"),
        ("bene\ufb01\u0301cio", "beneficio"),
        ("ac\u0327a\u0303o de des\u200bpejo", "ação de despejo"),
        ("D O S   F A T O S", "DOS FATOS"),
        ("A Ç Ã O D E D E S P E J O", "AÇÃO DE DESPEJO"),
        ("\uf0b7 um\titem", "um item"),
        ("", ""),
    ],
)
def test_layout_is_repaired(written, repaired):
    assert normalise(written).text == repaired


@pytest.mark.parametrize(
    ("normalised", "original"),
    [("indenização", "inde-\nnização"), ("artigo", "art."), ("Defesa", "CDC"), ("devida", "de\u200bvida")],
)
def test_a_normalised_word_maps_back_to_what_was_written(normalised, original):
    text = "  A inde-\nnização do   art. 6º do CDC é de\u200bvida."
    result = normalise(text)
    at = result.text.index(normalised)
    start, end = result.original_span(at, at + len(normalised))
    assert text[start:end] == original
