"""Roles, units and sealed cases, on every route."""

import json
import re
import socket

import pytest
from django.urls import get_resolver, reverse

from tests import documents, texts
from tests.webapp import calls
from webapp.accounts.models import Court, Unit, User
from webapp.accounts.services import save_user
from webapp.batches.services import open_batch
from webapp.petitions.models import Petition, Prediction
from webapp.subjects.models import TableVersion

# A page goes by its name, and a call of the API by its method and path.
PUBLIC = re.compile(
    r"health|appearance|accounts:(sign-|sso|first-run|set-password)"
    r"|api:(schema|docs)|POST .*/autenticarUsuario"
)
FOR_REVIEWERS = re.compile(
    r"review:second|oversight:|evaluation:|\w+ (second-reviews|dashboard|suspects|evaluations)/"
)
FOR_ADMINS = re.compile(
    r"(batches|training|audit|operations|upkeep|integrations):|review:export|evaluation:(start|cancel)"
    r"|subjects:(?!browse|subject)|accounts:(people|person|new-|court|unit)"
    r"|\w+ (batches|export|table|models|runs|training|people|audit|status)/"
    r"|\w+ (court|rate-limits|retention)/|(POST|PATCH) (subjects|units|evaluations)/"
)
ENDS_THE_WALK = re.compile(r"accounts:sign-out|\w+ account/token/")
ON_A_PETITION = re.compile(r"(petitions|review):|\w+ petitions/")
ENOUGH = {"main": "7779", "text": "Texto", "senha": "?"}
SECRET = "Zzyzx"


@pytest.fixture(autouse=True)
def _no_other_host(settings):
    """The table's download meets a port of our own that takes no connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.CNJ_TABLE_URL = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        yield


def routes(patterns=None, prefix=""):
    """Yields (what, method, name, arguments) for every way in."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix)
            continue
        name, arguments = prefix + pattern.name, list(pattern.pattern.regex.groupindex)
        declared = getattr(getattr(pattern.callback, "cls", None), "calls", None)
        for method in declared or ("GET", "POST"):
            yield f"{method} {pattern.pattern}" if declared else name, method, name, arguments


def walk(user, petition, client=None, without=ENDS_THE_WALK):
    """Yields (what, method, aimed, response) for every route, aimed at `petition` where it takes one."""
    keys = {
        "batch": open_batch(sender=None, name="batch").pk,
        "version": TableVersion.objects.first().pk,
        "unit": Unit.default().pk,
        "person": save_user(user=User(username="bystander")).pk,
    }
    for what, method, name, arguments in routes():
        if ENDS_THE_WALK.match(what) or without.match(what):
            continue
        key = next((key for part, key in keys.items() if part in name), petition.pk)
        url = reverse(name, kwargs={argument: key if argument == "pk" else "7779" for argument in arguments})
        if what == name:
            response = (client or user.pages).generic(method, url)
        else:
            response = (client or user.api).generic(method, url, json.dumps(ENOUGH), "application/json")
        yield what, method, "pk" in arguments and bool(ON_A_PETITION.match(what)), response


@pytest.fixture(
    params=["another unit's", "marked", "cover", "declared", "suggested", "decided", "not yet read"]
)
def hidden(request, person, ready):
    """A petition that an uncleared member of the default unit may not see, for one reason."""
    owner, text, name = (
        person("owner", units=["Geral", "2ª Vara"]),
        f"{texts.CREDIT_LISTING}\n{SECRET}",
        f"{SECRET}.txt",
    )
    match request.param:
        case "another unit's":
            return ready(owner, text, name, unit=Unit.objects.get(name="2ª Vara"))
        case "marked":
            return ready(owner, text, name, sealed=True)
        case "cover":
            return ready(owner, documents.pje_pdf(text, sealed=True), name)
        case "declared":
            return ready(owner, documents.pje_pdf(text, subjects=["Investigação de Paternidade"]), name)
        case "suggested":
            return ready(owner, f"{texts.ALIMONY}\n{SECRET}", name)
        case "decided":
            petition = ready(owner, text, name)
            calls.decide(owner, petition, "6239")
            return petition
    return Petition.objects.get(pk=calls.upload(owner, text, name).json()["id"])


def test_no_route_shows_or_changes_a_hidden_petition(person, hidden):
    """A reviewer reaches all that a clerk does."""
    user, before = person("outsider", "reviewer"), Petition.objects.values().get(pk=hidden.pk)
    refused = 0
    for what, method, aimed, response in walk(user, hidden, without=FOR_ADMINS):
        assert SECRET.encode() not in response.getvalue(), (what, method)
        assert not aimed or response.status_code in (404, 405), (what, method)
        refused += aimed and response.status_code == 404
    assert refused > 30
    assert hidden.pk not in calls.listed(user, q=SECRET) + calls.listed(user)
    assert f"/petitions/{hidden.pk}/" not in user.pages.get("/", {"q": SECRET}).text
    user.pages.post("/review/hold/", {"hold": hidden.pk})
    user.pages.post("/review/groups/", {"code": hidden.suggested, "petitions": f"{hidden.pk}:0"})
    assert calls.send(user, "queue/hold/", petitions=[hidden.pk]).json() == {"petitions": []}
    calls.send(user, f"groups/{hidden.suggested}/confirm/", petitions=[{"id": hidden.pk, "revision": 0}])
    assert Petition.objects.values().get(pk=hidden.pk) == before


