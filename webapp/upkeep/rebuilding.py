"""Makes the database anew at a backup's migrations, in the transaction that then loads its rows."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from webapp.upkeep import schema, tables
from webapp.upkeep.schema import Migration, query, quoted

_TRIGGER_FUNCTIONS = (
    "select distinct tgfoid::regproc::text from pg_trigger "
    "where not tgisinternal and tgrelid::regclass::text = any(%s)"
)
_FOREIGN_KEYS = (
    "select conrelid::regclass::text, conname, pg_get_constraintdef(oid) from pg_constraint "
    "where contype = 'f' and conrelid::regclass::text = any(%s)"
)


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """SQLite migrates inside a transaction only if its foreign keys were switched off before it began."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


@contextmanager
def rebuilt(migrations: set[Migration]) -> Iterator[Apps]:
    """Yields the models at that state, with their tables empty, and then checks what was put in them."""
    _drop_all()
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [step for step in plan if (step[0].app_label, step[0].name) in migrations])
    state = tables.state_at(migrations)
    names = list(tables.tables_of(state))
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending.
    with _foreign_keys_set_aside(names):
        for name in names:  # A migration may have put in rows, which the backup has too.
            query(f"delete from {quoted(name)}")
        yield state
    connection.check_constraints()


def _drop_all() -> None:
    if not (applied := schema.applied()):
        return
    names = [*tables.tables_of(tables.state_at(applied)), "django_migrations"]
    if connection.vendor == "sqlite":
        virtual = query("select name from sqlite_master where sql like 'create virtual table %'")
        for name in [*names, *(name for (name,) in virtual)]:
            query(f"drop table {quoted(name)}")
    else:
        functions = query(_TRIGGER_FUNCTIONS, [names])
        query(f"drop table {', '.join(map(quoted, names))}")
        for (function,) in functions:
            query(f"drop function {function}")


@contextmanager
def _foreign_keys_set_aside(names: list[str]) -> Iterator[None]:
    """PostgreSQL checks a new constraint in one pass, and a standing one row by row."""
    constraints = query(_FOREIGN_KEYS, [names]) if connection.vendor == "postgresql" else []
    for table, name, _definition in constraints:
        query(f"alter table {table} drop constraint {quoted(name)}")
    yield
    for table, name, definition in constraints:
        query(f"alter table {table} add constraint {quoted(name)} {definition}")
