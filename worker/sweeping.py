"""Each worker looks for waiting rows by itself, so work goes on without the broker or the scheduler."""

import logging
from collections.abc import Callable
from threading import Thread
from typing import Any

from celery import signals
from django.db import connection

from webapp.jobs.outages import is_outage
from worker.schedule import SWEEP_SECONDS, SWEEPS
from worker.slots import stopping

logger = logging.getLogger(__name__)


@signals.celeryd_after_setup.connect
def start_sweeping(instance: Any, **_: Any) -> None:
    """This signal comes before the worker turns to the broker, which may be down."""
    app = instance.app
    tasks = [app.tasks[name].run for queue in app.amqp.queues.consume_from for name in SWEEPS.get(queue, [])]

    def sweep() -> None:
        while not stopping.is_set():
            for task in tasks:
                in_background(task)
            stopping.wait(SWEEP_SECONDS)

    Thread(target=sweep, daemon=True).start()


@signals.worker_shutdown.connect
def stop_sweeping(**_: Any) -> None:
    stopping.set()


def in_background(task: Callable[[], None]) -> None:
    """Runs a task in this worker, which waits for it before it exits."""

    def run() -> None:
        try:
            task()
        except Exception as error:
            if is_outage(error):
                logger.warning("Work waits for the database or the disk: %s", error)
            else:
                logger.exception("A task failed")
        finally:
            connection.close()

    Thread(target=run, daemon=False).start()
