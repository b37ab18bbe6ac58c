"""Roles, units and sealed cases, on every route."""

import json
import re
import socket

import pytest
from django.urls import get_resolver, reverse

from tests import documents, texts
from tests.webapp import calls
from webapp.accounts.models import Court, Unit, User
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


def walk(user, petition, chosen=lambda _what, _aimed: True, client=None):
    """Yields (what, method, response) for each chosen route, aimed at `petition` where it takes one."""
    keys = {
        "batch": open_batch(sender=None, name="batch").pk,
        "version": TableVersion.objects.first().pk,
        "unit": Unit.default().pk,
        "person": User.objects.get_or_create(username="bystander")[0].pk,
    }
    for what, method, name, arguments in routes():
        if ENDS_THE_WALK.match(what) or not chosen(what, "pk" in arguments and ON_A_PETITION.match(what)):
            continue
        key = next((key for part, key in keys.items() if part in name), petition.pk)
        url = reverse(name, kwargs={argument: key if argument == "pk" else "7779" for argument in arguments})
        if what == name:
            response = (client or user.pages).generic(method, url)
        else:
            response = (client or user.api).generic(method, url, json.dumps(ENOUGH), "application/json")
        yield what, method, response


@pytest.fixture
def hidden(person, ready):
    """Petitions that an uncleared member of the default unit may not see, by the reason."""
    owner = person("owner", units=["Geral", "2ª Vara"])
    contents = (f"{texts.CREDIT_LISTING}\n{SECRET} {number}" for number in range(9))
    name = f"{SECRET}.txt"
    found = {
        "another unit's": ready(owner, next(contents), name, unit=Unit.objects.get(name="2ª Vara")),
        "marked": ready(owner, next(contents), name, sealed=True),
        "cover": ready(owner, documents.pje_pdf(next(contents), sealed=True), name),
        "declared": ready(
            owner, documents.pje_pdf(next(contents), subjects=["Investigação de Paternidade"]), name
        ),
        "suggested": ready(owner, f"{texts.ALIMONY}\n{SECRET}", name),
        "decided": ready(owner, next(contents), name),
    }
    calls.decide(owner, found["decided"], "6239")
    found["not yet read"] = Petition.objects.get(pk=calls.upload(owner, next(contents), name).json()["id"])
    assert Petition.objects.count() == len(found)
    return found


def test_no_route_shows_or_changes_a_hidden_petition(person, hidden):
    """A reviewer reaches all that a clerk does."""
    user, before = person("outsider", "reviewer"), list(Petition.objects.order_by("pk").values())
    for what, method, response in walk(
        user, hidden["marked"], lambda what, _aimed: not FOR_ADMINS.match(what)
    ):
        assert SECRET.encode() not in response.getvalue(), (what, method)
    for reason in ("another unit's", "suggested", "not yet read"):
        answers = list(walk(user, hidden[reason], lambda _what, aimed: aimed))
        assert [
            (what, method) for what, method, answer in answers if answer.status_code not in (404, 405)
        ] == []
        assert sum(answer.status_code == 404 for *_route, answer in answers) > 30
    for reason, petition in hidden.items():
        assert calls.get(user, petition).status_code == 404, reason
        assert petition.pk not in calls.listed(user, q=SECRET) + calls.listed(user)
        user.pages.post("/review/hold/", {"hold": petition.pk})
        user.pages.post("/review/groups/", {"code": petition.suggested, "petitions": f"{petition.pk}:0"})
        assert calls.send(user, "queue/hold/", petitions=[petition.pk]).json() == {"petitions": []}
        calls.send(
            user, f"groups/{petition.suggested}/confirm/", petitions=[{"id": petition.pk, "revision": 0}]
        )
    assert f"{SECRET}.txt" not in user.pages.get("/", {"q": SECRET}).text
    assert list(Petition.objects.order_by("pk").values()[: len(before)]) == before


def test_its_uploader_an_administrator_and_cleared_members_of_its_unit_see_it(person, admin, hidden, client):
    cleared = person("cleared", units=["Geral", "2ª Vara"], cleared=True)
    elsewhere = person("elsewhere", units=["3ª Vara"], cleared=True)
    client.force_login(User.objects.get(username="owner"))
    for reason, petition in hidden.items():
        statuses = [calls.get(user, petition).status_code for user in (admin, cleared, elsewhere)]
        assert [*statuses, client.get(petition.get_absolute_url()).status_code] == [200, 200, 404, 200], (
            reason
        )


@pytest.mark.parametrize("role", ["clerk", "reviewer", "admin"])
def test_each_role_reaches_its_own_routes_and_no_others(person, ready, role):
    user = person("someone", role)
    for what, method, response in walk(user, ready(user)):
        if (FOR_ADMINS.match(what) and role != "admin") or (FOR_REVIEWERS.match(what) and role == "clerk"):
            assert response.status_code == 403, (what, method)
        elif method == "GET" or not ON_A_PETITION.match(what):  # Changing one also depends on its state.
            assert response.status_code != 403, (what, method)
        assert response.status_code < 500, (what, method)


def test_nothing_but_the_way_in_is_open_to_strangers(clerk, ready, client):
    for what, method, response in walk(
        None, ready(clerk), lambda what, _aimed: not PUBLIC.match(what), client
    ):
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
