"""What the administrators' pages do, through the API."""

import json

from django.test import Client

from tests import texts
from tests.webapp import calls
from webapp.accounts.services import issue_token
from webapp.evaluation import services as evaluating
from webapp.oversight.models import Suspect
from webapp.petitions.models import Petition
from webapp.training import runs


def test_a_person_is_added_changed_in_part_and_shut_out(admin, django_user_model):
    unit = calls.send(admin, "units/", name="2ª Vara").json()
    assert calls.send(admin, "units/", name="2ª Vara").status_code == 400
    assert calls.send(admin, "people/", username="bia", units=[unit["id"] + 1]).status_code == 400
    added = calls.send(admin, "people/", username="bia", units=[unit["id"]], cleared=True).json()
    at = f"people/{added['id']}/"
    assert calls.send(admin, at, "patch", role="reviewer").json() == added | {"role": "reviewer"}
    assert Client().get(calls.send(admin, f"{at}password-link/").json()["link"]).status_code == 302
    hers = Client(
        headers={"Authorization": f"Token {issue_token(django_user_model.objects.get(username='bia'))}"}
    )
    assert hers.get("/api/v1/units/").json()["results"] == [unit]
    admin.api.delete(f"/api/v1/{at}token/")
    assert hers.get("/api/v1/units/").status_code == 401
    assert calls.send(admin, f"people/{admin.pk}/", "patch", is_active=False).status_code == 400
    assert [row["token_issued_at"] is None for row in calls.read(admin, "people/")["results"]] == [
        False,
        True,
    ]


def test_people_change_their_own_password_and_token(clerk):
    clerk.set_password("senha-antiga-1")
    clerk.save()
    tries = [
        ("errada", "senha-nova-123"),
        ("senha-antiga-1", "12345678"),
        ("senha-antiga-1", "senha-nova-123"),
    ]
    answers = [
        calls.send(clerk, "account/password/", old_password=old, new_password=new) for old, new in tries
    ]
    assert [answer.status_code for answer in answers] == [400, 400, 204]
    clerk.refresh_from_db()
    assert clerk.check_password("senha-nova-123")
    renewed = Client(
        headers={"Authorization": f"Token {calls.send(clerk, 'account/token/').json()['token']}"}
    )
    assert clerk.api.get("/api/v1/account/").status_code == 401
    assert [renewed.delete("/api/v1/account/token/").status_code for _ in range(2)] == [204, 401]


def test_settings_change_only_where_they_are_sent_and_are_audited(admin):
    for path, first, second in [
        ("court/", {"train_on_sealed": True}, {"branch": "federal"}),
        ("retention/", {"failed_days": 30}, {"sealed_days": 90}),
        ("training/", {"schedule": "never"}, {"threshold": 3}),
    ]:
        calls.send(admin, path, "patch", **first)
        calls.send(admin, path, "patch", **second)
        assert calls.read(admin, path).items() >= (first | second).items()
    assert len(calls.read(admin, "audit/", actor=admin.pk)["results"]) == 6
    assert calls.send(admin, "training/", "patch", schedule="de noite").status_code == 400
    assert calls.send(admin, "retention/preview/", decided_days=1).json()["total"] == 0
    assert calls.read(admin, "retention/")["decided_days"] is None
    assert calls.read(admin, "status/")["database"]["up"]


def test_a_subject_is_switched_off_and_given_a_successor_or_nothing_changes(admin, ready):
    calls.decide(admin, ready(admin), "6226")
    assert calls.send(admin, "subjects/6226/", "patch", switched_off=True, successor="0").status_code == 400
    assert calls.read(admin, "subjects/6226/")["active"]
    calls.send(admin, "subjects/6226/", "patch", switched_off=True)
    assert [row["subject"]["code"] for row in calls.read(admin, "table/orphans/")["results"]] == ["6226"]
    assert calls.send(admin, "subjects/6226/", "patch", successor="7779").json()["successor"] == "7779"
    latest = calls.read(admin, "table/versions/")["results"][0]
    (change,) = calls.read(admin, f"table/versions/{latest['id']}/changes/")["results"]
    assert (latest["by"], change["kind"], change["before"]) == ("ana", "mapped", None)
    assert calls.read(admin, "subjects/", q="extravio de bagagem")["results"][0]["code"] == "4832"


def test_a_history_is_trained_on_evaluated_and_doubted(admin, work):
    rows = [{"text": texts.lost_luggage(number), "subject_code": "4832"} for number in range(30)]
    history = calls.file("\n".join(map(json.dumps, rows)), "h.jsonl")
    batch = admin.api.post("/api/v1/batches/", {"file": history}).json()["id"]
    work()
    measuring = calls.send(admin, "evaluations/", guide=True).json()["id"]
    evaluating.run_next()
    at = f"evaluations/{measuring}/"
    assert calls.read(admin, at)["overall"]["top1"]["value"] == 1
    assert calls.read(admin, f"{at}subjects/")["results"][0]["code"] == "4832"
    (cell,) = calls.read(admin, f"{at}confusion/")["results"]
    assert len(calls.read(admin, f"{at}petitions/", **cell)["results"]) == cell["cases"]
    assert b"4832" in admin.api.get(f"/api/v1/{at}report/").getvalue()

    queued = calls.send(admin, "runs/")
    runs.run_next()
    run = calls.read(admin, f"runs/{queued.json()['id']}/")
    assert (queued.status_code, calls.read(admin, f"models/{run['model']}/")["active"]) == (202, True)
    exported = calls.file(admin.api.get(f"/api/v1/models/{run['model']}/export/").getvalue(), "m.zip")
    copy = admin.api.post("/api/v1/models/import/", {"file": exported}).json()["id"]
    calls.send(admin, "models/use/", model=copy)
    calls.send(admin, f"models/{run['model']}/discard/")
    states = [(row["active"], row["discarded"]) for row in calls.read(admin, "models/")["results"]]
    assert states == [(True, False), (False, True)]

    for petition in Petition.objects.all()[:2]:
        doubt = {"recorded": "4832", "suggested": "6226", "confidence": 0.9, "score": 1}
        Suspect.objects.create(petition=petition, decision=petition.decision, **doubt)
    page = calls.read(admin, "suspects/", page_size=1)
    (doubted,) = page["results"]
    calls.send(admin, f"petitions/{doubted['id']}/decision/", main="6226", revision=doubted["revision"])
    assert admin.api.get(page["next"]).json()["progress"] == {"waiting": 1, "kept": 0, "changed": 1}
    calls.send(admin, "training/exclusions/", source=f"batch:{batch}")
    assert calls.read(admin, "training/")["usable"] == 1


def test_an_encoder_run_is_queued_with_its_recipe_and_can_be_cancelled(admin, tmp_path):
    assert calls.send(admin, "runs/encoder/", encoder=str(tmp_path), root="7779").status_code == 400
    run = calls.send(admin, "runs/encoder/", encoder=str(tmp_path), root="899", pretrain=True).json()
    assert (run["root"], run["recipe"]) == (
        "899",
        {"encoder": str(tmp_path), "preset": "auto", "pretrain_epochs": 1},
    )
    calls.send(admin, f"runs/{run['id']}/cancel/")
    assert calls.read(admin, "runs/")["results"][0]["verdict"] == "cancelled"
