"""Writes one moment of a running installation to a file, holding no lock and migrating nothing."""

from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from django.apps.registry import Apps
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.audit.models import Action
from webapp.errors import Refused
from webapp.petitions import originals
from webapp.training.models import folder_path
from webapp.upkeep import archive, schema, tables

HEAD, TAIL, SECRET_KEY = "head.json", "tail.json", "secret-key"
FILES, LINKS, TABLES = "files", "links", "tables"


@dataclass(frozen=True)
class Contents:
    rows: dict[str, int]
    files: int
    """A model's folder counts as one."""
    lost: list[str]
    """Files that rows name, and that the data folder did not have."""

    @property
    def summary(self) -> str:
        return _("Petitions: %(petitions)d. Rows: %(rows)d. Files: %(files)d.") % {
            "petitions": self.rows["petitions_petition"],
            "rows": sum(self.rows.values()),
            "files": self.files,
        }


def back_up(path: Path) -> Contents:
    if path.exists():
        raise Refused(_("%s already exists. Give the backup a new name.") % path)
    if not (migrations := schema.applied()):
        raise Refused(_("There is no installation to back up here. Check TRIAGEM_HOME and DATABASE_URL."))
    schema.refuse_newer(migrations)
    state = tables.state_at(migrations)
    columns = {name: list(tables.columns_of(table)) for name, table in tables.tables_of(state).items()}
    head = {"version": version("triagem"), "migrations": sorted(migrations), "columns": columns}
    with archive.writing(path) as writer:
        writer.add_json(HEAD, head)
        contents = _copy_all(writer, state, migrations)
    state.get_model("audit", "Event").objects.create(action=Action.BACKED_UP)
    return contents


def _copy_all(writer: archive.Writer, state: Apps, migrations: set[schema.Migration]) -> Contents:
    """The files go first, so that the snapshot is short and has to add only the latest ones.

    If one of those is gone, it was erased after the snapshot began, and a newer snapshot will not name it.
    One that two snapshots in a row name in vain was lost before the backup.
    """
    files = _Files(writer)
    missing = files.copy(_named_by(state))
    while True:
        with schema.snapshot():
            if schema.applied() != migrations:
                raise Refused(_("The installation was upgraded during the backup. Run it again."))
            taken_at, named = timezone.now(), _named_by(state)
            missing, before = files.copy(named), missing
            if not missing <= before:
                continue
            rows = {name: _copy_table(writer, name, table) for name, table in tables.tables_of(state).items()}
            tail = {
                "taken_at": taken_at.isoformat(),
                "rows": rows,
                "files": len(named - missing),
                "counters": schema.counters(),
                "lost": sorted(missing),
                "erased_meanwhile": sorted((files.copied | files.begun) - (named - missing)),
            }
            writer.add_json(TAIL, tail)
            return Contents(rows, len(named - missing), sorted(missing))


def _copy_table(writer: archive.Writer, name: str, table: tables.Table) -> int:
    count = 0
    for lines in tables.dump(table):
        writer.add(f"{TABLES}/{name}/{count:010}.jsonl", "\n".join([*lines, ""]).encode())
        count += len(lines)
    return count


def _named_by(state: Apps) -> set[str]:
    """The files and folders that the rows need, relative to the data folder."""
    petitions = state.get_model("petitions", "Petition").objects.filter(has_original=True)
    items = state.get_model("batches", "Item").objects.filter(done=False)
    digests = chain(*(rows.values_list("digest", flat=True).iterator() for rows in (petitions, items)))
    models = state.get_model("training", "Model").objects.defer("card")
    folders = [model.folder for model in models if not getattr(model, "discarded", False)]  # Not in 0.1.0.
    start = len(str(settings.HOME)) + 1
    paths = chain(map(originals.path_of, digests), map(folder_path, folders), [settings.HOME / SECRET_KEY])
    return {str(path)[start:] for path in paths}


class _Files:
    """None of them ever changes, so each is copied once."""

    def __init__(self, writer: archive.Writer) -> None:
        self._writer = writer
        self._first_names: dict[tuple[int, ...], str] = {}
        self.copied: set[str] = set()
        self.begun: set[str] = set()
        """Those that vanished, perhaps with part of a folder copied."""

    def copy(self, names: set[str]) -> set[str]:
        """Returns those that are not there."""
        missing = {name for name in sorted(names - self.copied) if not self._copy(name)}
        self.copied |= names - missing
        self.begun |= missing
        return missing

    def _copy(self, name: str) -> bool:
        path = settings.HOME / name
        try:
            if not path.is_dir():
                self._add(name, path)
                return True
            return all(self._copy(f"{name}/{part.name}") for part in sorted(path.iterdir()))
        except FileNotFoundError:
            return False

    def _add(self, name: str, path: Path) -> None:
        """Models that kept one encoder share its files through hard links."""
        facts = path.stat()
        identity = (facts.st_dev, facts.st_ino, facts.st_size, facts.st_mtime_ns)
        if self._first_names.get(identity, name) != name:
            self._writer.add(f"{LINKS}/{name}", self._first_names[identity].encode())
            return
        self._writer.add_file(f"{FILES}/{name}", path)
        if facts.st_nlink > 1:
            self._first_names[identity] = name
