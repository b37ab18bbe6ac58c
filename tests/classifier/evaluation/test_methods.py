import json
from dataclasses import replace

import pytest

from classifier.evaluation import methods
from classifier.evaluation.bench import Bench, Stored
from classifier.evaluation.comparison import compare
from classifier.evaluation.plan import NotMeasurable
from classifier.ranking.engine import Engine
from classifier.ranking.model import Model
from classifier.ranking.results import Query
from classifier.training.fit import Fitter
from tests.classifier.evaluation.history import EVICTION, LUGGAGE, NAME, history
from tests.classifier.ranking.conftest import cache, table  # noqa: F401

CASES = history(150)


@pytest.fixture(scope="module")
def bench_of(table, cache):  # noqa: F811
    return lambda examples: Bench(lambda: iter(examples), table, cache=cache)


@pytest.fixture(scope="module")
def bench(bench_of):
    return bench_of(CASES)


@pytest.fixture(scope="module")
def stored(bench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    Fitter(bench.split.training, bench.guided).fit().save(folder, {})
    return Stored(folder)


@pytest.fixture(scope="module")
def findings(bench, stored):
    return methods.stored_model(bench, stored, with_curves=True)


def test_a_stored_model_scores_what_its_engine_answers_on_cases_it_never_saw(findings, stored, table, cache):  # noqa: F811
    tested = [CASES[int(key)] for *_, ids in findings.cells["leaf"] for key in ids]
    assert {case.id for case in tested}.isdisjoint(Model.load(stored.folder).case_ids)
    rankings = Engine(table, model=stored.folder, cache=cache).rank([Query(c.text, c.branch) for c in tested])
    right = [one.suggestions[0].code in case.codes for one, case in zip(rankings, tested, strict=True)]
    assert findings.results["overall"]["top1"]["value"] == round(sum(right) / len(right), 4)


def test_a_case_that_was_learned_is_not_tested_when_its_text_has_changed_sides(bench, bench_of, stored):
    moved, learned = bench.split.held_out[0].id, bench.split.training[0].id
    swapped = [replace(one, id=learned) if one.id == moved else one for one in CASES if one.id != learned]
    unseen = bench_of(swapped).unseen_by(stored, Model.load(stored.folder))
    assert [case.id for case in unseen] == [case.id for case in bench.split.held_out[1:]]


def test_groups_and_the_confusion_add_up_to_the_overall_figures(findings):
    results, cells = findings
    for level, found in cells.items():
        rows = [row for row in results["scores"] if (row["level"], row["root_given"]) == (level, False)]
        right = sum(len(ids) for recorded, suggested, ids in found if recorded == suggested)
        for by in ("all", "branch", "root"):
            parts = [row for row in rows if row["by"] == by]
            assert sum(row["cases"] for row in parts) == results["counts"]["tested"]
            assert sum(row["cases"] * row["top1"]["value"] for row in parts) == pytest.approx(right, abs=0.01)
    assert {
        row["top1"]["value"] for row in results["scores"] if row["root_given"] and row["level"] == "n1"
    } == {1}


def test_the_heaviest_terms_are_readable_and_never_names(findings):
    terms = findings.results["terms"]
    assert {"despejo", "fiador"} <= set(terms[EVICTION])
    assert "bagagem" in terms[LUGGAGE]
    assert NAME not in json.dumps(findings.results)
    assert "joaquim" not in json.dumps(findings.results)


def test_the_curves_start_from_the_guide_and_pass_through_the_engine_as_it_ships(findings, bench):
    results = findings.results
    first, *_, last = results["learning"]
    assert (first["cases"], first["top1"]) == (0, results["guide"]["top1"])
    assert last["cases"] == len(bench.split.training)
    assert [row["top1"] for row in results["validation"] if not row["rare_bonus"]] == [last["top1"]]


def test_cross_validation_tests_every_case_and_cannot_learn_the_noise(bench):
    results = methods.cross_validation(bench, 2).results
    assert [row["cases"] for row in results["folds"]] == [75, 75]
    assert 0.8 < results["overall"]["top1"]["value"] <= 0.89


def test_copies_of_one_text_cannot_test_each_other(bench_of):
    copies = bench_of([replace(CASES[0], id=str(n), text=f"{CASES[0].text} {n}") for n in range(40)])
    with pytest.raises(NotMeasurable, match="too_few_cases"):
        methods.hold_out(copies, 5)
    with pytest.raises(NotMeasurable, match="none_unseen"):
        copies.unseen_by(Stored(), None)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_handful_of_cases_gives_figures_or_a_reason(bench_of, count):
    small = bench_of([replace(one, codes=(EVICTION,)) for one in CASES[:count]])
    assert methods.stored_model(small, Stored(), with_curves=True).results["counts"]["tested"] == count
    with pytest.raises(NotMeasurable, match="too_few_cases"):
        compare(small, Stored())
    if count < 3:
        with pytest.raises(NotMeasurable, match="too_few_cases"):
            methods.cross_validation(small, 5)


def test_a_history_of_one_word_is_too_little_to_compare_on(bench, bench_of):
    tested = CASES[int(bench.split.held_out[0].id)]
    with pytest.raises(NotMeasurable, match="too_few_cases"):
        compare(
            bench_of(
                [
                    tested,
                    replace(CASES[0], id="a", text="despejo"),
                    replace(CASES[1], id="b", text="Despejo 1"),
                ]
            ),
            Stored(),
        )


def test_every_baseline_learns_and_all_are_tested_on_the_same_cases(bench, stored):
    systems = {row["system"]: row for row in compare(bench, stored)["systems"]}
    assert len(systems) == 10
    assert {row["cases"] for row in systems.values()} == {len(bench.split.held_out)}
    assert all(row["top1"]["value"] > 0.6 for name, row in systems.items() if name != "guide")
    assert systems["in_use"]["against_engine"] == {"value": 0, "low": 0, "high": 0}
