"""Creates or upgrades the database on first use, at the cost of two queries when there is nothing to do."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from webapp.subjects.starter import add_starter_table, has_starter_table


def bring_up_to_date() -> None:
    with FileLock(settings.HOME / "upgrade.lock"):
        if not _migrated():
            call_command("migrate", verbosity=0, skip_checks=True)
        if not has_starter_table():
            add_starter_table()


def _migrated() -> bool:
    shipped = {(path.parts[-3], path.stem) for path in settings.PACKAGE.glob("*/migrations/[0-9]*.py")}
    return {*shipped, ("sessions", "0001_initial")} <= set(MigrationRecorder(connection).applied_migrations())
