from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from classifier.encoder.options import Options, Strategy
from classifier.encoder.windows import Cutter
from tests.classifier.encoder import tiny


def cut(text, **options):
    (windows,) = Cutter(tiny.tokenizer(), Options(**options)).cut([text])
    return [[tiny.WORDS[token] for token in window] for window in windows]


@given(st.integers(0, 90), st.integers(0, 90), st.integers(8, 40), st.integers(0, 50))
def test_windows_fit_and_miss_no_word(before, after, window, overlap):
    text = "dano " * before + "fiador " + "dano " * after
    windows = cut(text, strategy=Strategy.MEAN, window=window, overlap=overlap)
    assert all(len(one) <= window and (one[0], one[-1]) == ("[CLS]", "[SEP]") for one in windows)
    assert any("fiador" in one for one in windows)


@given(st.text(), st.sampled_from(Strategy))
def test_any_text_has_a_window(text, strategy):
    assert cut(text, strategy=strategy, window=8)


def test_a_text_is_cut_the_same_alone_or_with_others():
    parts = ["", "dano " * 9, "\nDOS FATOS\nfiador", "\nDO DIREITO\njuros juros", "\nDOS PEDIDOS\ntarifa"]
    texts = ["".join(three) for three in permutations(parts, 3)]
    cutter = Cutter(tiny.tokenizer(), Options(window=8, budget=8))
    assert [one.tolist() for one in cutter.cut(texts)] == [cutter.cut([text])[0].tolist() for text in texts]


def test_a_small_budget_goes_to_the_title_the_facts_and_the_requests():
    text = (
        f"EXCELENTÍSSIMO SENHOR JUIZ DA VARA CÍVEL\nFULANO, brasileiro, {'prova ' * 50}vem propor\n"
        f"AÇÃO DE COBRANÇA DE ALUGUEL\nem face de BELTRANO\nDOS FATOS\nO fiador {'dano ' * 200}.\n"
        f"DO DIREITO\nOs {'juros ' * 200}.\nDOS PEDIDOS\nRequer a tarifa {'valor ' * 200}."
    )
    words = {word for window in cut(text, window=32, budget=60) for word in window}
    assert words & {"aluguel", "fiador", "tarifa", "juros", "prova"} == {"aluguel", "fiador", "tarifa"}


def test_the_encoder_sees_no_name():
    for strategy in Strategy:
        (words,) = cut("JOAQUIM BARRETO LEMOS, brasileiro, casado, pede aluguel.", strategy=strategy)
        assert ("joaquim" in words, "nome" in words) == (False, True)
