"""Wakes workers. A message carries no work: the database rows do, so one that is lost only delays them."""

import logging
from enum import StrEnum
from functools import cache, partial
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

from webapp.operations.redaction import Plain

if TYPE_CHECKING:
    from celery import Celery

logger = logging.getLogger(__name__)


class Queue(StrEnum):
    """Each queue has one task of the same name, which works through whatever waits."""

    READ = "read"
    CLASSIFY = "classify"
    TRAIN = "train"


def wake(queue: Queue, task: str | None = None) -> None:
    """Sends the message once the current transaction has committed."""
    transaction.on_commit(partial(_send, queue, task or queue.value))


@cache
def celery_app() -> "Celery":
    from celery import Celery

    app = Celery("triagem")
    app.conf.update(task_ignore_result=True, timezone=settings.TIME_ZONE, task_publish_retry=False)
    if settings.REDIS_URL:
        app.conf.update(
            broker_url=settings.REDIS_URL,
            broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 3, "max_retries": 0},
        )
    else:
        app.conf.update(broker_url="embedded", broker_transport="webapp.jobs.embedded_broker:Transport")
    return app


def _send(queue: Queue, task: str) -> None:
    try:
        celery_app().send_task(task, queue=queue.value)
    except Exception as error:  # The work is already on record, and the next sweep finds it.
        logger.warning("The broker did not take the %s message: %s", Plain(task), error)
