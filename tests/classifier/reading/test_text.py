import gzip
import json
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.reading import limits
from classifier.reading.document import Cover, Document, Format, Kind
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.text import read_text
from tests.classifier.reading import samples
from tests.classifier.reading.samples import ADDRESSEE, LONG, OPENING, SHORT, STATE_NUMBER
from tests.reference import SHARED

MENTIONS = (
    "Assunto: Indenização por dano moral",
    f"Processo nº: {STATE_NUMBER}\nAssunto: cobrança\nValor da causa: R$ 1.000,00",
    "SEGREDO DE JUSTIÇA",
    "Assunto: alimentos\nSegredo de justiça: sim\nJustiça gratuita: sim",
    "Requer que o feito tramite em segredo de justiça.",
    "O recibo está às\nfls. 3\ndos autos, e a nota às\nfls. 7",
    "A nota fiscal (Num. 12345678 - Pág. 3) prova a compra.",
    f"Veja-se o laudo (Processo {samples.FEDERAL_NUMBER}/RS, Evento 1, LAUDO2, Página 4).",
    "O contrato foi\nassinado digitalmente por terceiro em 03/02/2025 às 10:15\nsem a ciência da autora.",
    "Assinado digitalmente por ambas as partes em 03/02/2025, o contrato nunca foi cumprido.",
    "Assinado digitalmente por terceiro, o contrato foi registrado em 03/02/2025 às 10:15.",
    "Documento assinado digitalmente conforme a MP 2.200-2 presume-se verdadeiro.",
    'O carimbo diz "Este documento é cópia do original, assinado digitalmente por Bruno".',
    "https://www.exemplo.jus.br/jurisprudencia/123",
    "Número do documento: 4455",
    "Pede deferimento.\nAnexos:\nComprovante de protocolo\nValor da causa: R$ 10,00",
    "2025",
)


def test_a_clean_text_comes_out_whole():
    assert read_text(LONG) == Document(LONG, Format.TEXT)


@pytest.mark.parametrize("layout", ["{0}\n{1}\n{2}", "{1}\n{0}\n{2}", "{1}\n{2}\n{0}", "{0}\n{2}"])
@pytest.mark.parametrize("mention", MENTIONS)
def test_a_petition_keeps_what_only_resembles_a_cover_or_a_stamp(mention, layout):
    text = layout.format(mention, ADDRESSEE, OPENING)
    assert read_text(text) == Document(text, Format.TEXT)


@pytest.mark.parametrize(
    ("messy", "plain"),
    [
        ("\ufeffpen\u200bsão\u2060 ali\xadmen\0tí\ud800cia", "pensão alimentícia"),
        ("a\xa0\xa0b\t c \r\n  d\re\u2028f", "a b c\nd\ne\nf"),
        (unicodedata.normalize("NFD", "ação de órfão"), "ação de órfão"),
        ("\ufb01ança, art. 5º, 1ª Vara, m², § 2º, c/c", "fiança, art. 5º, 1ª Vara, m², § 2º, c/c"),
        ("\uf0b7 item\ue123\n\n\n\noutro", "• item\n\noutro"),
        ("inde-\nnização e con\ufffetrato", "indenização e contrato"),
        ("auxílio-\ndoença, ex-\nmarido, segunda-\nfeira", "auxílio-doença, ex-marido, segunda-feira"),
        ("requer-\nse, trata-\n-se, citá-\nlo, deu-\nlhe", "requer-se, trata-se, citá-lo, deu-lhe"),
        (
            "análi-\nse, interes-\nse, parce-\nla, deta-\nlhe, ex-\ntrato",
            "análise, interesse, parcela, detalhe, extrato",
        ),
        ("o porta-malas e o porta-\nmalas", "o porta-malas e o porta-malas"),
        ("os seguintes-\na) primeiro", "os seguintes-\na) primeiro"),
    ],
)
def test_characters_are_made_plain_and_broken_words_mended(messy, plain):
    assert read_text(messy).text == plain


