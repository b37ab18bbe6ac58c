import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from classifier.evaluation.measures import Bootstrap, coverage
from classifier.evaluation.plan import Level
from classifier.evaluation.summary import at_level
from classifier.taxonomy.tree import Subject, Taxonomy
from classifier.training.metrics import Answer, Tally, scores

CODES = list("abcdef")
answers = st.lists(
    st.builds(
        Answer,
        st.tuples(st.sampled_from(CODES)),
        st.permutations(CODES),
        st.integers(0, 99).map(lambda hundredths: (hundredths + 0.5) / 100),
    ),
    min_size=1,
    max_size=20,
)
MEASURES = ("precision", "recall", "f1")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")


def near(value):
    return pytest.approx(value, abs=1e-4)


def labels(found):
    return [one.accepted[0] for one in found], [one.suggested[0] for one in found]


@settings(max_examples=15)
@given(answers)
def test_averages_and_top_k_agree_with_scikit_learn(found):
    true, first = labels(found)
    ours = Bootstrap(range(len(found))).scores(found)
    for average, among in {"micro": CODES, "macro": sorted(set(true)), "weighted": CODES}.items():
        theirs = sk.precision_recall_fscore_support(
            true, first, labels=among, average=average, zero_division=0
        )
        assert [ours[f"{average}_{name}"]["value"] for name in MEASURES] == near(theirs[:3])
    ranks = [[-one.suggested.index(code) for code in CODES] for one in found]
    for k in (1, 3, 5):
        assert ours[f"top{k}"]["value"] == near(sk.top_k_accuracy_score(true, ranks, k=k, labels=CODES))
    assert scores(found)["macro_f1"] == near(ours["macro_f1"]["value"])


@settings(max_examples=15)
@given(answers)
def test_each_subjects_figures_agree_with_scikit_learn(found):
    rows = Bootstrap(range(len(found))).by_subject(found)
    *theirs, support = sk.precision_recall_fscore_support(*labels(found), zero_division=np.nan)
    assert [row["cases"] for row in rows] == list(support)
    for name, values in zip(MEASURES, theirs, strict=True):
        ours = [row[name]["value"] if row[name] else np.nan for row in rows]
        assert ours == pytest.approx(values, abs=1e-4, nan_ok=True)


@settings(max_examples=15)
@given(answers, st.randoms())
def test_a_resample_scores_as_scikit_learn_does_with_its_weights(found, draw):
    true, first = labels(found)
    weights = np.bincount(draw.choices(range(len(found)), k=len(found)), minlength=len(found))
    drawn = sorted({code for code, times in zip(true, weights, strict=True) if times})
    theirs = sk.f1_score(true, first, labels=drawn, average="macro", sample_weight=weights, zero_division=0)
    assert Tally(found, weights[None]).averages()["macro_f1"] == near([theirs])


@settings(max_examples=15)
@given(answers)
def test_the_reliability_and_coverage_curves_agree_with_scikit_learn(found):
    right, stated = [one.right_within(1) for one in found], [one.confidence for one in found]
    observed, means = calibration_curve(right, stated, n_bins=10, pos_label=True)
    rows = Bootstrap(range(len(found))).reliability(found)
    assert [row["top1"]["value"] for row in rows] == near(observed)
    assert [row["confidence"] for row in rows] == near(means)
    precisions, _, thresholds = sk.precision_recall_curve(right, stated, pos_label=True)
    rows = coverage(found)[::-1]
    assert [row["confidence"] for row in rows] == near(thresholds)
    assert [row["precision"] for row in rows] == near(precisions[:-1])
    assert [row["coverage"] for row in rows] == near([np.mean(stated >= least) for least in thresholds])


@settings(max_examples=15)
@given(answers)
def test_a_roots_precision_counts_the_cases_that_it_drew_from_other_roots(found):
    true, first = labels(found)
    for root, row in Bootstrap(range(len(found))).by_group(found, lambda code: str(code < "d")).items():
        inside = [code for code in CODES if str(code < "d") == root]
        for average in ("micro", "weighted"):
            theirs = sk.precision_recall_fscore_support(
                true, first, labels=inside, average=average, zero_division=0
            )
            assert [row[f"{average}_{name}"]["value"] for name in MEASURES] == near(theirs[:3])
        assert 0 <= row["macro_f1"]["low"] <= row["macro_f1"]["value"] <= row["macro_f1"]["high"] <= 1


def test_an_interval_is_as_wide_as_the_distinct_cases_warrant():
    right = np.arange(400) % 2
    alone = Bootstrap(range(400)).mean(right)
    assert (alone["low"], alone["high"]) == pytest.approx((0.451, 0.549), abs=0.008)
    copied = Bootstrap(np.repeat(range(400), 5)).mean(np.repeat(right, 5))
    assert copied == alone


def test_any_namesake_is_right_and_no_suggestion_costs_recall_alone():
    found = [Answer(("a", "b"), ("b",), 0.9), Answer(("a",), (), 0)]
    (row,) = Bootstrap([1, 2]).by_subject(found)
    assert (row["code"], row["precision"]["value"], row["recall"]["value"]) == ("a", 1, 0.5)


def test_a_level_compares_ancestors_and_a_subject_above_it_stands_for_itself():
    parents = {"1": None, "11": "1", "12": "1", "111": "11", "1111": "111", "1112": "111", "2": None}
    table = Taxonomy(Subject(code, parent, code) for code, parent in parents.items())
    found = [Answer(["1111"], [first], 1) for first in ("1111", "1112", "11", "12", "2")]
    rights = {level: [one.right_within(1) for one in at_level(found, level, table)] for level in Level}
    assert [sum(rights[level]) for level in Level] == [4, 3, 2, 1]


def test_a_few_cases_that_are_all_right_or_all_wrong_prove_little():
    bootstrap = Bootstrap(range(32))
    assert bootstrap.mean([True] * 32) == {"value": 1, "low": 0.8911, "high": 1}
    assert bootstrap.mean([False] * 32) == {"value": 0, "low": 0, "high": 0.1089}
