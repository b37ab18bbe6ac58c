import random
from dataclasses import replace

import pytest

from classifier.ranking.engine import Engine
from classifier.ranking.results import Example, Query
from classifier.taxonomy.tree import Subject, Taxonomy
from classifier.training.run import Verdict
from classifier.training.split import is_held_out, text_hash
from tests.classifier.ranking.conftest import first, history, retired
from tests.classifier.ranking.petitions import (
    ALIMONY,
    EVICTION,
    KINDS,
    LISTING,
    LUGGAGE,
    OVERTIME,
    SICK_PAY,
    Kind,
)

MATERIAL_DAMAGES, CATCH_ALL = "7780", "7681"


def summaries(count, start=0, code=None):
    return [
        case
        for kind in KINDS
        for case in kind.cases(count, code or kind.code, start=start, form=Kind.summary)
    ]


def scrambled(cases):
    labels = [case.codes for case in cases]
    random.Random(0).shuffle(labels)
    return [replace(case, codes=codes) for case, codes in zip(cases, labels, strict=True)]


@pytest.mark.parametrize(
    "earlier",
    [[], summaries(40), [case for kind in (EVICTION, LISTING, ALIMONY) for case in kind.cases(30)]],
    ids=["alone", "after summaries", "after petitions"],
)
def test_thirty_corrections_move_their_kind_of_petition_and_no_other(fit, earlier):
    champion = fit(earlier) if earlier else None
    corrected = fit(earlier + LUGGAGE.cases(30, MATERIAL_DAMAGES, weight=2), champion)
    assert corrected.outcome.passed
    for kind in KINDS:
        expected = MATERIAL_DAMAGES if kind is LUGGAGE else kind.code
        assert [first(corrected.engine, kind.petition(n)).code for n in range(900, 905)] == [expected] * 5


def test_corrections_reach_a_petition_of_that_kind_in_other_words(fit):
    reworded = LUGGAGE._replace(
        title="AÇÃO DE REPARAÇÃO POR BAGAGEM EXTRAVIADA",
        facts="Após o voo, a autora não achou sua mala na esteira|A companhia aérea perdeu a bagagem|"
        "Ela teve de comprar roupas para a viagem|O extravio foi registrado no aeroporto",
    )
    assert (
        first(fit(LUGGAGE.cases(30, MATERIAL_DAMAGES, weight=2)).engine, reworded.petition()).code
        == MATERIAL_DAMAGES
    )


def test_catch_all_labels_on_summaries_leave_whole_petitions_alone(fit, untrained):
    engine = fit(summaries(30, code=CATCH_ALL)).engine
    assert first(engine, EVICTION.summary(999)).code == CATCH_ALL
    for kind in KINDS:
        before, after = (first(one, kind.petition()) for one in (untrained, engine))
        assert (after.code, after.confidence) == (before.code, pytest.approx(before.confidence, abs=0.01))


@pytest.mark.parametrize("kind", [OVERTIME, SICK_PAY], ids=lambda kind: kind.code)
def test_areas_that_the_history_lacks_keep_the_guides_confidence(trained, untrained, kind):
    before, after = (first(engine, kind.petition()).confidence for engine in (untrained, trained.engine))
    assert after == pytest.approx(before, abs=0.02)


def test_an_ambiguous_label_teaches_the_group_and_context_picks_the_member(fit):
    namesakes = ("10433", "7779", "14010", "9992")
    engine = fit(LISTING.cases(30, *namesakes) + OVERTIME.cases(30, *namesakes) + EVICTION.cases(30)).engine
    consumer, labour = (first(engine, kind.petition(999)) for kind in (LISTING, OVERTIME))
    assert (consumer.code, labour.code) == ("7779", "14010")
    assert min(consumer.confidence, labour.confidence) > 0.7


def test_heavier_decisions_win_a_disagreement(fit):
    def winner(one, other):
        cases = LUGGAGE.cases(30, "7779", weight=one) + LUGGAGE.cases(30, "7780", start=30, weight=other)
        return first(fit(cases).engine, LUGGAGE.petition(999)).code

    assert (winner(3, 1), winner(1, 3)) == ("7779", "7780")


def test_the_model_shows_similar_cases_usual_complements_and_its_own_passages(fit):
    engine = fit(LUGGAGE.cases(30, "3608", complements=("7779",)) + EVICTION.cases(30)).engine
    query = Query(LUGGAGE.petition(999))
    ranking = engine.rank([query])[0]
    assert {neighbour.case.split("-")[0] for neighbour in ranking.neighbours} == {LUGGAGE.code}
    assert ranking.complements[0] == "7779"
    passages = engine.explain(query, ["3608"])["3608"]
    assert "bagagem" in " ".join(query.text[passage.start : passage.end] for passage in passages).lower()


