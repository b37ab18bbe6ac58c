"""What a worker does as it starts and stops."""

import os
from threading import Thread
from typing import Any

from celery import signals
from django.db import connection

from webapp.jobs import heartbeats
from webapp.jobs.queues import Queue, wake
from webapp.jobs.ticker import repeat
from webapp.training.serving import current_engine
from worker import readers
from worker.schedule import SWEEPS
from worker.slots import stopping


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone if anything listens to this signal."""


@signals.worker_ready.connect
def report_for_work(sender: Any, **_: Any) -> None:
    name = f"{sender.hostname}:{os.getpid()}"
    queues = [Queue(queue) for queue in sender.app.amqp.queues.consume_from if queue in SWEEPS]
    heartbeats.beat(worker=name, queues=queues)
    stopped = repeat(lambda: heartbeats.beat(worker=name, queues=queues), seconds=heartbeats.INTERVAL.seconds)

    @signals.worker_shutdown.connect(weak=False)
    def sign_off(**_: Any) -> None:
        stopped.set()
        heartbeats.sign_off(worker=name)

    for queue in queues:
        for task in SWEEPS[queue]:
            wake(queue, task)
    if Queue.READ in queues:
        readers.express.tools[0].start()
    if Queue.CLASSIFY in queues:
        Thread(target=_warm_up, daemon=True).start()


@signals.worker_shutting_down.connect
def finish_what_is_in_hand(**_: Any) -> None:
    stopping.set()


def _warm_up() -> None:
    current_engine()
    connection.close()
