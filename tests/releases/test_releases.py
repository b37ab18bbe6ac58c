"""Today's code, on what each release stored. With `DATABASE_URL`, restores go from SQLite into PostgreSQL."""

import json
import sqlite3
import subprocess
import sys
import tarfile
from pathlib import Path

import psycopg
import pytest

from tests import texts
from tests.installation import Installation

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/home.tar.xz"))


def unpack(release, installation):
    installation.environment["DATABASE_URL"] = ""
    with tarfile.open(release / "home.tar.xz") as tar:
        tar.extractall(installation.home, filter="data")
    return installation


def assert_holds(installation, release, *options):
    expected = json.loads((release / "expected.json").read_text(encoding="utf-8"))
    line = [sys.executable, HERE / "contents.py", *expected.pop("example_token"), *options]
    found = json.loads(subprocess.check_output(line, env=installation.environment, timeout=300))
    assert found.keys() == expected.keys() - (set() if options else {"with_encoders"})
    for name, rows in found.items():
        if name in ("sparse", "with_encoders"):
            assert [list(ranking) for ranking in rows] == [list(ranking) for ranking in expected[name]]
            assert rows == [pytest.approx(ranking, abs=1e-3) for ranking in expected[name]]
        else:
            assert rows == expected[name]


@pytest.fixture
def new(tmp_path):
    with Installation(tmp_path / "new") as installation:
        yield installation


@pytest.fixture
def old(tmp_path):
    with Installation(tmp_path / "old") as installation:
        yield installation


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_data_folder_opens_whole_and_ranks_the_same_though_two_processes_start_at_once(
    old, release
):
    other = unpack(release, old).start("batch", "list")
    assert_holds(old, release, "--encoders")
    assert other.wait(60) == 0, old.log


@pytest.mark.parametrize("backup", sorted(HERE.glob("*/backup.tar.zst")), ids=lambda file: file.parent.name)
def test_a_released_backup_restores_whole(new, backup):
    new.run("restore", backup)
    assert_holds(new, backup.parent)


def test_a_backup_at_the_first_releases_migrations_restores_whole_and_works_on(old, new, tmp_path):
    migrations = unpack(RELEASES[0], old).query("select count(*) from django_migrations")
    card = next(old.home.glob("models/*/card.json"))
    card.with_name("shared").hardlink_to(card)
    old.run("backup", file := tmp_path / "backup")
    assert (old.query("select count(*) from django_migrations"), file.stat().st_mode & 0o777) == (
        migrations,
        0o600,
    )

    (stranger := new.home / "originals" / "of another installation").parent.mkdir()
    stranger.touch()
    assert "já tem dados" in new.run("restore", file, check=False).stderr
    assert list(new.home.glob("*/*")) == [stranger]
    stranger.unlink()
    new.run("restore", file)
    (shared,) = new.home.glob("models/*/shared")
    assert shared.samefile(new.home / card.relative_to(old.home))
    shared.unlink()
    assert_holds(new, RELEASES[0])
    assert (new.home / "secret-key").read_text() == (old.home / "secret-key").read_text()
    assert "já tem dados" in new.run("restore", file, check=False).stderr

    with pytest.raises((sqlite3.Error, psycopg.Error), match="append-only"):
        new.query("delete from audit_event")
    (row := tmp_path / "h.jsonl").write_text(json.dumps({"text": f"{texts.EVICTION} Jabuticaba."}))
    new.run("import", row)
    search = (
        "select petition_id from petitions_content where words @@ 'jabuticaba'"
        if new.environment.get("DATABASE_URL")
        else "select rowid from petitions_search('jabuticaba')"
    )
    # The last petition before the backup was deleted, and its number is not given out again.
    assert new.query(search) == new.query("select petition + 1 from audit_event where action = 'deleted'")
    new.run("erase", new.query("select min(petition_id) from training_entry")[0][0])
    assert new.query("select trigger from training_run where state = 'queued'") == [("erasure",)]


def test_an_erased_petition_leaves_no_byte_of_its_text_name_or_number_in_the_data_folder(old, tmp_path):
    unpack(RELEASES[0], old)
    number, text = texts.case_number(7654321), f"{texts.lost_luggage(5)} Xiquexique. " + "Zabumba. " * 2000
    rows = [
        {"id": "Quiteria", "text": text, "subject_code": 4832, "case_number": number},
        {"id": "Quiteria", "text": text, "subject_code": 999999},
        {"file": "Ypiranga.txt", "subject_code": 4832, "case_number": number},
    ]
    (history := tmp_path / "h.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (original := tmp_path / "Ypiranga.txt").write_text(f"{text} Wanderleia.")
    # The index stores a word without the letters that it shares with the one before.
    secrets = [b"iquexique", b"abumba", b"uiteria", b"piranga", b"anderleia", b"7654321"]

    def found():
        folder = b"".join(path.read_bytes() for path in old.home.rglob("*") if path.is_file())
        return [secret for secret in secrets if secret in folder]

    # As a server would, this keeps the log from being deleted as each command ends. It is another process,
    # because reading the database's files here would drop this one's locks on them.
    hold = (
        "import sqlite3, sys; d = sqlite3.connect(sys.argv[1]); d.execute('pragma user_version'); input('.')"
    )
    line = [sys.executable, "-c", hold, old.home / "triagem.sqlite3"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdout.read(1)
        old.run("import", original, history)
        old.run("train")
        assert found() == secrets
        assert "Petições eliminadas: 2" in old.run("erase", number).stdout
        assert (found(), (old.home / "triagem.sqlite3-wal").exists()) == ([], True)
        server.communicate(b"\n")
    assert old.query("select count(*) from batches_rejection") == [(1,)]
    assert old.query("select count(*) from petitions_search('bagagem')")[0][0] > 10
