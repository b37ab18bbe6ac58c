"""`bulk_create` for the wide rows of an import, on which Django's compiler spends most of the transaction."""

from collections.abc import Sequence
from typing import Any

from django.db import connections, models

_PLAIN = (models.CharField, models.IntegerField, models.FloatField, models.BooleanField, models.ForeignKey)


def insert(rows: Sequence[models.Model]) -> None:
    """Saves a few hundred new rows of one model, and sets their ids. What they point at must be saved."""
    if not rows:
        return
    connection, meta = connections["default"], rows[0]._meta
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    names = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    marks = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(rows))
    columns: list[list[Any]] = [
        [getattr(row, field.attname) for row in rows]
        if isinstance(field, _PLAIN)
        else [field.get_db_prep_save(field.pre_save(row, True), connection) for row in rows]
        for field in fields
    ]
    with connection.cursor() as cursor:
        cursor.execute(
            f"insert into {meta.db_table} ({names}) values {marks} returning id",
            [value for values in zip(*columns, strict=True) for value in values],
        )
        # Ids rise in the order of the rows, whatever order they are returned in.
        for row, (key,) in zip(rows, sorted(cursor.fetchall()), strict=True):
            row.pk, row._state.adding, row._state.db = key, False, connection.alias
