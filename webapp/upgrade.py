"""Creates or upgrades the database on first use, at the cost of a few queries when there is nothing to do."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from webapp.subjects.starter import add_starter_table, has_starter_table
from webapp.upkeep import schema
from webapp.upkeep.models import Chore

ADVISORY_LOCK = int.from_bytes(b"triagem")


def bring_up_to_date() -> None:
    with upgrade_turn():
        if not _migrated():
            # SQLite forgets a table's counter when a migration rebuilds the table.
            counters = schema.counters()
            call_command("migrate", verbosity=0, skip_checks=True)
            schema.raise_counters(counters)
        if not has_starter_table():
            add_starter_table()
        if owed := Chore.objects.filter(kind=Chore.Kind.RESEAL):
            _reseal()
            owed.delete()


@contextmanager
def upgrade_turn() -> Iterator[None]:
    """One process at a time. PostgreSQL holds the lock, as a shared folder's locks may be local."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "upgrade.lock"):
            yield
        return
    schema.query("select pg_advisory_lock(%s)", [ADVISORY_LOCK])
    try:
        yield
    finally:
        schema.query("select pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def _migrated() -> bool:
    applied = schema.applied()
    schema.refuse_newer(applied)
    return {*schema.shipped(), ("sessions", "0001_initial")} <= applied


def _reseal() -> None:
    from webapp.petitions.models import Petition
    from webapp.petitions.sealing import reseal
    from webapp.subjects.table import current_table

    reseal(Petition.objects.filter(sealed=False).exclude(prediction=None), current_table())
