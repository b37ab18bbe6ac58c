"""The backup's parts. `tests/releases` runs the commands whole."""

import io
import json
from contextlib import contextmanager

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db.migrations.recorder import MigrationRecorder
from hypothesis import given
from hypothesis import strategies as st

from tests import texts
from webapp.errors import Refused
from webapp.petitions import changes, intake, originals
from webapp.subjects.models import TableVersion
from webapp.upkeep import archive, backup, restore, schema, tables


def written(path, members, migrations=()):
    with archive.writing(path) as writer:
        writer.add_json(backup.HEAD, {"migrations": list(migrations)})
        for name, content in members.items():
            writer.add(name, content)
    return path


def read(path):
    with archive.reading(path) as members:
        return {name: content.read() for name, content in members}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return written(tmp_path_factory.mktemp("backup") / "whole", {"files/secret-key": texts.EVICTION.encode()})


@given(st.data())
def test_a_backup_that_is_cut_short_lengthened_or_changed_anywhere_is_refused(whole, data):
    restore.check(whole)
    content = whole.read_bytes()
    at = data.draw(st.integers(0, len(content) - 1))
    changed = content[:at] + bytes([content[at] ^ data.draw(st.integers(1, 255))]) + content[at + 1 :]
    for damaged in (content[:at], changed, content + content[at:]):
        (copy := whole.with_name("damaged")).write_bytes(damaged)
        with pytest.raises(Refused, match="danificado"):
            restore.check(copy)


@pytest.mark.parametrize(
    "name",
    ["files/originals/../../escaped", "/escaped", "files//escaped", "files/triagem.sqlite3", "tables/none/0"],
)
def test_a_member_that_belongs_nowhere_is_refused_and_written_nowhere(tmp_path, name):
    path = written(tmp_path / "backup", {name: b"x"})
    with archive.reading(path) as members:
        next(members)
        with pytest.raises(Refused):
            restore._unpack(members, {}, apps, tmp_path / "stage")
    assert list(tmp_path.iterdir()) == [path]


def test_a_backup_that_fails_leaves_no_file_and_none_is_overwritten(tmp_path):
    with pytest.raises(FileNotFoundError), archive.writing(tmp_path / "backup") as writer:
        writer.add_file("files/secret-key", tmp_path / "missing")
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(CommandError, match="já existe"):
        call_command("backup", written(tmp_path / "backup", {}))


def test_a_database_or_a_backup_from_a_newer_release_is_refused(tmp_path):
    newer = ("petitions", "9999_future")
    with pytest.raises(CommandError, match="9999_future"):
        call_command("restore", "--check", written(tmp_path / "backup", {}, [newer]))
    MigrationRecorder.Migration.objects.create(app=newer[0], name=newer[1])
    with pytest.raises(CommandError, match="mais nova"):
        call_command("batch", "list")


def test_a_petition_erased_under_the_snapshot_starts_a_new_one_and_a_lost_file_is_reported(
    clerk, tmp_path, monkeypatch
):
    def upload(number):
        file = io.BytesIO(texts.lost_luggage(9000 + number).encode())
        return intake.upload(user=clerk, file=file, name="a.txt").petition

    def name(petition):
        return f"originals/{petition.digest[:2]}/{petition.digest}"

    kept, lost, early, late = upload(0), upload(1), upload(2), []
    originals.path_of(lost.digest).unlink()

    @contextmanager
    def snapshot():
        """The first sees a new petition whose file is gone. The second sees it erased, and another too."""
        if late:
            changes.erase([early.pk, late[0].pk])
        else:
            late.append(upload(3))
            originals.path_of(late[0].digest).unlink()
        yield

    monkeypatch.setattr(schema, "snapshot", snapshot)
    contents = backup.back_up(tmp_path / "backup")
    members = read(tmp_path / "backup")
    assert (contents.rows["petitions_petition"], contents.lost) == (2, [name(lost)])
    assert members[f"files/{name(kept)}"] == originals.path_of(kept.digest).read_bytes()
    assert name(early) in json.loads(members[backup.TAIL])["erased_meanwhile"]


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30)


@given(TEXT, st.none() | st.dates(), st.booleans(), st.dictionaries(TEXT, st.none() | TEXT | st.floats(0, 1)))
def test_any_row_loads_back_as_it_was(label, as_of, older, changed):
    TableVersion.objects.all().delete()
    TableVersion.objects.create(label=label, as_of=as_of, older=older, changes=changed)
    before, (lines,) = list(TableVersion.objects.values()), tables.dump(TableVersion)
    TableVersion.objects.all().delete()
    tables.load(TableVersion, list(tables.columns_of(TableVersion)), "\n".join(lines).encode())
    assert list(TableVersion.objects.values()) == before