def test_a_model_follows_a_table_that_changed_after_it_was_trained(fit, table, tmp_path):
    model = fit(LUGGAGE.cases(30, MATERIAL_DAMAGES) + EVICTION.cases(30, "9593")).folder
    bees = Subject(
        "local-1", "899", "Morte de abelhas por agrotóxico", glossary="Colmeias do apicultor envenenadas."
    )
    kept = [subject for subject in retired(table, MATERIAL_DAMAGES).values() if subject.code != ALIMONY.code]
    engine = Engine(Taxonomy([bees, *kept]), model=model, cache=tmp_path)
    suggested = [one.code for one in engine.rank([Query(LUGGAGE.petition(999))], top=2000)[0].suggestions]
    assert suggested[0] == LUGGAGE.code
    assert MATERIAL_DAMAGES not in suggested
    assert first(engine, EVICTION.petition(999)).code == "9593"
    assert (
        first(engine, "Ação pela morte de abelhas: agrotóxico envenenou as colmeias do apicultor.").code
        == "local-1"
    )


@pytest.mark.parametrize("count", [0, 1, 4])
def test_too_few_cases_train_nothing(fit, count):
    outcome, folder, _ = fit(EVICTION.cases(count))
    assert (outcome.verdict, outcome.passed, outcome.written) == (Verdict.NO_DATA, False, False)
    assert not folder.exists()


def test_five_cases_that_share_no_word_still_make_a_model(fit):
    words = ["abacate", "berinjela", "caqui", "damasco", "ervilha"]
    outcome, _, engine = fit(
        [Example(word, word, (kind.code,)) for word, kind in zip(words, KINDS, strict=False)]
    )
    assert outcome.passed
    assert first(engine, OVERTIME.petition()).code == OVERTIME.code


def test_unusable_cases_are_counted_and_left_out(fit):
    unusable = [Example("a", "despejo", ("no such code",)), Example("b", " 123 ", ("7779",))]
    counts = fit(EVICTION.cases(10) + unusable + LUGGAGE.cases(1, weight=0)).outcome.card["counts"]
    assert counts["cases"] == counts["trained"] + counts["held_out"] + counts["repeats"] == 10
    assert counts["left_out"] == {"inactive_subject": 1, "no_text": 1, "no_weight": 1}


def test_held_out_cases_teach_nothing(fit):
    cases = LUGGAGE.cases(200, MATERIAL_DAMAGES)
    held_out = [case for case in cases if is_held_out(text_hash(case.text))]
    outcome, _, engine = fit(held_out + EVICTION.cases(30))
    assert outcome.card["counts"]["trained"] <= 30 > len(held_out) > 10
    assert first(engine, held_out[0].text).code == LUGGAGE.code


def test_the_gate_passes_the_same_or_a_little_more_data(fit, trained):
    same = fit(history(), trained).outcome
    assert same.verdict is Verdict.NOT_WORSE
    assert same.card["scores"]["challenger"] == same.card["scores"]["champion"]
    assert fit(history() + OVERTIME.cases(5), trained).outcome.passed


def test_the_gate_calls_a_model_better_when_it_learns_what_the_guide_gets_wrong(fit):
    outcome = fit(LUGGAGE.cases(100, MATERIAL_DAMAGES)).outcome
    assert outcome.verdict is Verdict.BETTER
    assert [outcome.report["checks"][0][side]["top1"] for side in ("challenger", "champion")] == [1, 0]


def test_the_gate_refuses_scrambled_labels_with_or_without_a_champion(fit):
    good, flood = summaries(30), scrambled(summaries(100, start=30))
    for outcome in (fit(flood).outcome, fit(good + flood, fit(good)).outcome):
        assert (outcome.verdict, outcome.passed, outcome.written) == (Verdict.RANDOM_LABELS, False, True)


def test_the_gate_refuses_a_history_whose_own_labels_were_scrambled(fit):
    good = summaries(70)
    assert not fit(scrambled(good), fit(good)).outcome.passed


@pytest.mark.parametrize("replacing", [True, False], ids=["in place of the old", "beside the old"])
def test_the_gate_refuses_the_same_texts_imported_again_with_shifted_subjects(fit, replacing):
    good, codes = summaries(40), [kind.code for kind in KINDS]
    shifted = [replace(case, codes=(codes[codes.index(case.codes[0]) - 1],), source="again") for case in good]
    outcome = fit(shifted if replacing else good + shifted, fit(good)).outcome
    assert (outcome.passed, outcome.report["sources"][0]["source"]) == (False, "again")


def test_the_gate_refuses_a_flood_under_one_wrong_label(fit):
    good = summaries(30)
    assert fit(good + summaries(80, start=30, code=CATCH_ALL), fit(good)).outcome.verdict is Verdict.WORSE
