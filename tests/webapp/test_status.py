import json
import sqlite3
from datetime import timedelta

from django.core.management import call_command
from django.db.models import F
from prometheus_client.parser import text_string_to_metric_families

from tests import texts
from tests.services import free_port
from tests.webapp import calls
from tests.webapp.test_requests import failing
from webapp.jobs import heartbeats
from webapp.jobs.models import Heartbeat
from webapp.operations.status import current_status
from webapp.petitions.changes import rank_again
from webapp.petitions.models import Petition

BEARER = {"Authorization": "Bearer sesame"}


def samples(response):
    families = text_string_to_metric_families(response.text)
    return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}


def test_the_status_tells_who_works_and_what_waits(admin, ready, capsys):
    ready(admin)
    rank_again()
    calls.upload(admin, texts.EVICTION)
    Petition.objects.update(created_at=F("created_at") - timedelta(hours=1))
    heartbeats.beat(worker="gone", queues=["read"])
    Heartbeat.objects.update(seen_at=F("seen_at") - heartbeats.SILENCE)
    heartbeats.beat(worker="a", queues=["classify", "train"], about={"machine": "sala-2", "device": "RTX"})
    call_command("status", "--json")
    status = json.loads(capsys.readouterr().out)
    assert [(one["machine"], one["queues"], one["device"]) for one in status["workers"]] == [
        ("sala-2", ["classify", "train"], "RTX")
    ]
    waiting = {one["name"]: one["oldest_seconds"] for one in status["backlogs"] if one["waiting"]}
    assert (waiting.pop("read") >= 3600, waiting) == (True, {"classify_again": None})
    page = admin.pages.get("/status/").text
    assert all(words in page for words in ("RTX", "estas filas: read.", "O agendador não está"))


def test_other_versions_missing_tools_a_second_scheduler_and_a_silent_redis_are_problems(settings):
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    about = {"machine": "sala-2", "version": "0.0.1", "missing_tools": ["antiword"]}
    heartbeats.beat(worker="a", queues=["read", "classify", "train"], about=about)
    for name in "bc":
        heartbeats.beat(worker=name, queues=[heartbeats.SCHEDULER])
    problems = " ".join(current_status().problems)
    assert all(words in problems for words in ("0.0.1", "antiword", "mais de um agendador", "Redis"))


def test_metrics_need_their_token_which_opens_nothing_else(client, settings, clerk):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 401
    settings.METRICS_TOKEN = "sesame"
    assert [one.get("/metrics").status_code for one in (client, clerk.api, clerk.pages)] == [401, 401, 403]
    assert client.get("/api/v1/petitions/", headers=BEARER).status_code == 401
    calls.upload(clerk, texts.EVICTION)
    found = samples(client.get("/metrics", headers=BEARER))
    assert found["triagem_queue_depth", "read"] == found["triagem_petitions", "queued"] == 1


def test_metrics_still_answer_when_the_database_does_not(client, settings):
    settings.METRICS_TOKEN = "sesame"
    with failing(sqlite3.SQLITE_CANTOPEN):
        found = samples(client.get("/metrics", headers=BEARER))
    assert (found["triagem_database_up",], ("triagem_queue_depth", "read") in found) == (0, False)
