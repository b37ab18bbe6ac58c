"""Retention, and erasing on request. `tests/releases` searches a data folder's bytes afterwards."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from tests import texts
from tests.webapp import calls
from tests.webapp.test_batches import lines, send  # noqa: F401
from webapp.audit.models import Event
from webapp.batches.models import Batch, Item, Rejection
from webapp.petitions import originals
from webapp.petitions.models import Petition
from webapp.review.models import Decision
from webapp.upkeep import retention, scrubbing
from webapp.upkeep.models import Retention

EVERY = {"decided", "recent", "sealed", "second", "waiting", "failed", "imported"}


def names():
    return set(Petition.objects.values_list("name", flat=True))


@pytest.fixture(autouse=True)
def _in_one_transaction(monkeypatch):
    monkeypatch.setattr(retention, "REST_SECONDS", 0)
    for step in ("_merge_index", "_compact", "_empty_log"):  # SQLite runs none of these inside one.
        monkeypatch.setattr(scrubbing, step, lambda: True)


@pytest.fixture
def aged(admin, send):  # noqa: F811
    """A petition of each kind, 40 days old. One was decided only today."""
    rows = [{"id": name, "text": texts.lost_luggage(1), "sealed": name == "sealed"} for name in sorted(EVERY)]
    rows[2]["subject_code"] = 4832
    send({"h.jsonl": lines(*rows, {"text": texts.EVICTION, "subject_code": 999999})})
    for petition in Petition.objects.filter(name__in=["decided", "recent", "sealed", "second"]):
        calls.decide(admin, petition, "4832")
    Petition.objects.filter(name="second").update(referral="second")
    Petition.objects.filter(name="failed").update(state="failed")
    for rows in (Petition.objects, Batch.objects, Decision.objects.exclude(petition__name="recent")):
        rows.update(created_at=timezone.now() - timedelta(days=40))


def test_nothing_is_erased_until_a_previewed_rule_is_confirmed_and_then_just_what_it_showed(admin, aged):
    rule = {"decided_days": 30, "imported_days": 40, "sealed_days": 5, "failed_days": 39}
    counts = admin.pages.post("/retention/", rule).context["counts"]
    assert list(counts.values()) == [2, 0, 1, 1, 3, 1]
    retention.apply_rule()
    assert names() == EVERY

    admin.pages.post("/retention/", rule | {"confirm": ""})
    retention.apply_rule()
    assert (names(), Rejection.objects.count()) == (EVERY - {"decided", "sealed", "failed"}, 0)
    assert Event.objects.filter(action="expired", petition__isnull=False).count() == 3
    assert "sealed_days=5" in Event.objects.get(action="changed_settings", actor=admin).detail
    assert "3 petições eliminadas" in admin.pages.get("/retention/").text


def test_each_period_covers_its_own_kind_and_switching_off_stops_a_run(admin, aged, monkeypatch):
    for period, gone in (("sealed_days", {"sealed"}), ("imported_days", {"sealed", "imported"})):
        retention.set_rule(user=admin, rule=Retention(**{period: 1}))
        retention.apply_rule()
        assert names() == EVERY - gone
    retention.set_rule(user=admin, rule=Retention(decided_days=1, failed_days=1))
    monkeypatch.setattr("webapp.upkeep.erasing.AT_ONCE", 1)
    monkeypatch.setattr(retention.time, "sleep", lambda _: admin.pages.post("/retention/", {"confirm": ""}))
    retention.apply_rule()
    assert (names(), Rejection.objects.count()) == (EVERY - {"sealed", "imported", "decided"}, 1)


@pytest.mark.parametrize("days", ["0", "-1", "ontem", "9" * 30])
def test_a_period_that_makes_no_sense_is_refused(admin, days):
    answer = admin.pages.post("/retention/", {"decided_days": days, "confirm": ""})
    assert (list(answer.context["form"].errors), Retention.current().periods) == (["decided_days"], {})


def test_deleting_a_petition_takes_it_out_of_its_batches_even_if_the_server_dies_at_once(admin, send):  # noqa: F811
    text = texts.lost_luggage(8001)
    rejected = lines(
        {"text": f" {text}\n", "subject_code": 999999}, {"text": "Outra", "subject_code": 999999}
    )
    send({"Maria.txt": text, "Ana Maria.txt": texts.EVICTION, "h.jsonl": rejected})
    send({"de novo.txt": text})
    Batch.objects.update(name="Maria.txt, Ana Maria.txt, de novo.txt")
    petition = Petition.objects.get(name="Maria.txt")
    admin.api.delete(f"/api/v1/petitions/{petition.pk}/")
    assert originals.path_of(petition.digest).exists()  # A test never commits, so it was left for later.
    assert scrubbing.scrub()
    assert not originals.path_of(petition.digest).exists()
    assert set(Item.objects.values_list("name", flat=True)) == {"Ana Maria.txt", "h.jsonl"}
    assert [batch.name for batch in Batch.objects.all()] == [
        "Maria.txt, Ana Maria.txt, …",
        "…, Ana Maria.txt, de novo.txt",
    ]
    assert "Outra" in str(Rejection.objects.get().cells)


def test_the_command_erases_all_that_it_was_given_or_nothing(clerk, ready):
    one, other = (ready(clerk, texts.lost_luggage(n), name) for n, name in enumerate("ab"))
    for wrong in ("", "999999", "12-3", texts.case_number(1)):
        with pytest.raises(CommandError):
            call_command("erase", str(one.pk), wrong)
    call_command("erase", str(other.pk), "--preview")
    call_command("erase", f"#{one.pk}")
    assert (names(), Event.objects.get(action="deleted").petition) == ({"b"}, one.pk)
