"""What a worker or the scheduler does as it starts and stops."""

import logging
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from threading import Event, Thread
from typing import Any

from celery import signals
from django.db import Error, connection

from classifier.reading.tools import missing_tools
from webapp.jobs import heartbeats
from webapp.jobs.queues import Queue
from webapp.jobs.ticker import repeat
from webapp.operations.problems import PACKAGES
from webapp.training.serving import current_engine
from worker import readers
from worker.device import device_name
from worker.slots import stopping

logger = logging.getLogger(__name__)

_left = Event()


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone if anything listens to this signal."""


@signals.celeryd_after_setup.connect
def report_for_work(instance: Any, **_: Any) -> None:
    """This signal comes before the worker turns to the broker, without which it works all the same."""
    queues = [queue for queue in Queue if queue in instance.app.amqp.queues.consume_from]
    found = {"device": "CPU" if queues == [Queue.READ] else ""}

    def about() -> dict[str, object]:
        lacking = missing_tools() if Queue.READ in queues else set()
        return {**found, "missing_tools": sorted(PACKAGES[reason] for reason in lacking)}

    if not found["device"]:
        Thread(target=lambda: found.update(device=device_name()), daemon=True).start()
    if Queue.READ in queues:
        readers.express.tools[0].start()
    if Queue.CLASSIFY in queues:
        Thread(target=_warm_up, daemon=True).start()
    _arrive([queue.value for queue in queues], about)


@signals.beat_init.connect
def report_as_scheduler(**_: Any) -> None:
    _arrive([heartbeats.SCHEDULER], dict)


@signals.worker_shutting_down.connect
def finish_what_is_in_hand(**_: Any) -> None:
    stopping.set()


@signals.worker_shutdown.connect
def leave(**_: Any) -> None:
    _left.set()
    with suppress(Error):
        heartbeats.sign_off(worker=_name())
    logger.info("Stopped")


def _arrive(queues: list[str], about: Callable[[], dict[str, object]]) -> None:
    fixed = {"machine": socket.gethostname(), "version": version("triagem")}

    def beat() -> None:
        heartbeats.beat(worker=_name(), queues=queues, about=fixed | about())

    repeat(beat, seconds=heartbeats.INTERVAL.seconds, until=_left)
    with suppress(Error):
        beat()
    connection.close()
    logger.info("Started")


def _name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def _warm_up() -> None:
    with suppress(Error):
        current_engine()
    connection.close()
