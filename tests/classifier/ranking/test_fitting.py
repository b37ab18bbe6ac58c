import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import f1_score

from classifier.evidence.arrays import softmax, strongest, top_columns
from classifier.training.linear import fit_linear
from classifier.training.listwise import Lists, fit_listwise
from classifier.training.metrics import Answer, scores


@pytest.mark.parametrize("label_count", [3, 300])
def test_the_linear_model_learns_few_labels_or_many(label_count):
    draw = np.random.default_rng(0)
    labels = draw.permutation(np.repeat(np.arange(label_count), 8))
    vectors = csr_array(
        np.hstack([np.eye(label_count)[labels], draw.random((len(labels), 20)) < 0.1]), dtype="f"
    )
    table = fit_linear(vectors, np.arange(len(labels)), labels, np.ones(len(labels)), label_count)
    assert table[:label_count].toarray().argmax(axis=1).tolist() == list(range(label_count))


def test_the_listwise_fit_finds_the_true_weights_and_keeps_the_prior_without_evidence():
    draw, true, prior = np.random.default_rng(0), np.array([2.0, -1.0]), np.array([0.5, 0.5])
    features = draw.normal(size=(3000, 5, 2))
    right = draw.multinomial(1, softmax(features @ true))
    lists = Lists(features, np.zeros(right.shape), right, np.ones(3000))
    assert fit_listwise(lists, prior, pull=1) == pytest.approx(true, abs=0.15)
    assert fit_listwise(lists._replace(weights=np.zeros(3000)), prior, pull=1) == pytest.approx(prior)


def test_scores_of_a_worked_example():
    answers = [
        Answer(["a", "namesake"], ["namesake"], 0.95),
        Answer(["a"], ["a"], 0.85),
        Answer(["b"], ["a", "c", "b"], 0.85),
        Answer(["b"], [], 0.0),
    ]
    expected = {
        "top1": 0.5,
        "top3": 0.75,
        "macro_f1": 0.4,
        "coverage_at_90": 0.25,
        "calibration_error": 0.1875,
    }
    assert scores(answers) == pytest.approx(expected)
    assert scores([]) == {}


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1))
def test_macro_f1_is_scikit_learns_over_the_recorded_subjects(pairs):
    true, guessed = zip(*pairs, strict=True)
    expected = f1_score(true, guessed, labels=sorted(set(true)), average="macro")
    assert scores([Answer([one], [other], 0.5) for one, other in pairs])["macro_f1"] == pytest.approx(
        expected
    )


def test_strongest_keeps_the_largest_cells_of_each_row():
    matrix = csr_array(np.array([[1, -5, 3, 0], [0, 0, 2, 0], [0, 0, 0, 0]], np.float32))
    assert strongest(matrix, 2).toarray().tolist() == [[0, -5, 3, 0], [0, 0, 2, 0], [0, 0, 0, 0]]


def test_top_columns_come_best_first_even_when_too_many_are_asked_for():
    assert top_columns(np.array([[1, 3, 2], [5, 5, 6]]), 9).tolist() == [[1, 2, 0], [2, 0, 1]]
