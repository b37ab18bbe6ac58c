from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from tests import texts
from tests.webapp import calls
from webapp.accounts.models import Court
from webapp.audit.models import Event
from webapp.petitions.models import Petition
from webapp.review import groups
from webapp.review.agreement import Agreement
from webapp.review.models import Decision
from webapp.training import data


def test_a_decision_names_its_prediction_and_table_and_may_be_repeated(clerk, ready):
    petition = ready(clerk)
    first, again = (
        calls.decide(clerk, petition, 7779, complements=["7780", "7779", "7780"]) for _ in range(2)
    )
    assert (first.status_code, again.status_code, again.json()["state"]) == (201, 200, "decided")
    decision = Decision.objects.get()
    assert (decision.main, decision.complements, decision.user) == ("7779", ["7780"], clerk)
    assert (decision.prediction, decision.table) == (petition.prediction, petition.prediction.table)


@pytest.mark.parametrize(
    "body", [{}, {"main": "999999"}, {"main": "7779", "complements": ["x"]}, {"main": "\0"}, {"main": []}]
)
def test_a_wrong_decision_is_refused_and_records_nothing(clerk, ready, body):
    assert calls.post(clerk, ready(clerk), "decision", **body).status_code == 400
    assert not Decision.objects.exists()


def test_a_petition_without_suggestions_cannot_be_decided(clerk):
    calls.upload(clerk, texts.EVICTION)
    assert calls.decide(clerk, Petition.objects.get(), "7779").status_code == 409


def test_no_two_people_get_one_petition_until_the_claim_lapses(clerk, colleague, ready):
    petition = ready(clerk)
    assert (calls.take_next(clerk), calls.take_next(colleague)) == (petition.pk, None)
    assert calls.decide(colleague, petition, "7779").status_code == 409
    Petition.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert calls.take_next(colleague) == petition.pk
    assert calls.decide(clerk, petition, "6226").status_code == 409


def test_a_stale_page_overwrites_nothing(clerk, colleague, admin, ready):
    petition = ready(clerk)
    calls.decide(clerk, petition, "6226", revision=0)
    for user, body in (
        (clerk, {"revision": 0}),
        (colleague, {"revision": 1}),
        (admin, {}),
        (admin, {"revision": 0}),
    ):
        assert calls.decide(user, petition, "7779", **body).status_code == 409
    assert calls.decide(admin, petition, "7779", revision=1).json()["decision"]["kind"] == "adjudicated"
    assert list(petition.decisions.values_list("main", flat=True)) == ["6226", "7779"]


def test_ones_own_decision_can_be_undone_and_only_a_reviewer_reopens_anothers(
    clerk, colleague, reviewer, ready
):
    petition = ready(clerk)
    for user, status in ((colleague, 403), (clerk, 204), (reviewer, 204)):
        calls.decide(clerk, petition, "6226")
        assert calls.post(user, petition, "reopen").status_code == status
    assert calls.take_next(colleague) == petition.pk
    assert [one.kind for one in petition.decisions.all()] == ["reviewed", "reopened"] * 2


def test_queues_are_ordered_and_filtered(clerk, ready):
    oldest, labour, doubtful, sure = (
        ready(clerk, text) for text in (texts.EVICTION, texts.OVERTIME, texts.HEALTH_PLAN, texts.SICK_PAY)
    )
    Petition.objects.filter(pk=doubtful.pk).update(margin=0)
    Petition.objects.filter(pk=sure.pk).update(confidence=1)
    wanted = [{"order": "confident"}, {"order": "informative"}, {"area": "864"}, {}, {}]
    assert [calls.take_next(clerk, **one) for one in wanted] == [
        sure.pk,
        doubtful.pk,
        labour.pk,
        oldest.pk,
        None,
    ]


def test_a_skipped_petition_goes_to_others_and_comes_back_on_request(clerk, colleague, ready):
    petition = ready(clerk)
    calls.take_next(clerk)
    calls.post(clerk, petition, "skip")
    assert (calls.take_next(clerk), calls.take_next(colleague)) == (None, petition.pk)
    colleague.pages.post("/review/hold/", {"release": petition.pk})
    clerk.pages.post("/review/unskip/")
    assert calls.take_next(clerk) == petition.pk


def test_an_escalated_petition_waits_for_a_reviewer_with_its_comment(clerk, colleague, reviewer, ready):
    petition = ready(clerk)
    calls.post(clerk, petition, "escalate", text="<b>Consumo ou civil?</b>")
    assert (calls.take_next(colleague), calls.decide(colleague, petition, "7779").status_code) == (None, 409)
    assert colleague.api.post("/api/v1/queue/next/", {"lane": "referred"}).status_code == 403
    assert calls.take_next(reviewer, lane="referred") == petition.pk
    assert "&lt;b&gt;Consumo ou civil?" in reviewer.pages.get(petition.get_absolute_url()).text
    assert calls.decide(reviewer, petition, "7779").json()["referral"] is None


