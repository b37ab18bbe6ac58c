import pytest

from classifier.legal.terms import LocatedTerms, fold, terms, terms_by_span


def test_folding_drops_case_accents_and_invisible_characters():
    assert fold("AÇÃO de Indeniza\u200bc\u0327ão ﬁscal") == "acao de indenizacao fiscal"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("danos morais", "DANO MORAL"),
        ("as ações indevidas", "acao indevido"),
        ("aluguéis, bens e valores", "aluguel bem valor"),
        ("FGTS", "Fundo de Garantia do Tempo de Serviço"),
        ("art. 5º da Lei 8.245/91", "artigo da Lei de Locações"),
        ("13º salário", "décimo terceiro salário"),
    ],
)
def test_spellings_of_one_thing_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


def test_stop_words_and_numbers_go_but_negation_stays():
    assert terms("ele não o fez, sem 123 ou AB12") == ["nao", "fez", "sem"]


def test_a_term_points_at_what_was_written():
    text = "O\u200b des-\npejo do CC"
    found = [(term.text, text[term.start : term.end]) for term in LocatedTerms(text)]
    assert found == [("despej", "des-\npejo"), ("codig", "CC"), ("civil", "CC")]


def test_a_word_cut_by_a_span_belongs_to_the_span_where_it_starts():
    assert terms_by_span("dano moral puro", [(0, 7), (7, 15)]) == [["dan", "moral"], ["pur"]]
