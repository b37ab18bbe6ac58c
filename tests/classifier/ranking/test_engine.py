import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from classifier.ranking.engine import Engine
from classifier.ranking.results import Query
from classifier.taxonomy.tree import Branch, Subject, Taxonomy
from tests.classifier.ranking.conftest import first
from tests.classifier.ranking.petitions import EVICTION, KINDS, LISTING, NOT_PETITIONS, OVERTIME, SICK_PAY

MORAL_DAMAGES = "Ação de indenização por danos morais. {} Requer a reparação do dano moral sofrido."


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.code)
def test_common_petitions_get_their_subject_first(engine, kind):
    assert first(engine, kind.petition(999)).code == kind.code


@pytest.mark.parametrize(
    ("facts", "root"),
    [
        ("O consumidor foi humilhado na loja do fornecedor, em falha na prestação do serviço.", "1156"),
        ("O vizinho a ofendeu com xingamentos diante de todos, ferindo a sua honra.", "899"),
        ("A Fazenda do Estado responde pela prisão ilegal e pela agressão dos policiais militares.", "9985"),
        ("O reclamante, empregado da reclamada, era humilhado pelo empregador no trabalho.", "864"),
    ],
)
def test_context_tells_namesakes_apart(untrained, table, facts, root):
    assert table.path(first(untrained, MORAL_DAMAGES.format(facts)).code)[0] == root


def test_a_quoted_precedent_does_not_change_the_subject(untrained):
    precedent = (
        'Nesse sentido:\n\n"APELAÇÃO CÍVEL. TRANSPORTE AÉREO. EXTRAVIO DE BAGAGEM. MALA EXTRAVIADA EM VOO. '
        'Companhia aérea responde pela bagagem. Recurso provido." (TJSP, Apelação 1000000-00.2020.8.26.0100, '
        "Rel. Des. Exemplo, j. 01/02/2021)\n\n"
    )
    text = LISTING.petition().replace("DOS PEDIDOS", f"DO DIREITO\n{precedent * 3}DOS PEDIDOS")
    assert first(untrained, text).code == LISTING.code


def test_the_branch_conditions_the_ranking_and_overrides_the_addressee(untrained, table):
    text = MORAL_DAMAGES.format("A parte autora foi humilhada e ofendida.")
    addressed = f"EXCELENTÍSSIMO SENHOR JUIZ DA VARA DO TRABALHO DE VILA EXEMPLO\n\n{text}"
    labour = [first(untrained, text, branch=Branch.LABOUR), first(untrained, addressed)]
    assert [table.path(suggestion.code)[0] for suggestion in labour] == ["864", "864"]
    assert table.path(first(untrained, text, branch=Branch.STATE).code)[0] != "864"
    assert first(untrained, addressed, branch=Branch.STATE).levels[0] != labour[1].levels[0]


@pytest.mark.parametrize("kind", [SICK_PAY, OVERTIME], ids=lambda kind: kind.code)
def test_a_clear_text_outweighs_the_branch(untrained, kind):
    assert first(untrained, kind.petition(), branch=Branch.STATE).code == kind.code


@pytest.mark.parametrize("root", ["899", "864", "4832"])
def test_a_given_root_holds_all_the_confidence(engine, table, root):
    suggestions = engine.rank([Query(LISTING.petition(), root=root)], top=2000)[0].suggestions
    assert all(root in table.path(suggestion.code) for suggestion in suggestions)
    assert sum(suggestion.confidence for suggestion in suggestions) == pytest.approx(1, abs=1e-3)


def test_an_unknown_root_has_no_suggestions(engine):
    ranking = engine.rank([Query(LISTING.petition(), root="no such code")])[0]
    assert (ranking.suggestions, ranking.safe, ranking.complements) == ((), None, ())


@pytest.mark.parametrize("root", [None, "1156"])
@pytest.mark.parametrize("text", NOT_PETITIONS, ids=lambda text: text[:12])
def test_what_is_no_petition_gets_no_confident_subject(engine, text, root):
    ranking = engine.rank([Query(text, root=root)])[0]
    assert ranking.suggestions[0].confidence < 0.2
    assert (ranking.safe, ranking.close_second) == (None, False)


def test_each_level_holds_the_confidence_of_everything_below_it(engine, table):
    suggestions = engine.rank([Query(LISTING.summary())], top=2000)[0].suggestions
    for step, level in zip(table.path(suggestions[0].code), suggestions[0].levels, strict=True):
        below = sum(other.confidence for other in suggestions if step in table.path(other.code))
        assert level == pytest.approx(below, abs=1e-4)


