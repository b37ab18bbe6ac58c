import html
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from classifier.legal.structure import structure
from classifier.ranking.results import Passage
from tests import texts
from tests.webapp import calls
from webapp.petitions.models import Petition
from webapp.petitions.search import page_of
from webapp.review.markup import marked_up


@pytest.fixture
def two(clerk, ready):
    return ready(
        clerk,
        texts.SICK_PAY + "\nauxílio-doença da 77ª agência",
        "Inicial_Simão.txt",
        number=texts.case_number(12),
    ), ready(clerk, texts.EVICTION)


@pytest.mark.parametrize(
    "query",
    [
        "INCAPACIDADE temporaria",
        "auxílio-doença",
        "77ª agencia",
        "simao",
        "Inicial_Simão.txt",
        '"inss',
        texts.case_number(12),
        "0000012",
        re.sub(r"\D", "", texts.case_number(12)),
    ],
)
def test_search_ignores_case_accents_and_punctuation(clerk, two, query):
    assert calls.listed(clerk, q=query) == [two[0].pk]


def test_search_wants_every_word_and_combines_with_filters(clerk, two):
    assert calls.listed(clerk, q="despejo incapacidade") == []
    calls.decide(clerk, two[1], "14915")
    assert calls.listed(clerk, q="exemplo", state="ready") == [two[0].pk]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text(
        st.sampled_from("ab ç\"'*:()^-&|!<>\\%_ORNEAD5.²ǅ") | st.characters(codec="utf-8", min_codepoint=1),
        max_size=30,
    )
)
def test_whatever_is_typed_stays_text(query):
    assert page_of(Petition.objects.all(), query=query, size=5).petitions == []


@pytest.mark.parametrize("query", ["", "bagagem"])
def test_pages_follow_one_another_without_gaps_or_repeats(clerk, colleague, ready, query):
    mine = [ready(clerk if n % 3 == 0 else colleague, texts.lost_luggage(n), sealed=True) for n in range(10)][
        ::3
    ]
    found, url = [], f"/api/v1/petitions/?page_size=1&q={query}"
    while url:
        page = clerk.api.get(url).json()
        found, url = found + [row["id"] for row in page["results"]], page["next"]
    assert found == [petition.pk for petition in reversed(mine)]


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("7781", "7781"),
        ("nome sujo", "6226"),
        ("protesto indevdo", "7781"),
        ("PENSAO POR MORTE", "6104"),
        ("usucap extra", "10458"),
    ],
)
def test_the_picker_finds_by_code_everyday_words_and_typos(clerk, ready, query, code):
    picks = clerk.pages.get(f"/petitions/{ready(clerk, texts.SICK_PAY).pk}/picker/", {"q": query}).context[
        "picks"
    ]
    assert code in [pick.label.code for pick in picks[:2]]


def test_the_picker_orders_namesakes_and_the_tree_by_fit_to_the_petition(clerk, ready):
    for text, root in ((texts.OVERTIME, "864"), (texts.CREDIT_LISTING, "1156")):
        url = f"/petitions/{ready(clerk, text).pk}/picker/"
        assert (
            clerk.pages.get(url, {"q": "indenização por dano moral"})
            .context["picks"][0]
            .label.ancestors[0]
            .code
            == root
        )
        assert clerk.pages.get(url).context["picks"][0].label.code == root


def test_choosing_an_area_ranks_within_it(clerk, ready):
    screen = clerk.pages.get(f"/petitions/{ready(clerk).pk}/case/", {"root": "899"}).context["screen"]
    assert {option.label.ancestors[0].code for option in screen.advice.options} == {"899"}


def test_a_pasted_text_is_ranked_and_not_stored(clerk):
    assert (
        clerk.pages.post("/try/", {"text": texts.EVICTION}).context["advice"].options[0].label.code == "14915"
    )
    answer = clerk.api.post(
        "/api/v1/classify/", {"text": texts.EVICTION, "top": 2}, content_type="application/json"
    )
    assert [len(answer.json()["subjects"]), Petition.objects.count()] == [2, 0]


@given(
    st.text("a<>&\"'/p \nÇ😀", max_size=60),
    st.lists(st.tuples(st.integers(0, 70), st.integers(0, 20)), max_size=6),
)
def test_marking_up_keeps_the_text_and_adds_no_tag_of_its_authors(text, spans):
    passages = [[Passage(start, start + length, 1)] for start, length in spans]
    marked = marked_up(text, structure(text), passages)
    bare = re.sub(r'</?p>|<span (class|data-anchor)="[\w -]+">|</span>', "", marked)
    assert "<" not in bare
    assert html.unescape(bare) == text.replace("\n", "")
