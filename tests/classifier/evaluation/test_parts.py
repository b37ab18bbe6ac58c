from collections import Counter
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.evaluation.parts import by_date, newest_from, stratified
from classifier.evaluation.plan import NotMeasurable
from classifier.training.split import Case

FIRST = date(2025, 1, 1)
subjects = st.sampled_from("abc")


def cases_of(rows):
    return [Case(at, (code,), 1, str(at), (), None, family=family) for at, (code, family) in enumerate(rows)]


def families(cases):
    return {case.family for case in cases}


@given(st.lists(st.tuples(subjects, st.integers(0, 12)), min_size=1), st.integers(2, 10))
def test_folds_test_each_case_once_and_never_part_a_family(rows, count):
    cases = cases_of(rows)
    folds = stratified(cases, count)
    assert sorted(case for fold in folds for case in fold.testing) == cases
    for training, testing in folds:
        assert sorted([*training, *testing]) == cases
        assert not families(training) & families(testing)


@given(st.lists(subjects, min_size=10), st.integers(2, 10))
def test_each_subject_is_dealt_evenly(codes, count):
    folds = stratified(cases_of((code, at) for at, code in enumerate(codes)), count)
    for code in set(codes):
        sizes = [Counter(case.label for case in fold.testing)[(code,)] for fold in folds]
        assert max(sizes) - min(sizes) <= 1


def test_a_split_by_date_tests_the_newest_fifth_less_what_repeats_the_past():
    cases = cases_of([("a", family) for family in [*range(9), 0]])
    days = {case.id: FIRST + timedelta(case.hash) for case in cases}
    training, testing = by_date(cases, days, newest_from(list(days.values())))
    assert (training, testing) == (cases[:8], cases[8:9])


def test_a_split_by_date_needs_two_days():
    assert newest_from([FIRST] * 20 + [date(2025, 1, 2)]) == date(2025, 1, 2)
    with pytest.raises(NotMeasurable, match="no_dates"):
        newest_from([FIRST] * 20)
    with pytest.raises(NotMeasurable, match="no_dates"):
        by_date(cases_of([("a", 1)]), {"0": FIRST}, FIRST)
