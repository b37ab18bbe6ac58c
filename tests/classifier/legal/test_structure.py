import pytest

from classifier.legal.structure import Kind, structure
from classifier.taxonomy.tree import Branch
from tests.classifier.legal.samples import CONSUMER, LABOUR, SHAPES


def kind_of(word, text):
    at = text.index(word)
    return next(span.kind for span in structure(text).spans if span.start <= at < span.end)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_petition_has_the_same_parts_in_any_shape(shape):
    text = SHAPES[shape](CONSUMER)
    found = structure(text)
    assert found.branch is Branch.STATE
    assert found.title.text == "AÇÃO DECLARATÓRIA DE INEXISTÊNCIA DE DÉBITO C/C INDENIZAÇÃO POR DANOS MORAIS"
    assert [heading.text for heading in found.headings] == [
        "DA JUSTIÇA GRATUITA",
        "DOS FATOS",
        "DO DIREITO",
        "DOS PEDIDOS",
    ]
    expected = {
        "VARA": Kind.ADDRESSEE,
        "professora": Kind.PARTIES,
        "DECLARATÓRIA": Kind.TITLE,
        "privado": Kind.PARTIES,
        "sustento": Kind.BOILERPLATE,
        "geladeira": Kind.FACTS,
        "ofende": Kind.GROUNDS,
        "TELEFONIA": Kind.PRECEDENT,
        "operadora": Kind.PRECEDENT,
        "abalo": Kind.GROUNDS,
        "contestar": Kind.BOILERPLATE,
        "apontamento": Kind.REQUESTS,
        "honorários": Kind.BOILERPLATE,
        "março": Kind.BOILERPLATE,
    }
    assert {word: kind_of(word, text) for word in expected} == expected


@pytest.mark.parametrize("shape", SHAPES)
def test_the_headings_of_a_labour_petition_are_its_claims(shape):
    found = structure(SHAPES[shape](LABOUR))
    assert (found.branch, found.title.text) == (Branch.LABOUR, "RECLAMAÇÃO TRABALHISTA")
    claims = [heading.text for heading in found.headings if heading.kind is Kind.GROUNDS]
    assert claims == ["DAS HORAS EXTRAS", "ADICIONAL DE PERICULOSIDADE"]


@pytest.mark.parametrize(
    ("addressee", "branch"),
    [
        ("EXMO(A). SR(A). JUIZ(A) FEDERAL DO JUIZADO ESPECIAL FEDERAL DE NATAL", Branch.FEDERAL),
        ("Ao Juízo da __ Vara da Subseção Judiciária de Bauru", Branch.FEDERAL),
        ("EXCELENTÍSSIMO SENHOR JUIZ FEDERAL DA VARA DO TRABALHO DE BAURU", Branch.LABOUR),
        ("MM. JUÍZO DA 3ª VARA DO TRABALHO DE BAURU", Branch.LABOUR),
        ("À ___ VARA DO TRABALHO DE BAURU", Branch.LABOUR),
        ("AO DOUTO JUÍZO DA VARA DE ACIDENTES DO TRABALHO DA COMARCA DE SANTOS", Branch.STATE),
        ("Excelentíssimo Senhor Juiz de Direito da Vara da Fazenda do Distrito Federal", Branch.STATE),
        ("AO JUIZADO ESPECIAL CÍVEL DE BAURU", Branch.STATE),
        ("EXCELENTÍSSIMO SENHOR JUIZ ELEITORAL DA COMARCA DE BAURU", None),
        ("A vara de pescar chegou quebrada ao tribunal do trabalho", None),
    ],
)
def test_the_addressee_implies_a_branch(addressee, branch):
    assert structure(f"{addressee}\n\nFulano, brasileiro, servidor federal, vem expor.").branch is branch


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Ana ajuizou ação de despejo c.c. cobrança em face de Rui.", "ação de despejo c.c. cobrança"),
        ("Trata-se de ação de usucapião, proposta por Ana.", "ação de usucapião"),
        ("Ana opôs embargos à execução que lhe move Rui.", "embargos à execução"),
        ("Ana propôs, em face de Rui Lima, ação monitória, alegando que", "ação monitória"),
        ("vem impetrar MANDADO DE SEGURANÇA contra ato do Prefeito", "MANDADO DE SEGURANÇA"),
        ("vem oferecer DENÚNCIA em desfavor de Rui", "DENÚNCIA"),
        ("vem propor\n\nREVISIONAL DE ALIMENTOS\n\nem face de Rui", "REVISIONAL DE ALIMENTOS"),
        ("vem propor\nA Ç Ã O  D E  D E S P E J O\nem face de Rui", "AÇÃO DE DESPEJO"),
        (
            "vem propor\nAÇÃO DE GUARDA\n\nC/C ALIMENTOS\n\nI - DOS FATOS\nO casal",
            "AÇÃO DE GUARDA C/C ALIMENTOS",
        ),
        (
            "vem propor AÇÃO DE GUARDA, VISITAS E ALIMENTOS, em face de Rui",
            "AÇÃO DE GUARDA, VISITAS E ALIMENTOS",
        ),
        ("PEDIDO LIMINAR\n\nAna vem propor\n\nAÇÃO POPULAR\n\ncontra Rui", "AÇÃO POPULAR"),
        ("vem requerer a abertura de\n\nINVENTÁRIO\n\ndos bens deixados", "INVENTÁRIO"),
        ("AÇÃO DE COBRANÇA\nAna é credora de Rui.", "AÇÃO DE COBRANÇA"),
        ("Ana ajuizou a presente ação em face de Rui, alegando atraso.", None),
        ("oferece DENÚNCIA POR CONTRABANDO contra Rui", "DENÚNCIA POR CONTRABANDO"),
        ("A ação do vento derrubou o muro.", None),
    ],
)
def test_the_actions_title_is_found_where_there_is_one(text, title):
    found = structure(text).title
    assert (found and found.text) == title


