"""The Sinapses contract, and DataJud's fields in the export."""

import csv
import json
from base64 import b64encode, encodebytes

import pytest
from django.core.management import call_command

from tests import texts
from tests.webapp import calls
from webapp.review.models import Decision

SERVICE = "/api/v1/sinapses/rest/modelo/executarServico/-tjxx/CLS_ASSUNTO/1"
ENCODED = b64encode(texts.CREDIT_LISTING.encode()).decode()


def token_of(user):
    return user.api.defaults["HTTP_AUTHORIZATION"].split()[1]


def basic(password):
    return f"Basic {b64encode(f'clara:{password}'.encode()).decode()}"


def ask(client, authorization, content=ENCODED, kind="TEXTO", path=SERVICE, **more):
    body = {"mensagem": {"tipo": kind, "conteudo": content}, **more}
    return client.post(path, body, "application/json;charset=UTF-8", headers={"Authorization": authorization})


def test_sinapses_gives_130_subjects_as_classify_ranks_them(clerk, client):
    body = {"mensagem": {"tipo": "TEXTO", "conteudo": ENCODED}, "quantidadeClasses": 130}
    answer = client.post(SERVICE, body, "application/json", headers={"Authorization": basic(token_of(clerk))})
    ranked = calls.send(clerk, "classify/", text=texts.CREDIT_LISTING, top=130).json()["subjects"]
    assert answer.json()["resultados"] == [
        {"classe": {"codigo": one["code"], "descricao": one["name"]}, "conviccao": one["confidence"]}
        for one in ranked
    ]
    shares = [one["conviccao"] for one in answer.json()["resultados"]]
    assert (len(shares), shares) == (130, sorted(shares, reverse=True))
    assert 0.3 < sum(shares) <= 1.001
    assert answer.json()["classeConvicto"]["codigo"] == "6226"


def test_sinapses_takes_what_its_clients_send(clerk, client):
    signed_in = client.post("/api/v1/sinapses/rest/usuario/autenticarUsuario", {"senha": token_of(clerk)})
    bearer = f"Bearer {signed_in.text}"
    answers = [
        ask(client, bearer, encodebytes(texts.CREDIT_LISTING.encode()).decode()),
        ask(client, bearer, texts.CREDIT_LISTING, "TEXTO_PURO"),
        ask(client, bearer, path=SERVICE.replace("-tjxx", "%2Ftrf9"), quantidadeClasses=None),
    ]
    assert [answer.json() for answer in answers] == [ask(client, bearer).json()] * 3
    assert len(answers[0].json()["resultados"]) == 5


def test_sinapses_refuses_a_persons_password_and_a_wrong_token(clerk, client):
    clerk.set_password("senha-forte-123")
    clerk.save()
    for authorization in ("", basic("senha-forte-123"), basic(""), "Bearer x", "Basic ???"):
        refusal = ask(client, authorization)
        assert (refusal.status_code, refusal["WWW-Authenticate"][:5]) == (401, "Basic")
    assert client.post("/api/v1/sinapses/rest/usuario/autenticarUsuario", {"senha": "x"}).status_code == 401


@pytest.mark.parametrize("content", ["ação", "YQ", b64encode("ação".encode("cp1252")).decode(), "", "ICAg"])
def test_sinapses_refuses_what_is_not_base64_of_a_text(clerk, client, content):
    assert ask(client, basic(token_of(clerk)), content).status_code == 400


def test_the_export_has_datajuds_fields_by_page_command_and_api(admin, ready, tmp_path):
    own = calls.send(admin, "subjects/", parent="9593", name="Despejo rural", number=7).json()["code"]
    below = calls.send(admin, "subjects/", parent=own, name="De sítio").json()["code"]
    calls.decide(admin, ready(admin, texts.EVICTION, sealed=True), "14915", complements=[below])
    (row,) = map(json.loads, admin.api.get("/api/v1/export/").getvalue().splitlines())
    local = {"codigoAssunto": 8, "codigoPaiNacional": 9593, "descricao": "De sítio"}
    expected = [{"principal": True, "codigoNacional": 14915}, {"principal": False, "assuntoLocal": local}]
    assert (row["assunto"], row["nivelSigilo"]) == (expected, 1)
    assert list(row)[-3:] == ["table_version", "assunto", "nivelSigilo"]

    page = admin.pages.post("/export/", {"contents": "decisions", "extension": "csv"}).getvalue()
    (cells,) = csv.DictReader(page.decode("utf-8-sig").splitlines(), delimiter=";")
    assert (json.loads(cells["assunto"]), cells["nivelSigilo"]) == (expected, "1")
    call_command("export", tmp_path / "e.csv")
    assert (tmp_path / "e.csv").read_bytes() == page


def test_datajud_gets_no_guess_among_namesakes_and_no_local_code_as_a_national_one(admin, ready):
    table = calls.file("code,parent_code,name\n50001,7779,Assunto do tribunal\n", "t.csv")
    assert admin.api.post("/api/v1/table/import/", {"file": table}).status_code == 201
    calls.decide(admin, ready(admin), "7779", complements=["50001"])
    Decision.objects.update(namesakes=["10433"])
    row = json.loads(admin.api.get("/api/v1/export/").getvalue())
    local = {"codigoAssunto": 50001, "codigoPaiNacional": 7779, "descricao": "Assunto do tribunal"}
    assert (row["assunto"], row["nivelSigilo"]) == ([{"principal": False, "assuntoLocal": local}], 0)
