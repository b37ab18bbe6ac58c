import numpy as np
import pytest

from classifier.encoder.blend import Opinions, Weights, fit_weights
from classifier.encoder.combined import reordered
from classifier.ranking.results import Suggestion
from tests.classifier.encoder.tiny import TABLE


def contest(count, seed, insight):
    """An honest sparse engine, and an encoder that is as confident whether or not it has any insight."""
    draw = np.random.default_rng(seed)
    sparse = -np.sort(-draw.dirichlet(np.ones(4), count))
    right = draw.multinomial(1, sparse).astype(bool)
    odds = np.exp(insight * right + draw.normal(size=right.shape))
    return Opinions(sparse, odds / odds.sum(axis=1, keepdims=True), np.ones(right.shape, int)), right


def test_an_encoder_with_insight_is_given_weight_and_helps_on_new_cases():
    weights = fit_weights(*contest(300, 0, insight=1.5))
    heard, right = contest(1000, 1, insight=1.5)
    assert right[np.arange(1000), heard.blended(weights).argmax(axis=1)].mean() > right[:, 0].mean() + 0.1


@pytest.mark.parametrize("insight", [0, -1])
def test_an_encoder_without_insight_is_left_out(insight):
    assert [fit_weights(*contest(200, seed, insight)) for seed in range(10)] == [None] * 10


def test_a_handful_of_cases_proves_nothing():
    assert fit_weights(*contest(20, 0, insight=9)) is None


def test_confidence_stays_in_its_pool_and_an_unknown_subject_keeps_its_own():
    heard = Opinions(np.array([[0.4, 0.3, 0.2, 0.1]]), np.array([[0, 0, 0.1, 0.9]]), np.array([[0, 1, 1, 2]]))
    assert heard.blended(Weights(1, 1))[0] == pytest.approx([0.4, 0, 0.5, 0.1], abs=1e-3)


def test_the_levels_follow_the_confidence_that_moved():
    old = [Suggestion("111", 0.5, (0.7, 0.6, 0.5)), Suggestion("22", 0.2, (0.3, 0.2))]
    first, second = reordered(old, np.array([0.1, 0.6]), TABLE)
    assert (first.code, first.levels) == ("22", pytest.approx((0.7, 0.6)))
    assert (second.code, second.levels) == ("111", pytest.approx((0.3, 0.2, 0.1)))
