"""The schedule, snapshots, exclusions and alerts, over imported model-written cases."""

import json
import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from tests.classifier.ranking.petitions import EVICTION, LISTING, LUGGAGE, OVERTIME, SICK_PAY
from tests.webapp import calls
from webapp.accounts.models import Court
from webapp.batches.models import Batch
from webapp.errors import Refused
from webapp.petitions import changes
from webapp.petitions.models import Petition
from webapp.subjects.table import current_table
from webapp.training import alerts, data, discarding, forgetting, runs, schedule, snapshots
from webapp.training.models import Entry, Model, Policy, Run

KINDS = (EVICTION, LISTING, LUGGAGE, OVERTIME, SICK_PAY)


@pytest.fixture
def bring(tmp_path):
    def bring(count, start=0, scrambled=False, kinds=KINDS):
        cases = [(kind.summary(n), kind.code) for kind in kinds for n in range(start, start + count)]
        draw = random.Random(0)
        rows = [
            json.dumps({"text": text, "subject_code": draw.choice(KINDS).code if scrambled else code})
            for text, code in cases
        ]
        (path := tmp_path / f"{start}.jsonl").write_text("\n".join(rows))
        call_command("import", str(path))
        return Batch.objects.first()

    return bring


def trained():
    call_command("train")
    return Model.objects.last()


def after_a_pause():
    Run.objects.update(not_before=timezone.now())
    return runs.run_next()


def frozen(model):
    return list(snapshots.examples(model.snapshot, snapshots.table_of(model.snapshot)))


def test_a_model_is_reproduced_after_its_decisions_and_table_have_moved_on(bring, admin, capsys):
    bring(12)
    model = trained()
    before = frozen(model)
    calls.post(admin, data.decided().first(), "reopen")
    last = data.decided().last()
    calls.decide(admin, last, LUGGAGE.code, revision=last.revision)
    bring(2, start=12)
    admin.pages.post(f"/subjects/{EVICTION.code}/switch/", {"off": "on"})
    later = trained()

    assert frozen(model) == before
    assert frozen(later) == list(data.examples(Court.current(), current_table()))
    assert Entry.objects.count() == 60 + 1 + 10
    assert later.snapshot.digest != model.snapshot.digest
    call_command("models", "reproduce", str(model.pk))
    assert "são os mesmos" in capsys.readouterr().out


@pytest.mark.parametrize("loss", ["erased", "marked", "decided as sealed"])
def test_a_lost_case_leaves_every_snapshot_and_the_next_model(bring, admin, loss):
    bring(2)
    old, petition = trained(), data.decided().first()
    bring(1, start=2)
    used = trained()
    if loss == "erased":
        changes.delete(user=admin, petition=petition)
    elif loss == "marked":
        changes.mark_sealed(user=admin, petition=petition, sealed=True)
    else:
        calls.decide(admin, petition, "6239", revision=petition.revision)
        forgetting.forget_sealed()

    for model in Model.objects.all():
        assert (model.lost_cases, model.as_json()["reproducible"]) == (1, False)
        assert str(petition.pk) not in [example.id for example in frozen(model)]
    with pytest.raises(CommandError, match="apagados ou postos em segredo"):
        call_command("models", "reproduce", str(old.pk))
    assert (Run.objects.first().trigger, runs.run_next(), after_a_pause(), runs.run_next()) == (
        "erasure",
        False,
        True,
        False,
    )
    assert (Model.objects.get(active=True).snapshot.cases, alerts.alerts()) == (14, [])
    runs.activate(model=used)
    assert "apagados" in admin.pages.get("/").text


def test_a_model_goes_out_of_use_when_all_that_it_learned_from_is_withdrawn(bring):
    batch = bring(2)
    trained()
    call_command("batch", "withdraw", str(batch.pk))
    assert after_a_pause()
    assert (Petition.objects.count(), Model.objects.filter(active=True).count()) == (0, 0)


def test_a_flood_is_refused_explained_alerted_and_left_out_with_one_click(bring, admin, clerk):
    bring(20)
    champion = trained()
    flood = bring(80, start=20, scrambled=True)
    refused = trained()
    assert (refused.run.verdict, refused.active, alerts.alerts()) == ("random_labels", False, [])
    trained()
    assert ["2 treinamentos" in user.pages.get("/").text for user in (admin, clerk)] == [True, False]

    page = admin.pages.get(refused.run.get_absolute_url())
    (blamed,) = page.context["sources"]
    assert (blamed["source"], blamed["random"]) == (f"batch:{flood.pk}", True)
    admin.pages.post("/models/exclude/", {"source": blamed["source"]})
    assert runs.run_next()
    served = Model.objects.get(active=True)
    assert (served.snapshot.digest, served.champion, alerts.alerts()) == (
        champion.snapshot.digest,
        champion,
        [],
    )
    admin.pages.post("/models/exclude/", {"source": blamed["source"], "include": ""})
    assert data.usable(Court.current()).count() == 500


