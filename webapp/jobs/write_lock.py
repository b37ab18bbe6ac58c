"""Waiting for SQLite's one write lock.

Left to itself, a writer that waits looks less and less often, down to ten times a second. It then misses the
gaps between a worker's transactions, and a clerk waits for all of them instead of one.
"""

import sqlite3
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper

_WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")
_GLANCE_MS = 8
"""In this time SQLite looks after 1, 3 and 8 ms."""


def install(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "sqlite" and _keep_looking not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _keep_looking)


def _keep_looking(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    database = context["connection"].connection
    if many or database.in_transaction or not sql.startswith(_WRITES):
        return execute(sql, params, many, context)
    (patience,) = database.execute("pragma busy_timeout").fetchone()
    deadline = time.monotonic() + patience / 1000
    database.execute(f"pragma busy_timeout = {_GLANCE_MS}")
    try:
        while True:
            try:
                return execute(sql, params, many, context)
            except OperationalError as error:
                busy = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
                if not busy or time.monotonic() > deadline:
                    raise
    finally:
        database.execute(f"pragma busy_timeout = {patience}")
