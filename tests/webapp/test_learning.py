import json

import pytest
from django.core.management import call_command

from tests import texts
from tests.webapp import calls
from webapp.accounts.models import Court
from webapp.jobs.leases import lease
from webapp.subjects.table import current_table
from webapp.training import data, runs, schedule
from webapp.training.models import Model, Run

AGAINST_THE_GUIDE = "9596"


@pytest.fixture
def corrected(clerk, ready):
    for number in range(30):
        calls.decide(clerk, ready(clerk, texts.lost_luggage(number)), AGAINST_THE_GUIDE)


def first(user, petition):
    return calls.get(user, petition).json()["subjects"][0]["code"]


def examples():
    return list(data.examples(Court.current(), current_table()))


def test_thirty_corrections_win_for_their_kind_alone_and_can_be_rolled_back(
    clerk, admin, ready, work, corrected, capsys
):
    waiting = ready(clerk, texts.lost_luggage(100))
    by_the_guide = first(clerk, waiting)
    assert by_the_guide != AGAINST_THE_GUIDE
    call_command("train")
    assert first(clerk, ready(clerk, texts.lost_luggage(101))) == first(clerk, waiting) == AGAINST_THE_GUIDE
    assert first(clerk, ready(clerk, texts.EVICTION)) == "14915"
    assert clerk.pages.get(waiting.get_absolute_url()).context["screen"].similar

    capsys.readouterr()
    call_command("models", "--json")
    listed = json.loads(capsys.readouterr().out)
    assert (listed["active"], listed["encoder"]) == (True, None)
    admin.pages.post("/models/use/")
    work()
    assert first(clerk, waiting) == by_the_guide


def test_the_button_and_the_schedule_queue_the_same_run_and_the_schedule_waits_for_news(admin, corrected):
    schedule.save_policy(user=admin, schedule="", threshold=1)
    admin.pages.post("/models/train/")
    schedule.train_if_changed()
    assert (runs.run_next(), runs.run_next(), Model.objects.filter(active=True).count()) == (True, False, 1)
    schedule.train_if_changed()
    assert Run.objects.count() == 1
    calls.post(admin, data.decided().first(), "reopen")
    schedule.train_if_changed()
    assert Run.objects.first().trigger == "schedule"


def test_only_one_run_is_under_way_at_a_time():
    runs.request_run(trigger="button")
    with lease(Run.objects.all(), state="running"):
        runs.request_run(trigger="button")
        assert not runs.run_next()


def test_training_on_nothing_ends_with_a_reason(capsys):
    call_command("train")
    assert ("poucos casos" in capsys.readouterr().out, Model.objects.count()) == (True, 0)


def test_only_subjects_that_a_person_stands_by_are_training_data(clerk, ready):
    kept, undone, closed, _unconfirmed = (ready(clerk, texts.lost_luggage(number)) for number in range(4))
    for petition in (kept, undone):
        calls.decide(clerk, petition, "4832")
    calls.post(clerk, undone, "reopen")
    calls.post(clerk, closed, "close")
    assert [example.id for example in examples()] == [str(kept.pk)]


def test_sealed_cases_are_left_out_and_counted_unless_opted_in_and_then_masked(admin, ready):
    text = texts.lost_luggage(1).replace("FULANO EXEMPLO", "JOAQUIM BARRETO LEMOS")
    calls.decide(admin, ready(admin, text, sealed=True), "4832")
    assert (examples(), data.sealed_left_out(Court.current())) == ([], 1)
    admin.pages.post("/settings/", {"train_on_sealed": "on", "second_review_percent": 0})
    (example,) = examples()
    assert ("JOAQUIM" in example.text, "BAGAGEM" in example.text) == (False, True)