def test_a_sampled_decision_is_reviewed_blind_and_a_third_person_settles_a_dispute(
    clerk, reviewer, person, ready
):
    Court.objects.update(second_review_percent=100)
    petition = ready(clerk)
    calls.decide(clerk, petition, "9593")
    assert calls.take_next(reviewer, lane="referred") == petition.pk
    for url in ("/", petition.get_absolute_url(), f"/petitions/{petition.pk}/history/"):
        assert "9593" not in reviewer.pages.get(url).text
    assert not reviewer.pages.get("/", {"area": "899"}).context["listing"].rows
    assert calls.get(reviewer, petition).json()["decision"] is None

    assert calls.decide(reviewer, petition, "6226").json()["referral"] == "disputed"
    assert (
        calls.take_next(reviewer, lane="referred"),
        calls.decide(reviewer, petition, "7779").status_code,
    ) == (None, 409)
    third = person("tereza", "reviewer")
    assert "9593" in third.pages.get(petition.get_absolute_url()).text
    assert calls.decide(third, petition, "6226").json()["decision"]["kind"] == "adjudicated"
    assert reviewer.pages.get("/review/second/").context["everyone"].pairs == [("9593", "6226")]


def test_kappa_is_the_agreement_beyond_chance():
    pairs = [("a", "a")] * 20 + [("a", "b")] * 5 + [("b", "a")] * 10 + [("b", "b")] * 15
    assert (Agreement(pairs).share, Agreement(pairs).kappa) == (0.7, pytest.approx(0.4))
    assert Agreement([("a", "a")]).kappa is None


def test_a_group_is_confirmed_together_and_does_not_count_towards_its_own_precision(clerk, colleague, ready):
    read, *others, taken = (ready(clerk, texts.lost_luggage(number)) for number in range(4))
    Petition.objects.update(confidence=0.99)
    code = read.suggested
    calls.decide(clerk, read, code)
    shown = clerk.pages.get("/review/groups/").context["members"]
    assert [petition for petition, *_ in shown] == [*others, taken]
    colleague.pages.post("/review/hold/", {"hold": taken.pk})
    clerk.pages.post(
        "/review/groups/", {"code": code, "petitions": [f"{petition.pk}:0" for petition, *_ in shown]}
    )
    assert [one.petition for one in Decision.objects.filter(kind="bulk")] == others
    assert groups.measured_precision(clerk, 0) == groups.Precision(right=1, total=1)
    assert groups.Precision(18, 20).at_least == pytest.approx(0.699, abs=0.001)


def test_closing_an_item_takes_it_out_of_the_queue_without_a_subject(clerk, ready):
    petition = ready(clerk)
    calls.post(clerk, petition, "close")
    assert calls.get(clerk, petition).json()["decision"]["main"] is None
    assert calls.take_next(clerk) is None


def test_the_trail_has_who_saw_and_decided_and_cannot_be_rewritten(clerk, admin, ready):
    petition = ready(clerk)
    clerk.pages.get(petition.get_absolute_url())
    calls.decide(clerk, petition, "6226")
    admin.api.delete(f"/api/v1/petitions/{petition.pk}/")
    events = Event.objects.filter(petition=petition.pk).order_by("pk")
    expected = [("clara", "uploaded"), ("clara", "saw"), ("clara", "decided"), ("ana", "deleted")]
    assert list(events.values_list("actor__username", "action")) == expected
    for tamper in (events.delete, lambda: events.update(actor=admin)):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            tamper()


def test_a_page_left_open_does_not_act_for_whoever_signed_in_next(clerk, colleague, ready):
    petition = ready(clerk)
    answer = colleague.pages.post(
        f"/petitions/{petition.pk}/decide/",
        {"main": "6226"},
        headers={"X-Person": str(clerk.pk), "Accept": "application/json"},
    )
    assert (answer.status_code, Decision.objects.count()) == (401, 0)


@pytest.fixture
def sampled(clerk, ready):
    Court.objects.update(second_review_percent=100)
    petition = ready(clerk)
    calls.decide(clerk, petition, "7779", complements=["7780"])
    return petition


def test_a_sampled_decision_is_not_learned_or_reopened_blind_and_agreement_keeps_its_complements(
    reviewer, sampled
):
    assert (data.decided().count(), calls.post(reviewer, sampled, "reopen").status_code) == (0, 403)
    first, again = (calls.decide(reviewer, sampled, "7779", complements=["7781"]) for _ in range(2))
    assert (first.json()["decision"]["complements"], again.status_code) == (["7781", "7780"], 200)
    assert data.decided().count() == 1


def test_closing_in_a_second_review_is_a_dispute_and_a_dispute_is_not_exported(
    reviewer, admin, sampled, ready, clerk
):
    calls.post(reviewer, sampled, "close")
    calls.decide(clerk, other := ready(clerk, texts.EVICTION), "14915")
    calls.decide(reviewer, other, "9593")
    assert [calls.get(admin, one).json()["referral"] for one in (sampled, other)] == ["disputed"] * 2
    assert calls.decide(reviewer, sampled, "6226", revision=2).status_code == 409
    assert admin.api.get("/api/v1/export/").getvalue() == b""


def test_the_undo_key_never_reopens_someone_elses_decision(clerk, reviewer, ready):
    calls.decide(clerk, petition := ready(clerk), "6226")
    undo = reviewer.pages.post(
        f"/petitions/{petition.pk}/reopen/", {"revision": 1, "only_own": "true"}, **calls.JSON
    )
    assert (undo.status_code, calls.get(clerk, petition).json()["state"]) == (409, "decided")


def test_a_page_is_told_when_its_decision_may_be_sent_again_later(clerk, colleague, ready):
    petition = ready(clerk)
    calls.take_next(colleague)
    assert clerk.pages.post(f"/petitions/{petition.pk}/decide/", {"main": "6226"}, **calls.JSON).json()[
        "later"
    ]
