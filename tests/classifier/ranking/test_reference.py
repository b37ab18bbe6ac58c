"""The guide against the CNJ's table, and floors under the scores that the benchmark reports."""

import pytest

from benchmarks.ranking import answers
from benchmarks.ranking_ablations import suggest
from benchmarks.ranking_data import corpus, examples, whole_table
from classifier.guide.entries import load_guide
from classifier.legal.citations import citations
from classifier.ranking.engine import Engine
from classifier.taxonomy.tree import Branch
from classifier.training.metrics import scores
from classifier.training.run import train


def test_the_guide_is_a_whole_tree_of_usable_entries():
    guide = load_guide()
    assert len(guide) >= 500
    for entry in guide.values():
        assert entry.parent is None or entry.parent in guide, entry.code
        assert entry.about, entry.code
        assert entry.volume in range(6), entry.code
        assert set() < set(entry.branches) <= set(Branch), entry.code


def test_every_article_of_the_guide_is_read_as_a_citation():
    assert [
        article for entry in load_guide().values() for article in entry.articles if not citations(article)
    ] == []


@pytest.mark.shared_data
def test_the_guides_codes_names_and_parents_are_the_tables():
    table = whole_table()
    for code, entry in load_guide().items():
        assert (entry.name, entry.parent, True) == (table[code].name, table[code].parent, table[code].active)
        assert all(table[other].active for other in entry.complements), code


@pytest.mark.shared_data
def test_the_scores_on_the_corpora_stay_above_their_floors(tmp_path):
    def scored(model, name):
        engine = Engine(whole_table(), model=model, cache=tmp_path)
        return scores(answers(name, suggest(engine, corpus(name))))

    model = tmp_path / "model"
    few = examples(corpus("claims-train")[:500])
    assert train(few, whole_table(), into=model, champion=None, cache=tmp_path).passed
    untrained, trained = scored(None, "petitions"), scored(model, "petitions")
    assert trained["top1"] >= untrained["top1"] >= 0.7
    assert trained["top3"] >= untrained["top3"] >= 0.88
    assert scored(model, "claims-dev")["top3"] >= 0.6
