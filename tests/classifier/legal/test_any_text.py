"""What holds for every text, however odd."""

import json
from itertools import chain, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.legal.citations import citations, table_keys
from classifier.legal.entities import entities
from classifier.legal.folding import words_of
from classifier.legal.masking import masked_spans
from classifier.legal.normalise import normalise
from classifier.legal.stemming import stem
from classifier.legal.structure import structure
from classifier.legal.tables import word_list
from classifier.legal.terms import LocatedTerms, terms, terms_by_span
from tests.classifier.legal.samples import CONSUMER, LABOUR, SHAPES
from tests.reference import SHARED

PIECES = [
    *CONSUMER.splitlines(),
    *CONSUMER.split(),
    *[
        "\n",
        "\n\n",
        " ",
        "-\n",
        "\u200b",
        "\u0301",
        "ﬁ",
        "İ",
        "中",
        "😀",
        "\ud800",
        "²",
        "§",
        "**",
        "A B C D E",
    ],
    *[
        "Súmula 7/STJ",
        "Lei 8.078/90",
        "a@b.example",
        "Ementa: ",
        "13º salário",
        "Rua X, 1",
        "propor ",
        "0" * 9,
    ],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)


def check_every_reading(text):
    spans = structure(text).spans
    assert "".join(text[start:end] for start, end, _ in spans) == text
    assert all(one.kind is not other.kind for one, other in pairwise(spans))
    hidden = masked_spans(text)
    assert all(one.end <= other.start for one, other in pairwise(hidden))
    found = entities(text)
    for item in (*hidden, *citations(text), *found.claimants, *found.defendants, *LocatedTerms(text)):
        assert 0 <= item.start < item.end <= len(text)
    for masked in (False, True):
        whole = terms(text, masked=masked)
        assert [term.text for term in LocatedTerms(text, masked=masked)] == whole
        assert list(chain(*terms_by_span(text, [span[:2] for span in spans], masked=masked))) == whole
    normalised = normalise(text)
    start, end = normalised.original_span(0, len(normalised.text))
    assert 0 <= start <= end <= len(text)


def check_terms_are_those_of_the_normalised_text(text):
    stop_words = word_list("stop_words")
    words = [word for word in words_of(normalise(text).text) if word.isalpha() and 1 < len(word) <= 30]
    assert terms(text) == [stem(word) for word in words if word not in stop_words]


@given(texts)
def test_all_readings_of_any_text_agree_and_stay_inside_it(text):
    check_every_reading(text)


@given(texts, texts)
def test_any_table_cells_give_keys_without_repeats(norm, article):
    keys = table_keys(norm, article)
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_fast_terms_are_those_of_the_normalised_text(shape):
    check_terms_are_those_of_the_normalised_text(SHAPES[shape](CONSUMER + LABOUR))


@pytest.mark.shared_data
def test_the_reference_petitions_read_consistently():
    for line in (SHARED / "corpus" / "petitions.jsonl").read_text(encoding="utf-8").splitlines():
        check_terms_are_those_of_the_normalised_text(json.loads(line)["text"])


@pytest.mark.parametrize(
    "unit",
    [
        *"1 \nAa.\u200b",
        "A ",
        "Aa ",
        "A\n",
        "1.",
        "a@",
        "art. 1, ",
        "Súmula 1, ",
        "Rua A ",
        "(TJ Rel. ",
        "propor ",
    ],
)
def test_one_thing_repeated_a_hundred_thousand_times_over_is_read_to_the_end(unit):
    """A pattern that backtracked would run for minutes on these."""
    text = unit * (100_000 // len(unit))
    assert structure(text).spans[-1].end == len(text)
    assert entities(text).claim_value is None
    assert len(terms(text, masked=True)) <= len(terms(text))
    assert len(normalise(text).text) <= 4 * len(text)


def test_a_petition_at_the_end_of_a_two_megabyte_line_is_still_read():
    text = "palavra " * 250_000 + SHAPES["one line"](CONSUMER)
    assert "lei8078:43" in [citation.key for citation in citations(text)]
    assert structure(text).headings[-1].text == "DOS PEDIDOS"
    assert "joan" not in terms(text, masked=True)
