"""Loads a backup into a new installation: all of it, or nothing."""

import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from django.apps.registry import Apps
from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from webapp.audit.models import Action
from webapp.errors import Refused
from webapp.jobs.heartbeats import attended
from webapp.jobs.queues import Queue
from webapp.subjects.models import TableVersion
from webapp.upgrade import bring_up_to_date, upgrade_turn
from webapp.upkeep import archive, schema, tables
from webapp.upkeep.backup import FILES, HEAD, LINKS, SECRET_KEY, TABLES, TAIL, Contents
from webapp.upkeep.rebuilding import all_or_nothing, rebuilt

FOLDERS = ("originals", "models")
SIGNS_OF_USE = ("accounts.User", "petitions.Petition", "batches.Batch", "training.Model")

Members = Iterator[tuple[str, IO[bytes]]]


def check(path: Path) -> None:
    """Refuses a file that is damaged, or too new for this version."""
    with archive.reading(path) as members:
        _head(members)


def restore(path: Path) -> Contents:
    stage = settings.HOME / "incoming" / "restore"
    with upgrade_turn():
        _refuse_if_used()
        with archive.reading(path) as members, all_or_nothing(), ExitStack() as cleanup:
            head = _head(members)
            shutil.rmtree(stage, ignore_errors=True)  # What a restore that was killed left.
            cleanup.callback(shutil.rmtree, stage, ignore_errors=True)
            with rebuilt(head["migrations"]) as state:
                tail = _unpack(members, head["columns"], state, stage)
            state.get_model("audit", "Event").objects.create(action=Action.RESTORED, detail=tail["taken_at"])
            _move_in(stage, set(tail["erased_meanwhile"]))
    bring_up_to_date()
    schema.query("analyze" if connection.vendor == "postgresql" else "pragma wal_checkpoint(truncate)")
    return Contents(tail["rows"], tail["files"], tail["lost"])


def _refuse_if_used() -> None:
    """One that was only started, and so holds just the starter table, counts as new."""
    if not (applied := schema.applied()):
        return
    schema.refuse_newer(applied)
    state = tables.state_at(applied)
    versions = state.get_model("subjects", "TableVersion").objects.exclude(source=TableVersion.Source.STARTER)
    if versions.exists() or any(state.get_model(name).objects.exists() for name in SIGNS_OF_USE):
        raise _not_empty()
    if applied >= schema.shipped() and any(map(attended, Queue)):
        raise Refused(_("Triagem is running on this installation. Stop it, then restore."))


def _head(members: Members) -> dict[str, Any]:
    name, content = next(members, ("", None))
    if name != HEAD or content is None:
        raise archive.damaged()
    head: dict[str, Any] = json.load(content)
    head["migrations"] = {(app, migration) for app, migration in head["migrations"]}
    schema.refuse_newer(head["migrations"])
    return head


def _unpack(members: Members, columns: dict[str, list[str]], state: Apps, stage: Path) -> dict[str, Any]:
    """Rows go to the database and files to `stage`. Returns the backup's tail."""
    known, loaded = tables.tables_of(state), Counter[str]()
    tail: dict[str, Any] = {}
    staged = set()
    for name, content in members:
        kind, _slash, rest = name.partition("/")
        top = rest.partition("/")[0]
        if kind == TABLES and top in known:
            loaded[top] += tables.load(known[top], columns[top], content.read())
        elif kind == FILES and (rest == SECRET_KEY or (top in FOLDERS and top != rest)):
            (stage / rest).parent.mkdir(parents=True, exist_ok=True)
            with (stage / rest).open("wb") as file:
                shutil.copyfileobj(content, file, archive.BLOCK)
            staged.add(rest.encode())
        elif kind == LINKS and top in FOLDERS and top != rest and (first := content.read(4096)) in staged:
            (stage / rest).parent.mkdir(parents=True, exist_ok=True)
            (stage / rest).unlink(missing_ok=True)
            (stage / rest).hardlink_to(stage / first.decode())
        elif name == TAIL:
            tail = json.load(content)
        else:
            raise archive.damaged()
    if not tail or Counter(tail["rows"]) != loaded:
        raise archive.damaged()
    schema.raise_counters(
        {name: max(tail["counters"].get(name, 0), tables.highest_id(table)) for name, table in known.items()}
    )
    return tail


def _move_in(stage: Path, unwanted: set[str]) -> None:
    """The last step before the commit. If that never comes, these files do not stop the next try."""
    if not all((stage / name).exists() for name in _files_under(settings.HOME)):
        raise _not_empty()
    for name in _files_under(stage):
        if unwanted.isdisjoint({name, "/".join(name.split("/")[:2])}):
            (settings.HOME / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(stage / name, settings.HOME / name)
    if (stage / SECRET_KEY).exists():
        shutil.move(stage / SECRET_KEY, settings.HOME / SECRET_KEY)
    os.sync()


def _files_under(home: Path) -> Iterator[str]:
    start = len(str(home)) + 1
    for top in FOLDERS:
        for folder, _folders, names in os.walk(home / top):
            yield from (f"{folder[start:]}/{name}" for name in names)


def _not_empty() -> Refused:
    return Refused(
        _("This installation already has data. Restore into a new data folder and an empty database.")
    )
