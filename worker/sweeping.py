"""Each worker looks for waiting rows by itself, so work goes on without the broker or the scheduler."""

import logging
from collections.abc import Callable
from functools import wraps
from threading import Thread
from typing import Any

from celery import shared_task, signals
from django.db import connection

from webapp.jobs.outages import is_outage
from webapp.operations.redaction import Plain
from worker.schedule import SWEEP_SECONDS, SWEEPS
from worker.slots import stopping

logger = logging.getLogger(__name__)

Job = Callable[[], None]


@signals.celeryd_after_setup.connect
def start_sweeping(instance: Any, **_: Any) -> None:
    """This signal comes before the worker turns to the broker, which may be down."""
    app = instance.app
    jobs = [app.tasks[name].run for queue in app.amqp.queues.consume_from for name in SWEEPS.get(queue, [])]

    def sweep() -> None:
        while not stopping.is_set():
            for job in jobs:
                in_background(job)
            stopping.wait(SWEEP_SECONDS)

    Thread(target=sweep, daemon=True).start()


@signals.worker_shutdown.connect
def stop_sweeping(**_: Any) -> None:
    stopping.set()


def task(name: str) -> Callable[[Job], Job]:
    """Makes a function a Celery task, for which an outage is one line in the log. A later run tries again."""

    def register(work: Job) -> Job:
        @wraps(work)
        def run() -> None:
            try:
                work()
            except Exception as error:
                if is_outage(error):
                    logger.warning("Work waits for the database or the disk: %s", error)
                else:
                    logger.exception("The %s task failed", Plain(name))
            finally:
                connection.close()

        shared_task(name=name)(run)
        return run

    return register


def in_background(job: Job) -> None:
    """Runs a task in this worker, which waits for it before it exits."""
    Thread(target=job, daemon=False).start()
