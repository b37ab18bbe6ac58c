"""What the workers' steps do when the machinery fails. `benchmarks/faults.py` does it to real processes."""

import errno
import itertools
import os
import signal
import sqlite3
import threading
import time
from contextlib import closing, contextmanager, suppress
from datetime import timedelta

import pytest
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.utils import ConnectionHandler
from django.utils import timezone

from classifier.evidence import arrays
from classifier.ranking.engine import Engine
from classifier.taxonomy.tree import Subject, Taxonomy
from tests import texts
from tests.webapp import calls
from tests.webapp.test_batches import send, table, zipped  # noqa: F401
from webapp.batches.models import Batch
from webapp.jobs.embedded_broker import discard_if_damaged
from webapp.jobs.leases import MAX_ATTEMPTS
from webapp.jobs.outages import is_outage
from webapp.petitions import classifying, originals
from webapp.petitions.models import Petition, Prediction
from webapp.petitions.reading import read_next
from webapp.training import runs
from webapp.training.models import Run


@contextmanager
def database_failing(when):
    """Loses the connection at the first statement for which `when` holds.

    A lone write is spared, as its failure would spoil the transaction that holds the test.
    """
    depth, failed = len(connection.savepoint_ids), []

    def execute(run, sql, *rest):
        possible = sql.startswith("SELECT") or any(connection.savepoint_ids[depth:])
        if possible and "SAVEPOINT" not in sql and not failed and when(sql):
            failed.append(sql)
            raise OperationalError("the connection is lost")
        return run(sql, *rest)

    with connection.execute_wrapper(execute), suppress(OperationalError):
        yield failed


def test_a_batch_comes_out_the_same_wherever_and_however_often_the_database_fails(send, work):  # noqa: F811
    files = {f"{number}.txt": texts.lost_luggage(number) for number in range(3)}
    files |= {"t.csv": table(["texto", "assunto"], [texts.EVICTION, "14915"]), "z.zip": zipped({"a": "b"})}
    send({"lote.zip": zipped(files), "partido.zip": b"PK\x03\x04 cortado"}, run=False)
    for outages in itertools.count():
        statements = itertools.count()
        with database_failing(lambda _: next(statements) == outages) as failed:  # noqa: B023
            work()
        if not failed:
            break
    assert outages > 3 * MAX_ATTEMPTS
    batch = Batch.objects.get()
    assert (batch.stage, batch.duplicates, batch.rejections.count()) == ("loaded", 0, 2)
    assert sorted(batch.petitions.values_list("state", flat=True)) == ["decided", "ready", "ready", "ready"]
    assert Prediction.objects.count() == 3


@pytest.mark.parametrize("statement", ['UPDATE "petitions_content"', '"encoder"', "INSERT INTO"])
def test_outages_use_up_none_of_a_petitions_attempts(clerk, work, statement):
    key = calls.upload(clerk, texts.EVICTION).json()["id"]
    for _ in range(MAX_ATTEMPTS + 1):
        with database_failing(lambda sql: statement in sql) as failed:
            work()
        assert failed
    work()
    assert calls.get(clerk, key).json()["state"] == "ready"


def test_a_training_run_outlives_the_database_going_away():
    run = runs.request_run(trigger=Run.Trigger.BUTTON)
    with database_failing(lambda sql: "petitions_petition" in sql) as failed:
        runs.run_next()
    assert failed
    assert list(runs.unfinished().values_list("pk", "attempts", "lease_token")) == [(run.pk, 0, None)]


def test_a_full_or_absent_database_is_an_outage_and_a_wrong_query_is_not(tmp_path):
    with pytest.raises(DatabaseError) as wrong, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("select nothing_of_the_kind")
    with closing(sqlite3.connect(tmp_path / "small")) as small:
        small.executescript("create table t (x); pragma max_page_count = 2")
        with pytest.raises(sqlite3.OperationalError) as full:
            small.execute("insert into t values (zeroblob(100000))")
    wrapped = ValueError()
    wrapped.__cause__ = OSError(errno.ENOSPC, "full")
    errors = (wrong.value, FileNotFoundError(errno.ENOENT, ""), full.value, wrapped)
    assert [is_outage(error) for error in errors] == [False, False, True, True]


