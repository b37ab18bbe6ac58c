"""What the dashboard counts, and for whom."""

import importlib
import random
from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from webapp.accounts.models import Court, Unit
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.oversight.drops import Day, drop_in
from webapp.oversight.figures import Band, dashboard
from webapp.oversight.periods import Period, divide, first_day
from webapp.petitions import changes
from webapp.petitions.models import Content, Petition, Prediction
from webapp.review import decisions
from webapp.review.models import Decision
from webapp.review.tally import Tally
from webapp.subjects.table import current_table

FIRST, SECOND, THIRD, FOURTH = SUGGESTED = ["6226", "7779", "14915", "4832"]
UNSUGGESTED = "7698"
NOON = datetime(2026, 3, 18, 15, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=NOON)
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


def waiting(confidence=0.8, **fields):
    fields = {"unit": Unit.default(), "sealed": False, "suggested": FIRST} | fields
    petition = Petition.objects.create(state="ready", step="", ready_at=timezone.now(), **fields)
    Content.objects.create(petition=petition)
    petition.prediction = Prediction.objects.create(
        petition=petition,
        table_id=current_table().version,
        code=FIRST,
        confidence=confidence,
        ranking={"suggestions": [{"code": code} for code in SUGGESTED]},
    )
    petition.save()
    return petition


def decide(user, main=FIRST, petition=None, **options):
    petition = petition or waiting()
    petition.refresh_from_db()
    decisions.decide(user=user, petition=petition, main=main, revision=petition.revision, **options)
    return petition


def imported():
    petition, table = waiting(), current_table()
    decision = Decision.objects.create(petition=petition, kind="imported", main=FIRST, table_id=table.version)
    decisions.put_in_force(petition, decision, table)
    petition.save()
    return petition


def total(user, *names, **options):
    figures = dashboard(user, **options).total
    return tuple(getattr(figures, name) for name in names)


def sample_every_decision():
    Court.objects.update_or_create(pk=1, defaults={"second_review_percent": 100})


def test_acceptance_time_and_confidence_are_those_of_the_petitions_read(clerk, admin):
    read = [
        (FIRST, 0.9, 4),
        (FIRST, 0.94, 6),
        (THIRD, 0.5, 20),
        (FOURTH, 0.5, 1e300),
        (UNSUGGESTED, 0.16, None),
    ]
    for main, confidence, seconds in read:
        decide(clerk, main, waiting(confidence), seconds=seconds)
    assert total(admin, "decided", "first", "top_three", "median_seconds") == (5, 0.4, 0.6, 13)
    assert total(admin, "confidence") == (pytest.approx(0.6),)
    assert dashboard(admin).reliability == [
        Band(0.16, 0, 1),
        Band(0.5, 0, 2),
        Band(pytest.approx(0.92), 1, 2),
    ]


def test_groups_and_closures_are_work_done_but_say_nothing_of_the_suggestions(clerk, admin):
    decide(clerk, in_bulk=True)
    decisions.close(user=clerk, petition=waiting())
    decide(clerk, SECOND)
    assert total(admin, "decided", "in_groups", "closed", "measured", "first") == (3, 1, 1, 1, 0)


def test_an_import_counts_for_nothing_even_once_a_reviewer_has_corrected_or_closed_it(reviewer):
    imported()
    decide(reviewer, SECOND, imported())
    closed = imported()
    decisions.close(user=reviewer, petition=closed, revision=closed.revision)
    assert total(reviewer, "decided", "arrived", "backlog", "first") == (0, 0, 0, None)


def test_an_undone_decision_does_not_count_and_a_changed_one_counts_once(clerk, admin):
    petition = decide(clerk, seconds=50)
    decisions.reopen(user=clerk, petition=petition)
    assert total(admin, "decided", "backlog") == (0, 1)
    decide(clerk, FIRST, petition, seconds=3)
    decide(clerk, SECOND, petition, seconds=4)
    assert total(admin, "decided", "backlog", "first", "top_three", "median_seconds") == (1, 0, 0, 1, 7)


