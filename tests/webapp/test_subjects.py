import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests import texts
from tests.reference import SHARED
from tests.webapp import calls
from webapp.accounts.models import Court, User
from webapp.accounts.services import first_run_link
from webapp.subjects import importing, starter
from webapp.subjects.models import Subject, TableVersion
from webapp.subjects.table import current_table
from webapp.training import data

CHANGES = """code,parent_code,name,active,sigiloso
14915,9593,Despejo por Inadimplemento,0,N
7781,7779,Protesto Indevido,1,N
4832,1156,Extravio de bagagem,1,N
6226,7779,Inclusão Indevida em Cadastro de Inadimplentes,1,S
20001,9593,Despejo por Falta de Pagamento,1,N
"""


@pytest.fixture
def cnj(settings):
    """A stand-in for the CNJ's API, on loopback."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            row = {"cod_item": 20002, "cod_item_pai": 1156, "nome": "Novo", "situacao": "A", "sigiloso": "N"}
            self.send_response(200 if self.path == "/assuntos" else 503)
            self.end_headers()
            self.wfile.write(json.dumps([row]).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.CNJ_TABLE_URL = f"http://127.0.0.1:{server.server_port}/assuntos"
        yield
        server.shutdown()


def test_an_import_shows_its_changes_and_the_petitions_follow_them(admin, clerk, ready, work):
    old, waiting, listing = ready(admin, texts.EVICTION), ready(admin, texts.EVICTION + "."), ready(admin)
    calls.decide(admin, old, "14915")
    page = admin.pages.post("/subjects/import/", {"file": calls.file(CHANGES, "t.csv")}, follow=True)
    changes = {kind: [row["code"] for row in rows] for kind, rows in page.context["version"].changes.items()}
    assert changes == {
        "added": ["20001"],
        "renamed": ["7781"],
        "moved": ["4832"],
        "retired": ["14915"],
        "revived": [],
    }

    assert calls.get(clerk, listing).status_code == 404
    assert "Despejo por Inadimplemento" in admin.pages.get(old.get_absolute_url()).text
    for _ in ("before it is ranked again", "and after"):
        assert "14915" not in [one["code"] for one in calls.get(admin, waiting).json()["subjects"]]
        work()
    assert calls.decide(admin, waiting, "14915").status_code == 400

    assert [label.code for label, _ in admin.pages.get("/subjects/").context["orphans"]] == ["14915"]
    admin.pages.post("/subjects/14915/successor/", {"successor": "20001"})
    assert [example.codes for example in data.examples(Court.current(), current_table())] == [("20001",)]
    assert calls.get(admin, old).json()["decision"]["main"] == "14915"


def test_a_court_switches_subjects_off_and_adds_its_own_and_imports_respect_both(admin, ready, tmp_path):
    admin.pages.post("/subjects/7779/switch/", {"off": "", "subtree": ""})
    admin.pages.post(
        "/subjects/1156/local/",
        {"name": "Patinete elétrico compartilhado", "glossary": "Queda de patinete alugado"},
    )
    (table := tmp_path / "t.csv").write_text(CHANGES)
    importing.import_file(author=None, path=table)
    assert not {"6226", "7779", "7781"} & {
        one["code"] for one in calls.get(admin, ready(admin)).json()["subjects"]
    }
    local = ready(
        admin, "Ação sobre patinete elétrico compartilhado. O autor sofreu queda de patinete alugado."
    )
    assert "L1" in [one["code"] for one in calls.get(admin, local).json()["subjects"][:3]]
    assert calls.decide(admin, local, "L1").status_code == 201


def test_a_file_that_is_no_table_changes_nothing(admin):
    page = admin.pages.post("/subjects/import/", {"file": calls.file("a,b\n1,2\n", "t.csv")}, follow=True)
    assert ("não é uma tabela de assuntos" in page.text, TableVersion.objects.count()) == (True, 1)


def test_a_newer_guide_adds_its_subjects_and_undoes_nothing(monkeypatch):
    Subject.objects.filter(code="7781").delete()
    Subject.objects.filter(code="6226").update(retired=True)
    monkeypatch.setattr(starter, "_edition", lambda: "next")
    assert not starter.has_starter_table()
    starter.add_starter_table()
    assert ("7781" in current_table().subjects, current_table().subjects["6226"].active) == (True, False)


FIRST_RUN = {
    "branch": "federal",
    "username": "ana",
    "new_password1": "uma boa frase",
    "new_password2": "uma boa frase",
}


def test_the_first_run_link_works_once_and_may_download_the_table(client, cnj):
    link = first_run_link()
    assert client.get("/first-run/guess/").status_code == 404
    assert client.post(link, FIRST_RUN | {"branch": ""}).status_code == 200
    assert client.post(link, FIRST_RUN | {"table": "download"}, follow=True).context["user"].is_admin
    assert (Court.current().branch, current_table().subjects["20002"].name) == ("federal", "Novo")
    assert client.post(link, FIRST_RUN | {"username": "eve"}).status_code == 404


def test_a_failed_download_at_first_run_keeps_the_account(client, cnj, settings):
    settings.CNJ_TABLE_URL += "-down"
    page = client.post(first_run_link(), FIRST_RUN | {"table": "download"}, follow=True)
    assert ("HTTP 503" in page.text, User.objects.count()) == (True, 1)


@pytest.mark.shared_data
def test_older_official_exports_add_to_the_current_table_and_revive_nothing():
    importing.import_file(author=None, path=SHARED / "tpu" / "assuntos.csv")
    before = current_table().subjects
    assert (len(before), sum(subject.active for subject in before.values())) == (5601, 4938)
    for path in sorted((SHARED / "tpu" / "exports").iterdir()):
        version = importing.import_file(author=None, path=path)
        assert version.older
        assert not any(version.changes[kind] for kind in ("renamed", "moved", "retired", "revived"))