def test_its_uploader_an_administrator_and_cleared_members_of_its_unit_see_it(person, admin, hidden):
    cleared = person("cleared", units=[hidden.unit.name], cleared=True)
    assert calls.get(admin, hidden).status_code == calls.get(cleared, hidden).status_code == 200
    assert calls.get(person("elsewhere", units=["3ª Vara"], cleared=True), hidden).status_code == 404
    admin.pages.force_login(hidden.uploader)
    assert admin.pages.get(hidden.get_absolute_url()).status_code == 200


@pytest.mark.parametrize("role", ["clerk", "reviewer", "admin"])
def test_each_role_reaches_its_own_routes_and_no_others(person, ready, role):
    user = person("someone", role)
    for what, method, aimed, response in walk(user, ready(user)):
        if (FOR_ADMINS.match(what) and role != "admin") or (FOR_REVIEWERS.match(what) and role == "clerk"):
            assert response.status_code == 403, (what, method)
        elif not aimed or method == "GET":  # What may be done to a petition also depends on its state.
            assert response.status_code != 403, (what, method)
        assert response.status_code < 500, (what, method)


def test_nothing_but_the_way_in_is_open_to_strangers(clerk, ready, client):
    for what, method, _aimed, response in walk(None, ready(clerk), client, without=PUBLIC):
        assert response.status_code == 401 or response.url.startswith("/sign-in/"), (what, method)
    assert client.post("/api/v1/account/token/").status_code == 401


def test_counts_leave_out_what_one_may_not_see(clerk, colleague, admin, ready):
    ready(colleague, texts.ALIMONY)
    ready(colleague, texts.EVICTION)
    counts = [user.pages.get("/").context["listing"] for user in (clerk, admin)]
    assert [(one.to_review, one.sealed_waiting) for one in counts] == [("1", "0"), ("2", "1")]


def test_similar_cases_are_filtered_when_they_are_shown(clerk, colleague, admin, ready):
    other, petition = ready(colleague, texts.EVICTION, f"{SECRET}.txt"), ready(clerk)
    calls.decide(colleague, other, "14915")
    ranking = petition.prediction.ranking | {"neighbours": [{"case": str(other.pk), "similarity": 0.9}]}
    Prediction.objects.filter(pk=petition.prediction_id).update(ranking=ranking)
    review = f"/api/v1/petitions/{petition.pk}/review/"
    assert SECRET in clerk.pages.get(petition.get_absolute_url()).text
    assert [case["id"] for case in clerk.api.get(review).json()["similar"]] == [other.pk]
    colleague.pages.post(f"/petitions/{other.pk}/seal/", {"sealed": ""})
    assert SECRET not in clerk.pages.get(petition.get_absolute_url()).text
    assert clerk.api.get(review).json()["similar"] == []
    assert SECRET in admin.pages.get(petition.get_absolute_url()).text


def test_a_decision_outranks_the_suggestion_and_whoever_decided_keeps_sight(
    clerk, colleague, admin, person, ready
):
    family, civil = ready(admin, texts.ALIMONY), ready(admin, texts.EVICTION)
    calls.decide(admin, family, "7698")
    calls.decide(clerk, civil, "14915", complements=["6239"])
    assert calls.listed(colleague) == [family.pk]
    assert calls.listed(clerk) == [civil.pk, family.pk]


def test_enforcing_alimony_is_sealed_although_the_table_files_it_under_procedure(clerk, ready):
    assert calls.decide(clerk, ready(clerk), "10859").json()["sealed"] is True


def test_only_a_cleared_reviewer_takes_the_mark_off(clerk, person, ready):
    petition = ready(clerk, sealed=True)
    for user, status in (
        (clerk, 403),
        (person("c", cleared=True), 403),
        (person("r", "reviewer", cleared=True), 200),
    ):
        answer = user.api.patch(
            f"/api/v1/petitions/{petition.pk}/", {"sealed": False}, content_type="application/json"
        )
        assert answer.status_code == status
    assert answer.json()["sealed"] is False


def test_nobody_uploads_into_a_unit_that_is_not_theirs(clerk, person):
    person("far", units=["2ª Vara"])
    assert calls.upload(clerk, texts.EVICTION, unit="2ª Vara").status_code == 400
    assert not Petition.objects.exists()
    assert Court.current().train_on_sealed is False