def test_a_write_waits_for_sqlites_lock_for_as_long_as_it_is_told_to(tmp_path):
    options = {"ENGINE": "django.db.backends.sqlite3", "NAME": tmp_path / "db", "OPTIONS": {"timeout": 0.05}}
    with (
        closing(ConnectionHandler({"default": options})["default"]) as ours,
        closing(sqlite3.connect(tmp_path / "db", check_same_thread=False)) as rival,
        ours.cursor() as cursor,
    ):
        rival.executescript("pragma journal_mode = wal; create table t (x); begin immediate")
        with pytest.raises(OperationalError, match="locked") as locked:
            cursor.execute("INSERT INTO t VALUES (1)")
        assert is_outage(locked.value)
        assert cursor.execute("pragma busy_timeout").fetchone() == (50,)
        cursor.execute("pragma busy_timeout = 60000")
        threading.Timer(0.1, rival.commit).start()
        cursor.execute("INSERT INTO t VALUES (2)")
        assert cursor.execute("SELECT x FROM t").fetchall() == [(2,)]


def test_a_file_is_read_again_if_its_reading_process_is_killed(clerk, reader, work):
    key = calls.upload(clerk, texts.EVICTION).json()["id"]
    pid = reader._running().pid
    os.kill(pid, signal.SIGSTOP)
    threading.Timer(0.2, os.kill, [pid, signal.SIGKILL]).start()
    work()
    assert calls.get(clerk, key).json()["state"] == "ready"


def test_after_a_workers_death_its_petitions_are_ranked_one_by_one(clerk, reader):
    for number in range(3):
        calls.upload(clerk, texts.lost_luggage(number))
        read_next(reader)
    Petition.objects.update(attempts=1, lease_until=timezone.now() - timedelta(seconds=1))
    classifying.classify_next()
    assert list(Petition.objects.order_by("pk").values_list("attempts", flat=True)) == [0, 1, 1]


def test_petitions_wait_for_an_unmounted_share_but_one_whose_file_is_gone_fails(clerk, work, settings):
    kept, gone = (calls.upload(clerk, text).json()["id"] for text in (texts.EVICTION, texts.OVERTIME))
    originals.path_of(Petition.objects.get(pk=gone).digest).unlink()
    away = (settings.HOME / "originals").rename(settings.HOME / "away")
    try:
        with pytest.raises(OSError, match="originals"):
            work()
    finally:
        away.rename(settings.HOME / "originals")
    work()
    assert [calls.get(clerk, key).json()["state"] for key in (kept, gone)] == ["ready", "failed"]


def test_an_upload_that_was_not_recorded_leaves_no_file(clerk, settings):
    before = set(settings.HOME.glob("originals/*/*"))
    clerk.api.raise_request_exception = False
    with database_failing(lambda sql: 'INSERT INTO "petitions_content"' in sql):
        assert calls.upload(clerk, texts.lost_luggage(987)).status_code >= 500
    assert set(settings.HOME.glob("originals/*/*")) == before


def test_what_killed_processes_left_is_cleared_and_what_is_being_written_is_not(tmp_path, settings):
    settings.HOME, incoming, long_ago = tmp_path, tmp_path / "incoming", time.time() - 86400
    for name in ("dead/original", "dead.upload", "alive/original"):
        (incoming / name).parent.mkdir(parents=True, exist_ok=True)
        (incoming / name).touch()
    for name in ("dead/original", "dead", "dead.upload", "alive"):
        os.utime(incoming / name, (long_ago, long_ago))
    originals.clear_leftovers()
    assert [path.name for path in incoming.iterdir()] == ["alive"]


def test_a_damaged_broker_file_is_discarded_and_a_sound_one_is_kept(tmp_path):
    path = tmp_path / "broker"
    with closing(sqlite3.connect(path)) as broker:
        broker.executescript("create table t (x); insert into t values (zeroblob(20000))")
    sound = path.read_bytes()
    for content in (sound, sound[:5000], b"?" * 5000, sound[:4096] + b"?" * (len(sound) - 4096)):
        path.write_bytes(content)
        discard_if_damaged(path)
        assert path.exists() == (content == sound)


def test_the_engine_loads_when_its_cache_cannot_be_written(tmp_path, monkeypatch):
    def save(path, _):
        path.touch()
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(arrays, "save", save)
    Engine(Taxonomy([Subject("1", None, "Despejo")]), model=None, cache=tmp_path)
    assert list(tmp_path.iterdir()) == []