def test_a_summary_without_headings_is_told_apart_by_its_wording():
    text = (
        "Ana Lima ajuizou ação de cobrança em face de Seguros Alfa, alegando que sofreu um acidente. "
        "A seguradora pagou só uma parte. Requereu a diferença da indenização, além de custas e honorários."
    )
    kinds = [kind_of(word, text) for word in ("Lima", "Alfa", "acidente", "diferença", "honorários")]
    assert kinds == [Kind.PARTIES, Kind.PARTIES, Kind.FACTS, Kind.REQUESTS, Kind.BOILERPLATE]


def test_a_table_of_contents_and_a_running_head_are_not_headings():
    page = "DIREITO DO CONSUMIDOR\n\nO texto da página segue por aqui.\n\n"
    text = f"\n1 DOS FATOS\n2 DOS PEDIDOS\n\nDOS FATOS\n\nHouve atraso na entrega.\n\n{page * 3}DOS PEDIDOS\n"
    assert [heading.text for heading in structure(text).headings] == ["DOS FATOS", "DOS PEDIDOS"]


def test_a_claim_is_a_heading_without_capitals_or_above_a_quoted_headnote():
    text = (
        "Foi dispensada.\n03 – INSALUBRIDADE – GRAU MÁXIMO DEVIDO\nLimpava banheiros. Nesse sentido:\n"
        "RECURSO DE REVISTA. LIMPEZA\nDE BANHEIROS DE GRANDE CIRCULAÇÃO. É devido. (TST, Relator: Rui Lima)\n"
        "Faz jus ao adicional.\nHoras extras\nTrabalhava demais."
    )
    headings = [heading.text for heading in structure(text).headings]
    assert headings == ["INSALUBRIDADE – GRAU MÁXIMO DEVIDO", "Horas extras"]
    assert [kind_of(word, text) for word in ("Limpava", "CIRCULAÇÃO")] == [Kind.GROUNDS, Kind.PRECEDENT]


def test_a_judgment_cited_in_passing_does_not_swallow_the_argument():
    text = "Ocorre isto:\nO banco cobrou tarifa (STJ, REsp 1.251.331, Rel. Min. Ana Lima) e lucrou."
    assert [kind_of(word, text) for word in ("tarifa", "REsp")] == [Kind.FACTS, Kind.PRECEDENT]


def test_a_text_with_no_marks_is_all_facts():
    assert structure("comprei e não recebi").spans == ((0, 20, Kind.FACTS),)
    assert structure("").spans == ()
