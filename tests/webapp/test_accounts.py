import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from webapp.accounts.models import ApiToken, User

PASSWORD = {"new_password1": "uma boa frase", "new_password2": "uma boa frase"}


def test_the_command_prints_a_token_last_and_keeps_only_its_digest(capsys, client):
    call_command("user", "add", "bia", "--role", "reviewer", "--token")
    token = capsys.readouterr().out.splitlines()[-1]
    assert client.get("/api/v1/petitions/", headers={"Authorization": f"Token {token}"}).status_code == 200
    assert token not in str(ApiToken.objects.values().get())
    assert [unit.is_default for unit in User.objects.get().units.all()] == [True]
    call_command("user", "token", "BIA")
    assert client.get("/api/v1/petitions/", headers={"Authorization": f"Token {token}"}).status_code == 401


@pytest.mark.parametrize("name", ["CLARA", "two words", "x" * 200])
def test_a_taken_or_malformed_name_is_refused(clerk, name):
    with pytest.raises(CommandError):
        call_command("user", "add", name)


def test_a_new_person_sets_a_password_by_a_link_that_works_once(admin, client):
    link = admin.pages.post("/people/new/", {"username": "Bia", "role": "clerk", "is_active": "on"}).context[
        "link"
    ]
    form = client.get(link).url
    assert client.post(form, PASSWORD, follow=True).context["user"].username == "Bia"
    assert not Client().get(link).context["validlink"]
    assert Client().login(username="bia", password="uma boa frase")


def test_a_blocked_person_loses_both_session_and_token(admin, clerk):
    admin.pages.post(f"/people/{clerk.pk}/", {"username": "clara", "role": "clerk"})
    assert (clerk.pages.get("/").status_code, clerk.api.get("/api/v1/petitions/").status_code) == (302, 401)


def test_the_last_administrator_cannot_step_down(admin):
    admin.pages.post(f"/people/{admin.pk}/", {"username": "ana", "role": "clerk", "is_active": "on"})
    assert User.objects.get().is_admin


def test_pages_are_in_portuguese_until_someone_chooses_english(clerk):
    def heading():
        return re.search("<h1>(.*?)</h1>", clerk.pages.get("/", headers={"Accept-Language": "en-US"}).text)[1]

    assert heading() == "Petições"
    clerk.pages.post("/appearance/", {"language": "en"})
    assert heading() == "Petitions"
    clerk.pages.post("/appearance/", {"language": "pt-br"})
    assert heading() == "Petições"


def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
    assert not User.objects.exists()
