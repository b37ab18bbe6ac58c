"""Each worker looks for waiting rows by itself, so work goes on without the broker or the scheduler."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Thread
from typing import Any

from celery import shared_task, signals
from django.db import close_old_connections

from webapp.jobs.outages import is_outage
from webapp.operations.redaction import Plain
from worker.readers import THREADS
from worker.schedule import SWEEP_SECONDS, SWEEPS
from worker.slots import stopping

logger = logging.getLogger(__name__)

Job = Callable[[], None]

_threads = ThreadPoolExecutor(THREADS)
"""Messages and sweeps share these, and each keeps its connection: a new one costs more than a sweep does."""


@signals.celeryd_after_setup.connect
def start_sweeping(instance: Any, **_: Any) -> None:
    """This signal comes before the worker turns to the broker, which may be down."""
    app = instance.app
    jobs = [app.tasks[name].run for queue in app.amqp.queues.consume_from for name in SWEEPS.get(queue, [])]

    def sweep() -> None:
        while not stopping.is_set():
            for job in jobs:
                job()
            stopping.wait(SWEEP_SECONDS)

    Thread(target=sweep, daemon=True).start()


@signals.worker_shutdown.connect
def stop_sweeping(**_: Any) -> None:
    stopping.set()


def task(name: str) -> Callable[[Job], Job]:
    """Makes a function a Celery task. Calling it starts it in the background, in this worker."""

    def register(work: Job) -> Job:
        def start() -> None:
            if not stopping.is_set():
                _threads.submit(_run, name, work)

        shared_task(name=name)(start)
        return start

    return register


def _run(name: str, work: Job) -> None:
    try:
        close_old_connections()
        work()
    except Exception as error:
        if is_outage(error):
            logger.warning("Work waits for the database or the disk: %s", error)
        else:
            logger.exception("The %s task failed", Plain(name))
