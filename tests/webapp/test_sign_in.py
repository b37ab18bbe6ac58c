"""Throttling, and taking access away."""

import pytest
from django.core.management import call_command
from django.db.models import F
from django.test import Client

from webapp.accounts import services, throttle
from webapp.accounts.models import SignInAttempt
from webapp.audit.models import Action, Event

RIGHT = "uma boa frase"


@pytest.fixture(autouse=True)
def _password(clerk):
    services.set_password(user=clerk, password=RIGHT)
    clerk.pages.force_login(clerk)


def sign_in(password, name="clara", address="192.0.2.1", browser=None):
    form = {"username": name, "password": password}
    return (browser or Client()).post("/sign-in/", form, REMOTE_ADDR=address).status_code


def test_five_failures_stop_that_name_at_that_address_for_a_while(clerk):
    spellings = ["clara", "CLARA", " clara ", "ｃlara", "Clara"]
    assert [sign_in("wrong", name) for name in spellings] == [200] * 5
    assert [sign_in(RIGHT), sign_in(RIGHT), sign_in(RIGHT, address="192.0.2.2")] == [429, 429, 302]
    assert list(Event.objects.filter(action=Action.THROTTLED).values_list("actor", "detail")) == [
        (clerk.pk, "192.0.2.1")
    ]
    SignInAttempt.objects.update(at=F("at") - throttle.WINDOW)
    assert (sign_in(RIGHT), SignInAttempt.objects.count()) == (302, 0)


def test_a_name_that_nobody_has_is_treated_alike_and_is_not_stored():
    assert [sign_in("wrong", "minha\0senha") for _ in range(6)] == [200] * 5 + [429]
    assert "senha" not in str([*SignInAttempt.objects.values(), *Event.objects.values()])


def test_a_success_clears_ones_own_failures():
    assert [sign_in(word) for word in (["wrong"] * 4 + [RIGHT]) * 2] == ([200] * 4 + [302]) * 2


@pytest.mark.parametrize("spread", ["over addresses", "over names"])
def test_spread_guesses_are_stopped_but_shut_nobody_out_of_their_own_browser(monkeypatch, client, spread):
    monkeypatch.setattr(throttle, "FOR_NAME" if spread == "over addresses" else "FOR_ADDRESS", 3)
    sign_in(RIGHT, browser=client)
    for n in range(3):
        sign_in("wrong", **{"address": f"192.0.2.1{n}"} if spread == "over addresses" else {"name": f"x{n}"})
    assert (sign_in(RIGHT), sign_in(RIGHT, browser=client)) == (429, 302)
    assert [sign_in("wrong", browser=client) for _ in range(6)] == [200] * 5 + [429]


@pytest.mark.parametrize("by", ["owner", "administrator", "command"])
def test_a_token_shows_when_it_was_issued_and_can_be_revoked(clerk, admin, by):
    assert "Há um token emitido em" in clerk.pages.get("/account/").text
    match by:
        case "owner":
            clerk.pages.post("/account/", {"revoke": ""})
        case "administrator":
            admin.pages.post(f"/people/{clerk.pk}/", {"revoke": ""})
        case "command":
            call_command("user", "revoke", "clara")
    assert [one.api.get("/api/v1/petitions/").status_code for one in (clerk, admin)] == [401, 200]
    assert "Não há token" in clerk.pages.get("/account/").text
    assert Event.objects.last().detail == "clara: API token revoked"


def test_being_let_in_again_revives_no_session_or_token(clerk, admin, client):
    link = services.password_link(clerk)
    call_command("user", "block", "clara")
    assert (client.get(link).context["validlink"], sign_in(RIGHT)) == (False, 200)
    call_command("user", "allow", "clara")
    assert (clerk.pages.get("/").status_code, clerk.api.get("/api/v1/petitions/").status_code) == (302, 401)
    assert (sign_in(RIGHT), admin.pages.get("/").status_code) == (302, 200)


def test_changing_the_password_ends_the_other_sessions_only(clerk, client):
    sign_in(RIGHT, browser=client)
    new = "outra boa frase"
    clerk.pages.post("/account/", {"old_password": RIGHT, "new_password1": new, "new_password2": new})
    assert (clerk.pages.get("/").status_code, client.get("/").status_code, sign_in(new)) == (200, 302, 302)
