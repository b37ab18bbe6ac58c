"""Repeats a database write in the background."""

import logging
from collections.abc import Callable
from threading import Event, Thread

from django.db import Error, close_old_connections, connection

logger = logging.getLogger(__name__)


def repeat(action: Callable[[], object], *, seconds: float, until: Event | None = None) -> Event:
    """Calls `action` after each interval, until the event that it is given or returns is set."""
    stopped = until or Event()

    def loop() -> None:
        while not stopped.wait(seconds):
            try:
                close_old_connections()
                action()
            except Error as error:
                logger.warning("The database is not answering: %s", error)
        connection.close()

    Thread(target=loop, daemon=True).start()
    return stopped
