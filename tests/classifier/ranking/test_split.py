import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from classifier.evidence.columns import Columns
from classifier.taxonomy.tree import Branch
from classifier.training.families import families
from classifier.training.run import Verdict
from classifier.training.split import split
from tests.classifier.ranking.conftest import first
from tests.classifier.ranking.petitions import EVICTION, KINDS, LISTING, LUGGAGE, OVERTIME, Kind


@given(st.integers(0, 2**32 - 1), st.integers(60, 3000))
def test_texts_that_differ_in_a_few_words_are_one_family_and_half_alike_ones_are_not(seed, length):
    draw = np.random.default_rng(seed)
    text, other = draw.integers(0, 2**32, (2, length), np.uint32)
    filled_in = text.copy()
    filled_in[draw.choice(length, length // 40)] = 7
    half = np.concatenate([text[: length // 2], other[length // 2 :]])
    assert families([other, text, half, filled_in]).tolist() == [0, 1, 2, 1]


def test_no_scored_case_has_a_near_duplicate_in_training_and_none_changes_to_the_other_side(table):
    columns = Columns(table)
    cases = LUGGAGE.cases(60) + [case for kind in KINDS for case in kind.cases(40, form=Kind.summary)]
    random.Random(0).shuffle(cases)
    early, late = (split(cases[:count], columns) for count in (120, None))
    for part in (early, late):
        assert min(len(part.held_out), len(part.repeats)) > 0
        assert not {case.family for case in part.held_out} & {case.family for case in part.training}
    assert {case.id for case in late.training} & {case.id for case in early.cases} == {
        case.id for case in early.training
    }


def test_a_loss_in_one_branch_is_refused_though_the_whole_gains(fit):
    def cases(kind, branch, count, code, start=0):
        return kind.cases(count, code, start=start, branch=branch)

    known = cases(OVERTIME, Branch.LABOUR, 80, OVERTIME.code) + cases(
        EVICTION, Branch.STATE, 80, EVICTION.code
    )
    taught = cases(LUGGAGE, Branch.STATE, 400, "7780") + cases(LISTING, Branch.STATE, 400, "7780")
    spoilt = cases(OVERTIME, Branch.LABOUR, 300, "14010", start=80)
    outcome = fit(known + taught + spoilt, fit(known)).outcome
    checks = {(check["group"], check["branch"]): check for check in outcome.report["checks"]}
    assert checks["all", ""]["challenger"]["top1"] > checks["all", ""]["champion"]["top1"]
    assert [checks["earlier_repeats", branch]["failure"] for branch in ("estadual", "trabalho")] == [
        "",
        "worse",
    ]
    assert outcome.verdict is Verdict.WORSE


def test_people_may_overrule_the_imported_subject_of_a_template_and_imports_may_not_overrule_people(fit):
    def retrained(old_weight, new_weight):
        old = EVICTION.cases(30) + LUGGAGE.cases(60, "7779", weight=old_weight)
        return fit(old + LUGGAGE.cases(200, "7780", start=60, weight=new_weight), fit(old))

    corrected = retrained(1, 2)
    assert (corrected.outcome.passed, first(corrected.engine, LUGGAGE.petition(999)).code) == (True, "7780")
    assert retrained(2, 1).outcome.verdict is Verdict.WORSE
