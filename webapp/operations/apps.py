from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class Operations(AppConfig):
    name = "webapp.operations"

    def ready(self) -> None:
        connection_created.connect(_without_jit)


def _without_jit(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """In a large court, PostgreSQL would spend longer compiling a count than running it."""
    if connection.vendor == "postgresql":
        connection.connection.execute("set jit = off")
