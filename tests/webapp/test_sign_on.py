"""Single sign-on, against a provider on loopback."""

import re

import pytest
from django.core.management import call_command
from django.test import Client
from joserfc.jwk import RSAKey

from tests.provider import CLIENT, SECRET, running_provider
from tests.services import free_port
from webapp.accounts import services
from webapp.accounts.models import Identity, User
from webapp.environment import SignOn

ROLES = {"triagem": "clerk", "gabinete": "reviewer", "ti": "admin"}


@pytest.fixture(scope="module")
def provider():
    with running_provider() as provider:
        yield provider


@pytest.fixture(autouse=True)
def _configured(provider, settings):
    settings.SIGN_ON = SignOn(provider.issuer, CLIENT, SECRET, "realm_access.roles", ROLES)


@pytest.fixture
def arrive(provider):
    """A new browser, after its owner has come back from the provider. `.page` is where they landed."""

    def arrive(subject, name="maria", roles=(), start="/sso/"):
        provider.know(subject, name, roles)
        browser = Client()
        browser.page = browser.get(provider.answer(browser.get(start).url, subject), follow=True)
        return browser

    return arrive


def who(browser):
    page = browser.get("/account/")
    return page.context["user"] if page.status_code == 200 else None


def test_without_a_provider_there_is_no_way_in_by_one(client, settings):
    settings.SIGN_ON = None
    assert [client.get(path).status_code for path in ("/sso/", "/sso/return/")] == [404, 404]
    assert "/sso/" not in client.get("/sign-in/").text


def test_the_providers_answer_signs_one_in_only_once(provider, client):
    provider.know("1", "maria", ["triagem"])
    client.get(back := provider.answer(client.get("/sso/").url, "1"))
    assert who(client).full_name == "Maria"
    client.logout()
    client.get(back)
    assert who(client) is None


@pytest.mark.parametrize("fault", ["nonce", "state", "code_challenge", "another browser", "denied"])
def test_an_answer_that_is_not_to_this_browsers_request_signs_nobody_in(provider, client, fault):
    provider.know("1", "maria", ["ti"])
    url = re.sub(rf"\b{fault}=[^&]+", f"{fault}=other", client.get("/sso/").url)
    back = provider.answer(url, "nobody" if fault == "denied" else "1")
    browser = Client() if fault == "another browser" else client
    assert "não foi concluído" in browser.get(back, follow=True).text
    assert not User.objects.exists()


@pytest.mark.parametrize("wrong", [{"iss": "https://other.example"}, {"aud": "other"}, {"exp": 1}, "key"])
def test_an_id_token_that_is_not_this_providers_for_here_and_now_signs_nobody_in(
    provider, arrive, monkeypatch, wrong
):
    if wrong == "key":
        monkeypatch.setattr(provider, "signing_key", RSAKey.generate_key(2048))
    else:
        monkeypatch.setattr(provider, "wrong_claims", wrong)
    assert "não foi concluído" in arrive("1", roles=["ti"]).page.text
    assert not User.objects.exists()


def test_a_provider_that_is_down_is_said_to_be(client, settings):
    settings.SIGN_ON = settings.SIGN_ON._replace(issuer=f"http://127.0.0.1:{free_port()}")
    assert "não está respondendo" in client.get("/sso/", follow=True).text


def test_a_stranger_waits_until_an_administrator_lets_them_in(arrive, admin):
    first = arrive("1", roles=["offline_access", "admin"])
    assert (who(first), "libere a conta maria" in first.page.text) == (None, True)
    assert "aguarda liberação" in admin.pages.get("/people/").text
    key = User.objects.get(username="maria").pk
    admin.pages.post(f"/people/{key}/", {"username": "maria", "role": "reviewer", "is_active": "on"})
    assert who(arrive("1", name="renamed")).pk == key
    assert User.objects.get(pk=key).role == "reviewer"


def test_a_name_takes_over_no_account_and_neither_does_another_issuers_subject(arrive, admin):
    Identity.objects.create(user=admin, issuer="https://other.example", subject="1", admission="admin")
    newcomer = who(arrive("1", name="ANA", roles=["triagem"]))
    assert (newcomer.username, newcomer.role, newcomer.has_usable_password()) == ("ANA-2", "clerk", False)
    assert who(arrive("2", name="<> \0", roles=["triagem"])).username == "sso"


def test_access_follows_the_mapped_role_and_ends_with_it(arrive, admin):
    earlier = arrive("1", roles=["triagem", "gabinete"])
    assert who(earlier).role == "reviewer"
    assert who(arrive("1", roles=["triagem"])).role == "clerk"
    token = services.issue_token(who(earlier))
    assert (who(arrive("1")), who(earlier)) == (None, None)
    assert who(arrive("1", roles=["ti"])).is_admin
    assert (who(earlier), services.user_with_token(token)) == (None, None)


@pytest.mark.parametrize("roles", [[], ["triagem"]])
def test_no_role_lets_in_someone_who_was_blocked(arrive, roles):
    arrive("1", roles=roles)
    call_command("user", "block", "maria")
    assert (who(arrive("1")), who(arrive("1", roles=["ti"]))) == (None, None)


@pytest.mark.parametrize(("wanted", "reached"), [("/subjects/", "/subjects/"), ("//other.example/", "/")])
def test_one_comes_back_to_the_page_one_wanted_if_it_is_here(arrive, wanted, reached):
    assert arrive("1", roles=["triagem"], start=f"/sso/?next={wanted}").page.redirect_chain[-1][0] == reached


def test_a_person_links_their_own_account_which_loses_its_password(provider, arrive, admin, clerk):
    def link(user):
        user.pages.force_login(user)
        return user.pages.get(provider.answer(user.pages.post("/sso/").context["url"], "1"), follow=True)

    services.set_password(user=admin, password="uma boa frase")
    arrive("1")
    link(admin)
    assert who(arrive("1")) == who(admin.pages) == admin
    assert (who(admin.pages).has_usable_password(), services.needs_first_run()) == (False, False)
    assert "já pertence a uma conta" in link(clerk).text
    call_command("user", "unlink", "ana")
    link(clerk)
    assert (who(arrive("1")), who(admin.pages)) == (clerk, None)
