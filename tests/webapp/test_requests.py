"""What holds for every request: proxies, headers and outages."""

import errno
import sqlite3
from ipaddress import ip_network

import pytest
from django.db import OperationalError, connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests import texts
from tests.webapp import calls
from webapp import environment
from webapp.petitions.models import Petition
from webapp.proxy import Forwarded


@pytest.fixture
def forward(rf, settings):
    settings.PUBLIC_ADDRESS = environment.Address("https", "testserver", ":8443")
    settings.PROXIES = [ip_network("10.0.0.0/24")]

    def forward(peer, **headers):
        request = rf.get("/", REMOTE_ADDR=peer, headers=headers)
        return Forwarded(lambda request: request)(request)

    return forward


@given(claimed=st.text() | st.ip_addresses().map(str))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_nothing_that_a_client_claims_changes_its_address(forward, claimed):
    direct = forward("192.0.2.7", x_forwarded_for=claimed)
    proxied = forward("::ffff:10.0.0.1", x_forwarded_for=f"{claimed}, 192.0.2.7, 10.0.0.2")
    assert direct.META["REMOTE_ADDR"] == proxied.META["REMOTE_ADDR"] == "192.0.2.7"


def test_only_a_listed_proxy_is_believed_and_another_is_told_so(forward):
    assert forward("10.0.0.1", x_forwarded_proto="https").build_absolute_uri() == "https://testserver:8443/"
    assert "192.0.2.7 is not listed" in forward("192.0.2.7", x_forwarded_proto="https").text


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("TRIAGEM_URL", "triagem.example", environment.public_address),
        ("TRIAGEM_URL", "https://example.org/triagem", environment.public_address),
        ("TRIAGEM_PROXIES", "proxy", lambda: environment.networks("TRIAGEM_PROXIES", "")),
        ("TRIAGEM_OIDC_ISSUER", "http://sso.example/realms/court", environment.sign_on),
    ],
)
def test_a_malformed_setting_stops_the_start_by_name(monkeypatch, name, value, read):
    monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit, match=name):
        read()


def test_the_public_address_is_written_as_browsers_write_it(monkeypatch):
    monkeypatch.setenv("TRIAGEM_URL", "https://Triagem.Example:443/")
    assert str(environment.public_address()) == "https://triagem.example"


def test_only_an_original_may_be_framed_and_only_a_page_may_run_scripts(clerk, ready):
    original = f"/petitions/{ready(clerk).pk}/original/"
    page, file = (clerk.pages.get(path)["Content-Security-Policy"] for path in ("/", original))
    assert ("frame-ancestors 'none'" in page, "script-src 'self';" in page, "unsafe" in page) == (1, 1, 0)
    assert ("frame-ancestors 'self'" in file, "default-src 'none'" in file, "script" in file) == (1, 1, 0)


def failing(code, only=""):
    """The database, failing as SQLite does with this code."""

    def execute(run, statement, *arguments):
        if only not in statement:
            return run(statement, *arguments)
        cause = sqlite3.OperationalError()
        cause.sqlite_errorcode = code
        raise OperationalError from cause

    return connection.execute_wrapper(execute)


@pytest.mark.parametrize(("code", "status"), [(sqlite3.SQLITE_CANTOPEN, 503), (sqlite3.SQLITE_FULL, 507)])
def test_an_outage_is_told_as_one_to_pages_scripts_and_programs(clerk, code, status):
    clerk.pages.raise_request_exception = clerk.api.raise_request_exception = False
    with failing(code):
        page, script = clerk.pages.get("/"), clerk.pages.get("/", **calls.JSON)
        program, health = clerk.api.get("/api/v1/petitions/"), clerk.api.get("/healthz")
    assert {(one.status_code, one["Retry-After"]) for one in (page, script, program, health)} == {
        (status, "5")
    }
    assert "Triagem" in script.json()["detail"] == program.json()["detail"]
    assert "<h1>" in page.text


def test_a_session_that_cannot_be_saved_is_not_blamed_on_the_caller(clerk):
    with failing(sqlite3.SQLITE_FULL, only='UPDATE "django_session"'):
        assert clerk.pages.post("/account/", {"revoke": ""}).status_code == 507


def test_an_upload_to_a_full_disk_is_refused_whole(clerk, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr("os.fsync", full)
    clerk.api.raise_request_exception = False
    assert (calls.upload(clerk, texts.EVICTION).status_code, Petition.objects.count()) == (507, 0)
