"""What the workbench and its neighbours do, through the API."""

from tests import texts
from tests.webapp import calls
from webapp.accounts.models import Court
from webapp.audit.models import Action, Event
from webapp.petitions.models import Petition


def rows(user, path, **query):
    return calls.read(user, path, **query)["results"]


def test_a_petition_comes_with_highlights_a_picker_and_its_original(clerk, ready):
    at = f"petitions/{ready(clerk).pk}/"
    review, text = calls.read(clerk, f"{at}review/"), calls.read(clerk, f"{at}text/")["text"]
    first = review["suggestions"][0]
    assert first["subject"]["code"] == "6226"
    assert any("inadimplente" in text[one["start"] : one["end"]].lower() for one in first["highlights"])
    assert "FATOS" in text[review["sections"]["facts"] :][:20]
    within = calls.read(clerk, f"{at}review/", root="899")["suggestions"]
    assert {one["subject"]["path"][0] for one in within} == {"DIREITO CIVIL"}
    assert rows(clerk, f"{at}picker/", q="dano moral")[0]["subject"]["path"][0] == "DIREITO DO CONSUMIDOR"
    original = clerk.api.get(f"/api/v1/{at}original/")
    assert original.getvalue().decode() == texts.CREDIT_LISTING
    assert original["Content-Disposition"].startswith("attachment")
    seen = [row["action"] for row in rows(clerk, f"{at}history/")]
    assert seen == ["downloaded", "saw", "saw", "saw", None, "uploaded"]


def test_a_blind_second_review_hides_the_decision_and_comments_in_every_call(clerk, reviewer, ready):
    Court.objects.update(second_review_percent=100)
    petition = ready(clerk)
    at = f"petitions/{petition.pk}/"
    assert calls.post(clerk, petition, "comments", text="É 4832.").status_code == 201
    calls.decide(clerk, petition, 4832)
    for path in ("", "review/", "history/", "comments/"):
        assert "4832" in clerk.api.get(f"/api/v1/{at}{path}").text
        assert "4832" not in reviewer.api.get(f"/api/v1/{at}{path}").text
    assert calls.read(reviewer, "second-reviews/")["waiting"]["second"] == "1"
    assert calls.take_next(reviewer, lane="referred") == petition.pk
    calls.decide(reviewer, petition, "4832")
    agreed = [(row["person"], row["share"]) for row in rows(reviewer, "second-reviews/")]
    assert agreed == [(None, 1), ("clara", 1)]


def test_a_change_that_is_refused_in_part_changes_nothing(clerk, ready):
    petition = ready(clerk, sealed=True)
    refusal = calls.send(
        clerk, f"petitions/{petition.pk}/", "patch", case_number=texts.case_number(1), sealed=False
    )
    assert (refusal.status_code, calls.get(clerk, petition).json()["case_number"]) == (403, None)


def test_a_held_petition_is_nobody_elses_until_it_is_released(clerk, colleague, ready):
    petition = ready(clerk)
    held = [calls.send(user, "queue/hold/", petitions=[petition.pk]).json() for user in (clerk, colleague)]
    assert held == [{"petitions": [petition.pk]}, {"petitions": []}]
    assert calls.decide(colleague, petition, "6226").status_code == 409
    calls.send(clerk, "queue/release/", petitions=[petition.pk])
    calls.post(colleague, petition, "skip")
    assert calls.read(colleague, "queue/") == {"left": "1", "skipped": "1", "coming": "0"}
    assert colleague.api.get("/api/v1/queue/?lane=referred").status_code == 403
    calls.send(colleague, "queue/unskip/")
    assert colleague.api.post("/api/v1/queue/next/?area=899").status_code == 204
    assert calls.take_next(colleague) == petition.pk


def test_a_group_is_confirmed_but_for_what_changed_and_the_dashboard_counts_it(clerk, reviewer, ready):
    one, other = (ready(clerk, texts.lost_luggage(number)) for number in range(2))
    Petition.objects.update(confidence=0.95)
    (group,) = rows(clerk, "groups/")
    members = rows(clerk, f"groups/{group['subject']['code']}/")
    assert Event.objects.filter(action=Action.SAW).count() == group["size"] == 2
    calls.post(reviewer, other, "close")
    assert calls.send(clerk, "groups/4832/confirm/", petitions=members).json() == {"confirmed": 1}
    assert calls.get(clerk, one).json()["decision"]["kind"] == "bulk"
    assert calls.listed(clerk, mine=True, area="1156") == [one.pk]
    total = calls.read(reviewer, "dashboard/")["total"]
    assert (total["in_groups"], total["closed"]) == (1, 1)