@pytest.mark.parametrize(
    "stamp",
    [
        "Assinado eletronicamente por: ANA EXEMPLO - 03/02/2025 10:15:00     Num. 12345678 - Pág. 1",
        "Num. 12345678 - Pág. 1\nAssinado eletronicamente por: ANA EXEMPLO - 03/02/2025 10:15:00",
        "Num. 12345678 - Pág. 1Assinado eletronicamente por: ANA EXEMPLO - 03/02/2025 10:15:00",
        "Este documento foi gerado pelo usuário 000.***.***-00 em 04/02/2025 09:00:00",
        "Assinado eletronicamente por: ANA EXEMPLO - Juntado em: 03/02/2025 10:15:00 - a1b2c3d\nFls.: 2",
        "Documento assinado eletronicamente por ANA EXEMPLO, em 03/02/2025, às 10:15:00 - a1b2c3d",
        "ID. a1b2c3d - Pág. 2",
        "Assinado digitalmente por ANA EXEMPLO em 03/02/2025",
        "Documento assinado eletronicamente por ANA EXEMPLO, na forma do art. 1º da Lei 11.419/2006.",
        "Documento assinado digitalmente, conforme MP nº 2.200-2/2001, Lei nº 11.419/2006,\n"
        "resolução do Projudi\n"
        "Validação deste em https://projudi.exemplo.jus.br/projudi/ - Identificador: PJAB1 CD234",
        samples.esaj_stamp().replace(", ", ",\n"),
        "Para conferir o original, acesse o site <endereço>, informe o processo 1 e código AbC123x.\n"
        "Este documento é cópia do original, assinado digitalmente por ANA, "
        "liberado nos autos em 03/02/2025 às 10:15 .",
        "\n".join(samples.esaj_stamp()),
        "\n".join(reversed(samples.esaj_stamp())),
        "Página 1 de 2",
    ],
)
def test_a_stamp_in_the_middle_of_a_sentence_is_removed(stamp):
    assert read_text(f"{ADDRESSEE}\nA autora pagou\n{stamp}\ntodas as parcelas.").text == (
        f"{ADDRESSEE}\nA autora pagou\ntodas as parcelas."
    )


def test_a_margin_stamp_spliced_into_a_line_is_removed():
    document = read_text(f"A autora pagou {samples.esaj_stamp()} todas as parcelas.")
    assert document.text.split() == ["A", "autora", "pagou", "todas", "as", "parcelas."]
    assert document.cover == Cover(STATE_NUMBER)


def test_a_letterhead_between_copied_pages_is_removed():
    facts = samples.facts(3)
    pages = [f"{samples.LETTERHEAD}\n{text}\nPágina {number} de 3" for number, text in enumerate(facts, 1)]
    assert read_text("\n".join(pages)).text == "\n".join(facts)


@pytest.mark.parametrize(
    ("opening", "kind"),
    [
        (
            "JOANA vem, respeitosamente, interpor o presente\nAGRAVO DE INSTRUMENTO\ncontra a decisão.",
            Kind.APPEAL,
        ),
        ("RAZÕES DE APELAÇÃO\nA sentença merece reforma.", Kind.APPEAL),
        ("Agravante: Joana\nAgravada: Loja", Kind.APPEAL),
        (
            "Ação de cobrança\nLOJA, nos autos da ação que lhe move Joana, vem apresentar sua CONTESTAÇÃO.",
            Kind.DEFENCE,
        ),
        ("BRUNO vem oferecer resposta à acusação.", Kind.DEFENCE),
        ("JOANA vem propor ação, pois teve de interpor recurso administrativo.", None),
        ("JOANA vem opor EMBARGOS À EXECUÇÃO, e não apresentar defesa.", None),
        ("JOANA vem pedir a citação da ré para, querendo, apresentar contestação.", None),
        ("AÇÃO DE DESPEJO\nAPELAÇÃO CÍVEL. LOCAÇÃO. FALTA DE PAGAMENTO.", None),
    ],
)
def test_appeals_and_defences_are_told_from_petitions(opening, kind):
    assert read_text(f"{ADDRESSEE}\n{opening}").looks_like == kind


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", Reason.EMPTY),
        (" \n\u200b\f", Reason.BLANK),
        ("<p>&nbsp;</p>", Reason.BLANK),
        ("a" * (limits.MAX_TEXT_CHARACTERS + 1), Reason.TOO_MUCH_TEXT),
        ("a\f" * (limits.MAX_PAGES + 1), Reason.TOO_MANY_PAGES),
    ],
    ids=lambda value: value[:16],
)
def test_text_without_a_petition_or_past_a_limit_is_refused(text, reason):
    with pytest.raises(Unreadable) as caught:
        read_text(text)
    assert caught.value.reason == reason


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(), max_size=12) | st.sampled_from([*MENTIONS, "\n", "\f", "-\n"])))
def test_any_text_keeps_the_petition_it_follows_and_nothing_invisible(pieces):
    text = read_text(f"{SHORT}\n{''.join(pieces)}").text
    assert text.startswith(SHORT)
    assert {each for each in text if unicodedata.category(each)[0] in "CZ"} <= {" ", "\n"}


@pytest.mark.shared_data
def test_no_word_of_a_reference_text_is_lost():
    corpus = SHARED / "corpus"
    with gzip.open(corpus / "claims-dev.jsonl.gz") as claims:
        rows = [*(corpus / "petitions.jsonl").read_bytes().splitlines(), *claims]
    for text in (json.loads(row)["text"] for row in rows):
        if "conferir o original" not in text and "cópia do original" not in text:
            letters = filter(str.isalnum, unicodedata.normalize("NFC", text))
            assert list(filter(str.isalnum, read_text(text).text)) == list(letters)


def test_the_callers_side_loads_no_file_libraries():
    script = (
        "import sys; from classifier.reading import sandbox, text, tools; text.read_text('texto');"
        "tools.missing_tools(); print({'pypdfium2', 'PIL', 'lxml', 'tesserocr', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