def test_doubt_between_siblings_names_their_ancestor_and_a_close_second(untrained, table):
    clear, torn = untrained.rank(
        [
            Query(EVICTION.petition()),
            Query(
                "Vossa Excelência: atraso de voo, voo atrasado e cancelamento de voo pela companhia aérea."
            ),
        ]
    )
    assert (clear.safe, clear.close_second) == (EVICTION.code, False)
    assert {suggestion.code for suggestion in torn.suggestions[:2]} == {"4829", "4830"}
    assert (torn.safe, torn.close_second) == (table["4829"].parent, True)


def test_a_complement_is_offered_only_if_the_text_bears_it_out(untrained):
    rest = "DOS FATOS\nA reclamante não tinha intervalo intrajornada para refeição e descanso. "
    plain, with_rest = OVERTIME.petition(), OVERTIME.petition().replace("DOS FATOS\n", rest)
    without, with_it = untrained.rank([Query(plain), Query(with_rest)])
    assert "13772" in set(with_it.complements) - set(without.complements)


def test_a_text_ranks_the_same_alone_in_a_batch_and_among_threads(engine):
    queries = [Query(kind.petition(n)) for n in range(11) for kind in KINDS] + [Query(""), Query("despejo")]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda query: engine.rank([query], top=5)[0], queries))
    assert engine.rank(queries, top=5) == alone
    assert engine.rank([]) == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(start=st.integers(0, 800), end=st.integers(0, 1000), noise=st.text(st.characters(), max_size=40))
def test_any_text_gets_ordered_confidences_and_passages_inside_it(engine, start, end, noise):
    query = Query(noise + EVICTION.petition()[start:end] + noise)
    ranking = engine.rank([query])[0]
    confidences = [suggestion.confidence for suggestion in ranking.suggestions]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 < sum(confidences) <= 1.0001
    json.dumps(asdict(ranking), allow_nan=False)
    passages = engine.explain(query, [EVICTION.code])[EVICTION.code]
    edges = [0, *(edge for passage in passages for edge in (passage.start, passage.end)), len(query.text)]
    assert all(before <= after for before, after in pairwise(edges))


def test_passages_are_the_wording_and_citations_behind_each_subject(engine):
    text = EVICTION.petition()
    found = engine.explain(Query(text), [EVICTION.code, "no such code"])
    quoted = " ".join(text[passage.start : passage.end] for passage in found[EVICTION.code]).lower()
    assert "despejo" in quoted
    assert "gratuita" not in quoted
    assert found["no such code"] == []


def test_a_cited_article_is_a_passage_with_its_standard_form(untrained):
    passages = untrained.explain(Query(EVICTION.petition()), [EVICTION.code])[EVICTION.code]
    assert ["62" in passage.citation for passage in passages if passage.citation] == [True]


def test_removing_the_passages_lowers_the_confidence(untrained):
    text = LISTING.petition()
    before = first(untrained, text).confidence
    for passage in untrained.explain(Query(text), [LISTING.code])[LISTING.code]:
        text = text[: passage.start] + " " * (passage.end - passage.start) + text[passage.end :]
    after = {one.code: one.confidence for one in untrained.rank([Query(text)])[0].suggestions}
    assert after.get(LISTING.code, 0) < before / 2


def test_subjects_that_only_the_table_knows_are_reachable_and_retired_ones_are_not(tmp_path):
    table = Taxonomy(
        [
            Subject("1", None, "Raiz antiga", active=False),
            Subject("local-1", "1", "Apicultura", glossary="Danos a colmeias e morte de abelhas."),
            Subject("local-2", "1", "Apicultura e colmeias de abelhas", active=False),
            Subject("local-3", "1", "Infração", norm="Lei 9.605/1998", article="29"),
        ]
    )
    engine = Engine(table, model=None, cache=tmp_path)
    bees = engine.rank([Query("A autora propõe ação contra o réu: suas abelhas morreram nas colmeias.")])[0]
    assert [suggestion.code for suggestion in bees.suggestions] == ["local-1", "local-3"]
    assert len(bees.suggestions[0].levels) == 2
    assert first(engine, "O réu incorreu no art. 29 da Lei 9.605/98.").code == "local-3"


def test_a_table_with_nothing_active_suggests_nothing(trained, tmp_path):
    engine = Engine(
        Taxonomy([Subject("1", None, "Raiz", active=False)]), model=trained.folder, cache=tmp_path
    )
    assert engine.rank([Query(EVICTION.petition())])[0].suggestions == ()
    assert engine.explain(Query(EVICTION.petition()), ["1"]) == {"1": []}


def test_ranking_imports_no_heavy_library():
    check = (
        "import sys, classifier.ranking.engine; assert not {'sklearn', 'torch', 'django'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
