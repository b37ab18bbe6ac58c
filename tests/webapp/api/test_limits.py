"""Rate limits and idempotent uploads. `tests/system/test_api.py` has them across processes."""

from datetime import timedelta

import pytest
from django.db.models import F

from tests import texts
from tests.webapp import calls
from webapp.api.idempotency import KEPT
from webapp.api.models import Receipt, Usage
from webapp.batches import services
from webapp.batches.models import Batch
from webapp.petitions.models import Petition


def keyed(user, path, key, *contents, **fields):
    files = [calls.file(content, f"{number}.txt") for number, content in enumerate(contents)]
    return user.api.post(f"/api/v1/{path}", {"file": files, **fields}, headers={"Idempotency-Key": key})


def test_by_default_reads_uploads_decisions_and_classifying_are_not_even_counted(clerk, admin):
    calls.read(clerk, "petitions/")
    calls.upload(clerk, texts.EVICTION)
    calls.take_next(clerk)
    calls.send(clerk, "classify/", text=texts.EVICTION)
    assert not Usage.objects.exists()
    assert {kind for kind, limit in calls.read(admin, "rate-limits/").items() if limit} == {"costly"}


def test_a_limit_holds_for_one_person_and_one_kind_until_their_minute_ends(clerk, colleague, admin):
    admin.pages.post("/integrations/", {"reads": 2})
    answers = [clerk.api.get("/api/v1/account/") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 1 <= int(answers[2]["Retry-After"]) <= 60
    assert calls.read(colleague, "account/")
    assert calls.send(clerk, "queue/next/").status_code == 204
    assert clerk.pages.get("/").status_code == 200
    Usage.objects.update(since=F("since") - timedelta(minutes=1))
    assert calls.read(clerk, "account/")


def test_an_administrator_cannot_limit_themselves_out_of_the_limits(admin):
    statuses = [calls.send(admin, "rate-limits/", "patch", changes=n).status_code for n in (1, 1, 0, None)]
    assert statuses == [200, 200, 400, 200]


def test_a_repeated_key_gets_the_first_answer_and_does_nothing_more(clerk, colleague):
    first, again = (keyed(clerk, "petitions/", "k", texts.EVICTION) for _ in range(2))
    assert (again.status_code, again.json()) == (201, first.json())
    assert ["Idempotent-Replayed" in answer for answer in (first, again)] == [False, True]
    assert not Petition.objects.get().repeats.exists()
    assert keyed(colleague, "petitions/", "k", texts.OVERTIME).status_code == 201


def test_a_key_is_refused_for_another_file_field_or_call_until_it_expires(admin):
    keyed(admin, "petitions/", "k", texts.EVICTION)
    assert keyed(admin, "petitions/", "k", texts.OVERTIME).status_code == 422
    assert keyed(admin, "petitions/", "k", texts.EVICTION, sealed=True).status_code == 422
    assert keyed(admin, "batches/", "k", texts.EVICTION).status_code == 422
    assert keyed(admin, "petitions/", "k" * 256, texts.OVERTIME).status_code == 400
    assert (Petition.objects.count(), Batch.objects.count()) == (1, 0)
    Receipt.objects.update(created_at=F("created_at") - KEPT)
    assert keyed(admin, "petitions/", "k", texts.OVERTIME).status_code == 201


def test_a_refused_upload_leaves_its_key_free_and_a_repeat_revives_no_erased_petition(clerk):
    assert keyed(clerk, "petitions/", "k", texts.EVICTION, case_number="1").status_code == 400
    key = keyed(clerk, "petitions/", "k", texts.EVICTION).json()["id"]
    clerk.api.delete(f"/api/v1/petitions/{key}/")
    assert keyed(clerk, "petitions/", "k", texts.EVICTION).status_code == 404
    assert not Petition.objects.exists()


def test_the_same_file_twice_under_one_key_still_counts_twice(admin):
    twins = {"file": [calls.file(texts.EVICTION), calls.file(texts.EVICTION)]}
    admin.api.post("/api/v1/batches/", twins, headers={"Idempotency-Key": "k"})
    assert Batch.objects.get().items.count() == 2


def test_a_batch_that_was_cut_short_is_finished_by_its_repeat(admin, monkeypatch):
    contents, add_file = [texts.EVICTION, texts.OVERTIME], services.add_file

    def only_the_first(**given):
        if given["name"] != "0.txt":
            raise ConnectionError
        add_file(**given)

    with monkeypatch.context() as patch:
        patch.setattr(services, "add_file", only_the_first)
        with pytest.raises(ConnectionError):
            keyed(admin, "batches/", "k", *contents, more=True)
    answers = [keyed(admin, "batches/", "k", *contents, more=True) for _ in range(2)]
    batch = Batch.objects.get()
    answers += [keyed(admin, f"batches/{batch.pk}/files/", "last", texts.SICK_PAY) for _ in range(2)]
    assert [answer.status_code for answer in answers] == [201, 201, 200, 200]
    assert (batch.items.count(), answers[-1].json()["stage"]) == (3, "loading")