def test_a_decision_that_awaits_a_blind_review_shows_nothing_of_itself(clerk, reviewer):
    sample_every_decision()
    boards = []
    for main, in_bulk in ((FIRST, True), (FIRST, False), (UNSUGGESTED, False)):
        petition = decide(clerk, main, waiting(declared=[FIRST]), in_bulk=in_bulk, seconds=len(boards))
        boards.append(dashboard(reviewer))
        changes.erase([petition.pk])
    assert boards[0] == boards[1] == boards[2]
    assert (boards[0].total.decided, boards[0].total.unsettled, boards[0].total.measured) == (1, 1, 0)


def test_later_opinions_settle_the_subject_but_keep_the_first_day_and_time(clerk, reviewer, admin, clock):
    sample_every_decision()
    agreed, disputed = decide(clerk, seconds=10), decide(clerk, seconds=10)
    clock.now += timedelta(2)
    decide(reviewer, FIRST, agreed, seconds=90)
    decide(reviewer, FOURTH, disputed, seconds=90)
    assert total(admin, "decided", "unsettled", "first") == (2, 1, 1)
    decide(admin, FOURTH, disputed, seconds=90)
    assert total(admin, "decided", "unsettled", "first", "median_seconds") == (2, 0, 0.5, 10)
    assert [day.decided for day in dashboard(admin).steps[-3:]] == [2, 0, 0]


def test_the_declared_subject_counts_only_where_the_table_knows_it(clerk, admin):
    name = current_table().subjects[FOURTH].name
    for declared, main in (
        ([name], FOURTH),
        ([name], FIRST),
        ([name], THIRD),
        (["Xyzzy"], FIRST),
        ([], FIRST),
    ):
        decide(clerk, main, waiting(declared=declared))
    assert total(admin, "declared", "corrected") == (3, 2 / 3)


def test_the_backlog_is_what_waited_at_the_end_of_each_of_the_courts_days(clerk, admin, clock, settings):
    clock.now = NOON - timedelta(100)
    old, _ = waiting(), waiting()
    clock.now = datetime(2026, 3, 17, 2, 59, 59, tzinfo=UTC)  # Still the 16th in São Paulo.
    decide(clerk, petition=old)
    waiting()
    clock.now += timedelta(seconds=1)
    decide(clerk)
    waiting()
    clock.now = NOON

    def last_days():
        return [(day.arrived, day.decided, day.backlog) for day in dashboard(admin).steps[-4:]]

    assert last_days() == [(0, 0, 2), (1, 1, 2), (2, 1, 3), (0, 0, 3)]
    assert dashboard(admin).oldest_waiting == date(2025, 12, 8)
    assert total(admin, "start", "arrived", period=Period.ALL) == (date(2025, 12, 8), 5)
    settings.TIME_ZONE = "Asia/Kathmandu"
    assert last_days() == [(0, 0, 2), (0, 0, 2), (3, 2, 3), (0, 0, 3)]


def test_figures_follow_at_once_what_a_reviewer_may_see(clerk, reviewer, admin, person):
    far = person("far", units=["2ª Vara"]).units.get()
    decide(admin, petition=waiting(unit=far))
    waiting(unit=far)
    sealed, own, erased = decide(clerk), decide(reviewer), decide(clerk)
    assert total(reviewer, "decided", "backlog") == (3, 0)
    for petition in (sealed, own):
        changes.mark_sealed(user=admin, petition=petition, sealed=True)
    changes.delete(user=admin, petition=erased)
    assert total(reviewer, "decided", "backlog") == (1, 0)
    assert total(admin, "decided", "backlog") == (3, 1)
    assert total(admin, "decided", "backlog", unit=far.pk) == (1, 1)
    assert total(reviewer, "decided", "backlog", unit=far.pk) == (0, 0)


