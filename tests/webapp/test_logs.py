"""Logs say what happened, and never what anyone wrote."""

import io
import json
import logging
from pathlib import Path

import pytest
from django.db import Error, connection, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests import texts
from tests.webapp import calls
from webapp.accounts import services
from webapp.operations import logs
from webapp.operations.redaction import Plain

NAME = "".join(["Zzy", "zx"])  # Not a literal, as the program's own wording may be logged.
logger = logging.getLogger("webapp.tested")


@pytest.fixture
def log(caplog):
    """Returns all that was logged, in both forms, and the JSON entries."""
    caplog.set_level(logging.INFO, "webapp")
    handlers = [logging.StreamHandler(io.StringIO()) for _ in range(2)]
    for handler, form in zip(handlers, (logs.Text(), logs.Json()), strict=True):
        handler.setFormatter(form)
        logging.root.addHandler(handler)

    def log():
        text, lines = (handler.stream.getvalue() for handler in handlers)
        for handler in handlers:
            handler.setStream(io.StringIO())
        return text + lines, [json.loads(line) for line in lines.splitlines()]

    yield log
    for handler in handlers:
        logging.root.removeHandler(handler)


def test_requests_are_logged_by_route_without_names_words_or_secrets(log, clerk, client, work):
    key = calls.upload(clerk, f"{texts.EVICTION} {NAME}", f"{NAME}.txt").json()["id"]
    calls.upload(clerk, f"%PDF-1.7 {NAME}", f"{NAME}.pdf")
    work()
    clerk.pages.get("/", {"q": NAME})
    client.get(link := services.password_link(clerk))
    client.post("/sign-in/", {"username": NAME, "password": NAME})
    client.generic(NAME, f"/{NAME}/", headers={"Host": f"{NAME}.example", "Referer": NAME})
    answer = calls.get(clerk, key)
    whole, entries = log()
    token = clerk.api.defaults["HTTP_AUTHORIZATION"].split()[1]
    assert not [secret for secret in (NAME, link.split("/")[-2], token) if secret.lower() in whole.lower()]
    expected = {"route": "api:petition-detail", "id": key, "status": 200, "user": clerk.pk, "method": "GET"}
    assert entries[-1].items() >= (expected | {"request": answer["X-Request-ID"]}).items()


def test_a_failed_request_is_logged_with_its_traceback_but_not_its_message(log, clerk, monkeypatch):
    monkeypatch.setattr("webapp.petitions.views.current_table", lambda: int(NAME))
    clerk.pages.raise_request_exception = False
    assert clerk.pages.get("/", {"q": NAME}).status_code == 500
    whole, (failure, request) = log()
    assert (failure["error"], failure["request"], NAME in whole) == ("ValueError", request["request"], False)
    assert "in petition_list" in failure["traceback"]


def test_a_database_error_is_logged_by_its_code(log):
    with pytest.raises(Error, match=f"(?i){NAME}") as caught, transaction.atomic():
        connection.cursor().execute(f"select {NAME}")
    logger.error("It failed: %s", caught.value, exc_info=caught.value)
    whole, [entry] = log()
    assert NAME.lower() not in whole.lower()
    assert entry["error"].endswith(("SQLITE_ERROR", "42703"))


@given(text=st.text())
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
def test_no_way_of_logging_a_text_shows_it(log, text):
    text = NAME + text
    logger.warning(text)
    logger.warning(f"Read {text}")
    logger.warning("Read %s, %r and %s", text, [1, {"a": text}], Path(text))
    logger.warning("Read %(text)s", {"text": text})
    try:
        try:
            raise OSError(2, text, text)
        except OSError as error:
            raise KeyError(text) from error
    except KeyError as error:
        error.add_note(text)
        logger.exception(error)
    whole, entries = log()
    assert (NAME in whole, len(entries)) == (False, 5)
    assert entries[-1]["error"] == "KeyError, from FileNotFoundError: No such file or directory"


def test_numbers_and_the_programs_own_words_are_kept(log):
    logger.info("Petitions %s took %.1f s in %s", [1, 2], 0.25, Plain("read"))
    assert log()[1][0]["message"] == "Petitions [1, 2] took 0.2 s in read"
