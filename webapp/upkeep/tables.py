"""Any model's rows as JSON that means the same to SQLite and to PostgreSQL."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from django.apps.registry import Apps
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

from webapp.upkeep.schema import Migration, query, quoted

CHUNK_CHARACTERS = 4 * 2**20
MOST_VARIABLES = 3_000
"""To a statement. `sqlite3` keeps its last 128 statements, each as large as its variables are many."""

Table = type[models.Model]
Row = list[Any]

_AS_THEY_ARE = (
    models.IntegerField, models.FloatField, models.BooleanField, models.CharField, models.TextField,
    models.JSONField,
)  # fmt: skip
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def state_at(migrations: Iterable[Migration]) -> Apps:
    """The models as they were when just these migrations had run."""
    return MigrationLoader(None).project_state(sorted(migrations)).apps


def tables_of(state: Apps) -> dict[str, Table]:
    every = state.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in every if model._meta.managed and not model._meta.proxy}


def columns_of(table: Table) -> dict[str, Any]:
    """The stored fields by column."""
    return {str(field.column): field for field in table._meta.local_concrete_fields if not field.generated}


def dump(table: Table) -> Iterator[list[str]]:
    """Its rows, each a line of JSON, a few megabytes at a time."""
    fields = list(columns_of(table).values())
    # JSON travels as its text, which is quicker and keeps NULL apart from JSON's own null.
    selected = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in fields
    ]
    rows = table._base_manager.order_by("pk").values_list(*selected).iterator(200)
    lines, size = [], 0
    for row in _converted(map(list, rows), fields, _writer):
        lines.append(_encode(row))
        size += len(lines[-1])
        if size > CHUNK_CHARACTERS:
            yield lines
            lines, size = [], 0
    if lines:
        yield lines


def load(table: Table, columns: list[str], lines: bytes) -> int:
    """Inserts what `dump` gave, and returns how many rows that was."""
    fields = [columns_of(table)[column] for column in columns]
    rows = list(_converted(json.loads(b"[%s]" % lines.rstrip().replace(b"\n", b",")), fields, _reader))
    into = f"{quoted(table._meta.db_table)} ({', '.join(map(quoted, columns))})"
    if connection.vendor == "sqlite":
        # Many rows to a statement, as the search index writes a segment for each statement.
        step, marks = MOST_VARIABLES // len(columns), f"({', '.join('?' * len(columns))})"
        for some in (rows[start : start + step] for start in range(0, len(rows), step)):
            with connection.wrap_database_errors:
                statement = f"insert into {into} values {', '.join([marks] * len(some))}"
                connection.connection.execute(statement, list(chain.from_iterable(some)))
    else:
        with connection.wrap_database_errors, connection.cursor() as cursor:  # noqa: SIM117
            with cursor.copy(f"copy {into} from stdin") as copy:
                for row in rows:
                    copy.write_row(row)
    return len(rows)


def highest_id(table: Table) -> int:
    if not table._meta.auto_field:
        return 0
    column, name = str(table._meta.auto_field.column), table._meta.db_table
    return query(f"select max({quoted(column)}) from {quoted(name)}")[0][0] or 0


def _converted(
    rows: Iterable[Row], fields: list[Any], converter: Callable[[Any], Callable[[Any], Any]]
) -> Iterator[Row]:
    kinds = enumerate(map(_value_field, fields))
    converters = [(place, converter(field)) for place, field in kinds if not isinstance(field, _AS_THEY_ARE)]
    for row in rows:
        for place, convert in converters:
            if row[place] is not None:
                row[place] = convert(row[place])
        yield row


def _value_field(field: Any) -> Any:
    return _value_field(field.target_field) if field.is_relation else field


def _writer(field: Any) -> Callable[[Any], str]:
    if isinstance(field, models.BinaryField):
        return lambda value: b64encode(value).decode()
    return duration_iso_string if isinstance(field, models.DurationField) else str


def _reader(field: Any) -> Callable[[str], Any]:
    if isinstance(field, models.BinaryField):
        return b64decode
    return lambda text: field.get_db_prep_save(field.to_python(text), connection)