def test_a_persons_decisions_are_left_out_and_nobody_elses(bring, admin, clerk, ready):
    bring(1)
    for user, kind in ((admin, LUGGAGE), (clerk, EVICTION)):
        calls.decide(user, ready(user, kind.petition()), kind.code)
    admin.pages.post("/models/exclude/", {"source": f"person:{clerk.pk}"})
    sources = {example.source for example in data.examples(Court.current(), current_table())}
    assert sources == {f"batch:{Batch.objects.get().pk}", f"person:{admin.pk}"}


def test_only_the_latest_decisions_are_learned_from_and_peoples_before_imported_ones(bring, clerk, ready):
    calls.decide(clerk, ready(clerk, LUGGAGE.petition()), LUGGAGE.code)
    bring(2)
    latest = bring(2, start=2)
    Policy.objects.update_or_create(pk=1, defaults={"most_cases": 11})
    assert {example.source for example in frozen(trained())} == {f"batch:{latest.pk}", f"person:{clerk.pk}"}


def test_old_automatic_models_give_up_their_files_and_stay_reproducible(bring, admin, monkeypatch):
    monkeypatch.setattr(discarding, "KEPT", 1)
    bring(2)
    by_hand = trained()
    for _ in range(3):
        runs.request_run(trigger="schedule")
        runs.run_next()
    assert [model.path.exists() for model in Model.objects.all()] == [True, False, True, True]
    gone, served = Model.objects.get(discarded=True), Model.objects.get(active=True)
    call_command("models", "reproduce", str(gone.pk))
    for action, model, cause in (("use", gone, "descartados"), ("discard", served, "em uso")):
        with pytest.raises(CommandError, match=cause):
            call_command("models", action, str(model.pk))
    admin.pages.post(f"/models/{by_hand.pk}/discard/")
    assert not by_hand.path.exists()


def test_the_schedule_trains_when_due_and_enough_has_changed(bring, admin):
    def runs_after_a_day():
        Policy.objects.update(considered_at=timezone.now() - timedelta(days=1, minutes=1))
        schedule.train_if_due()
        runs.run_next()
        return Run.objects.count()

    admin.pages.post("/models/policy/", {"frequency": "0 {hour} * * *", "hour": 3, "threshold": 6})
    bring(1)
    assert runs_after_a_day() == 0
    bring(1, start=1)
    schedule.train_if_due()
    assert (Run.objects.count(), runs_after_a_day(), runs_after_a_day()) == (0, 1, 1)
    bring(2, start=2)
    schedule.save_policy(user=admin, schedule=schedule.NEVER, threshold=1)
    assert runs_after_a_day() == 1


@pytest.mark.parametrize(("count", "verdict"), [(1, "no_data"), (12, "one_subject")])
def test_too_little_to_learn_from_ends_once_with_a_reason(bring, count, verdict):
    schedule.save_policy(user=None, schedule="", threshold=1)
    bring(count, kinds=KINDS[:1])
    for _ in range(2):
        schedule.train_if_changed()
        runs.run_next()
    assert Run.objects.get().verdict == verdict


def test_the_schedule_follows_the_courts_clock_and_the_installations_setting(settings, admin):
    local = ZoneInfo(settings.TIME_ZONE)
    policy = Policy(considered_at=datetime(2025, 2, 7, 23, 30, tzinfo=local).astimezone(ZoneInfo("UTC")))
    assert schedule.next_time(policy) == datetime(2025, 2, 8, 2, tzinfo=local)
    settings.TRAINING_SCHEDULE = "15 4 * * 1"
    assert schedule.next_time(policy) == datetime(2025, 2, 10, 4, 15, tzinfo=local)
    assert 'value="15 4 * * 1" selected' in admin.pages.get("/models/").text


@pytest.mark.parametrize(
    "expression", ["nightly", "0 25 * * *", "0 2 31 2 *", "*/0 * * * *", "a b c d e", "1,,2 * * * *"]
)
def test_a_schedule_that_never_comes_is_refused(expression, settings):
    settings.TRAINING_SCHEDULE = expression
    with pytest.raises(CommandError, match="TRIAGEM_TRAINING_SCHEDULE"):
        call_command("scheduler")
    with pytest.raises(Refused, match="cron"):
        schedule.save_policy(user=None, schedule=expression, threshold=1)
