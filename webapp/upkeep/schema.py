"""The database's shape, as migrations made it, and what differs between SQLite and PostgreSQL."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

from webapp.errors import Refused

Migration = tuple[str, str]

_COUNTERS = {
    "sqlite": "select name, seq from sqlite_sequence",
    "postgresql": "select t.relname, pg_sequence_last_value(s.oid) from pg_class s "
    "join pg_depend d on d.objid = s.oid and d.classid = 'pg_class'::regclass "
    "join pg_class t on t.oid = d.refobjid and d.refclassid = 'pg_class'::regclass "
    "where s.relkind = 'S' and pg_table_is_visible(t.oid) and t.relname = any(%s)",
}


def applied() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def shipped() -> set[Migration]:
    """This package's migrations, found without importing them."""
    return {(path.parts[-3], path.stem) for path in settings.PACKAGE.glob("*/migrations/[0-9]*.py")}


def refuse_newer(migrations: Iterable[Migration]) -> None:
    """Django's own apps are not looked at, as they change only with Django."""
    djangos = {name.rpartition(".")[2] for name in settings.INSTALLED_APPS if name.startswith("django.")}
    if unknown := sorted(one for one in set(migrations) - shipped() if one[0] not in djangos):
        raise Refused(
            _("This data is from a newer Triagem (it has %s). Install that version. Nothing was changed.")
            % ".".join(unknown[-1])
        )


def counters() -> dict[str, int]:
    """The highest id that each table has handed out, which may be that of a row deleted since."""
    if not (tables := connection.introspection.table_names()):
        return {}
    found = query(_COUNTERS[connection.vendor], None if connection.vendor == "sqlite" else [tables])
    return {table: last for table, last in found if last}


def raise_counters(to: Mapping[str, int]) -> None:
    """The audit trail and the models name erased petitions by id, so no id may be handed out twice."""
    now, tables = counters(), connection.introspection.table_names()
    for table, last in to.items():
        if table not in tables or last <= now.get(table, 0):
            continue
        if connection.vendor == "sqlite":
            query("delete from sqlite_sequence where name = %s", [table])
            query("insert into sqlite_sequence values (%s, %s)", [table, last])
        else:
            with connection.cursor() as cursor:
                for sequence in connection.introspection.get_sequences(cursor, table):
                    query("select setval(%s, %s)", [quoted(sequence["name"]), last])


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment, and writers go on. `atomic` would hold SQLite's write lock."""
    sqlite = connection.vendor == "sqlite"
    query("begin deferred" if sqlite else "begin isolation level repeatable read read only")
    try:
        yield
    finally:
        query("rollback")


def query(statement: str, values: Sequence[Any] | None = None) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall()) if cursor.description else []


def quoted(name: str) -> str:
    return connection.ops.quote_name(name)
