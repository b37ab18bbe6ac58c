"""What every source of evidence promises. A source joins by being listed in a ranker."""

import numpy as np
import pytest

from classifier.evidence import arrays
from classifier.evidence.batch import Batch, Emphasis, Sort
from classifier.evidence.columns import Columns
from classifier.evidence.reading import Zone, read, read_located
from classifier.ranking.index import GUIDE_SOURCES, cached_index
from classifier.ranking.learned import MODEL_SOURCES
from classifier.ranking.model import Model
from tests.classifier.ranking.petitions import EVICTION, KINDS, LISTING


@pytest.fixture(scope="module", params=[*GUIDE_SOURCES, *MODEL_SOURCES], ids=lambda source: source.__name__)
def subject(request, table, cache, trained):
    """The source's class, its arrays, and the columns that it scores."""
    if request.param in MODEL_SOURCES:
        model = Model.load(trained.folder)
        return request.param, model.arrays, [code for (code,) in model.labels]
    columns = Columns(table)
    return request.param, cached_index(columns, cache), columns.codes


def signals(subject, *texts):
    source, stored, _ = subject
    return source(stored).signals(Batch([read(text) for text in texts]))


def test_every_text_gets_a_finite_score_in_every_column(subject):
    found = signals(subject, "", "xyzzy", EVICTION.petition() * 20)
    assert found
    for signal in found.values():
        assert signal.scores.shape == (3, len(subject[2]))
        assert np.isfinite(signal.scores).all()


def test_a_text_scores_the_same_alone_or_in_a_batch(subject):
    together = signals(subject, LISTING.petition(), "", EVICTION.petition(), LISTING.summary())
    for name, signal in signals(subject, EVICTION.petition()).items():
        np.testing.assert_array_equal(signal.scores[0], together[name].scores[2])


def test_scores_survive_saving(subject, tmp_path):
    source, stored, codes = subject
    arrays.save(tmp_path / "arrays", stored)
    again = signals((source, arrays.load(tmp_path / "arrays"), codes), EVICTION.petition())
    for name, signal in signals(subject, EVICTION.petition()).items():
        np.testing.assert_array_equal(signal.scores, again[name].scores)


def test_a_gain_that_comes_from_the_text_can_be_traced_to_it(subject):
    text, column = EVICTION.petition(), subject[2].index(EVICTION.code)
    for name, signal in signals(subject, text).items():
        if signal.support is None:
            is_penalty = (signal.scores <= 0).all()
            assert is_penalty or (signal.scores == signals(subject, LISTING.petition())[name].scores).all()
        else:
            support = signal.support(column)
            assert support.shape == Batch([read(text)]).places.shape
            assert (support.sum() > 0) == (signal.scores[0, column] > 0)


def test_repeating_a_text_changes_its_scores_little(subject):
    once, often = (signals(subject, f"{EVICTION.summary()}\n" * times) for times in (4, 40))
    column = subject[2].index(EVICTION.code)
    for name, signal in once.items():
        assert often[name].scores[0, column] == pytest.approx(signal.scores[0, column], rel=0.35, abs=0.05)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.code)
def test_the_reading_behind_highlights_is_the_one_that_was_ranked(kind):
    for ranked, located in zip(read(kind.petition()), read_located(kind.petition())[0], strict=True):
        np.testing.assert_array_equal(ranked, located)


def test_a_petition_without_an_addressee_is_still_whole_and_a_summary_is_not():
    assert read(EVICTION.petition().partition("\n")[2]).whole
    assert read(f"{EVICTION.summary()} Pede deferimento.").whole
    assert not read(EVICTION.summary()).whole


def test_an_opening_fades_within_its_own_zone_and_text():
    reading = read("despejo aluguel imóvel fiador")
    reading = reading._replace(zones=np.array([Zone.FACTS, Zone.TITLE, Zone.FACTS, Zone.FACTS], np.uint8))
    batch = Batch([reading, reading])
    weights = batch.weights(Emphasis({Zone.FACTS: 1}, {Zone.FACTS: (1, 1)}))[batch.sorts == Sort.WORD]
    np.testing.assert_allclose(weights, [2, 0, 1 + np.exp(-1), 1 + np.exp(-2)] * 2, rtol=1e-5)