def copies(petition, count):
    """Many more decided like it, without the cost of deciding each."""
    tally = Petition.objects.get(pk=petition.pk).tally
    made = (Petition(unit=petition.unit, state="decided", tally=tally) for _ in range(count - 1))
    Petition.objects.bulk_create(made)


@pytest.mark.parametrize("in_groups", [False, True])
def test_the_page_warns_of_a_drop_unless_groups_took_the_easy_petitions(clerk, admin, clock, in_groups):
    for days_ago, accepted in ((10, 80), (1, 10)):
        clock.now = NOON - timedelta(days_ago)
        copies(decide(clerk, FIRST), accepted)
        copies(decide(clerk, SECOND), 20)
    record(None, Action.CHANGED_MODEL, detail="#7")
    if in_groups:
        copies(decide(clerk, in_bulk=True), 70)
    clock.now = NOON
    page = admin.pages.get("/dashboard/")
    assert ("33% das 30 decisões dos últimos 7 dias, contra 80%" in page.text) != in_groups
    assert "Modelo #7 (17/03)" in page.text


@pytest.mark.parametrize("run", [1, 10])
def test_chance_seldom_raises_the_warning_and_a_real_drop_does(run):
    """Petitions come in runs that are accepted or corrected together."""
    chance = random.Random(0)

    def warned(recent):
        shares = [0.7] * 28 + [recent] * 7
        days = [Day(run * sum(chance.random() < share for _ in range(30)), run * 30) for share in shares]
        return drop_in(days) is not None

    assert sum(warned(0.7) for _ in range(400)) <= 4
    assert sum(warned(0.5) for _ in range(100)) >= 90


def test_a_few_decisions_never_raise_the_warning():
    assert drop_in([Day(9, 10)] * 28 + [Day(0, 2)] * 7) is None


@pytest.mark.parametrize("period", Period)
def test_the_page_opens_with_no_petition_and_with_one(reviewer, period):
    assert "Nada a mostrar" in reviewer.pages.get("/dashboard/", {"period": period}).text
    decide(reviewer)
    assert "100%" in reviewer.pages.get("/dashboard/", {"period": period}).text


def test_a_period_that_does_not_exist_is_refused(reviewer):
    assert (
        reviewer.pages.get("/dashboard/?period=x", headers={"Accept": "application/json"}).status_code == 400
    )


def test_an_upgrade_gives_earlier_decisions_the_same_tallies(clerk, reviewer, admin, clock):
    decide(reviewer, SECOND, imported())
    undone = decide(clerk, in_bulk=True)
    sample_every_decision()
    disputed = decide(clerk, petition=waiting(declared=[FIRST]), seconds=8)
    clock.now += timedelta(1)
    decisions.reopen(user=clerk, petition=undone)
    decisions.close(user=clerk, petition=undone)
    decide(reviewer, THIRD, disputed)
    decide(admin, THIRD, disputed)
    tallies = list(Decision.objects.values_list("tally", flat=True))
    Decision.objects.update(tally=None)
    migration = importlib.import_module("webapp.review.migrations.0002_tally")
    migration.count_earlier_decisions(apps, SimpleNamespace(connection=connection))
    assert list(Decision.objects.values_list("tally", flat=True)) == tallies
    assert sum(tally is not None for tally in tallies) == 5


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.tuples(*(st.integers(0, most) for most in (2**22 - 1, 2**17 - 1, 2047, 3, 3, 100, 2))))
def test_a_tally_survives_packing_into_a_database_integer(fields):
    assert Tally.unpacked(packed := Tally(*fields).packed()) == fields
    assert packed < 2**63


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.dates(date(2021, 1, 1), date(2040, 1, 1)))
def test_each_period_has_as_many_steps_as_its_name_says(today):
    for period, count in ((Period.DAYS, 30), (Period.WEEKS, 13), (Period.MONTHS, 12)):
        _, starts = divide(first_day(period, today), today)
        assert len(starts) == count + 1
        assert starts[-2] <= today < starts[-1]
