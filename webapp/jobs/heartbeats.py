"""Which queues have a worker. The embedded broker has no broadcast, so they report to the database."""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from webapp.jobs.models import Heartbeat
from webapp.jobs.queues import Queue

INTERVAL = timedelta(seconds=4)
SILENCE = 3 * INTERVAL
SCHEDULER = "scheduler"
"""Stands for a queue in the scheduler's row."""


def beat(*, worker: str, queues: Iterable[str], about: Mapping[str, object] | None = None) -> None:
    Heartbeat.objects.bulk_create(
        [
            Heartbeat(worker=worker, queue=queue, seen_at=timezone.now(), about=about or {})
            for queue in queues
        ],
        update_conflicts=True,
        unique_fields=["worker", "queue"],
        update_fields=["seen_at", "about"],
    )


def sign_off(*, worker: str) -> None:
    """Removes this worker's rows, and those left by workers that were killed."""
    Heartbeat.objects.filter(worker=worker).delete()
    Heartbeat.objects.filter(seen_at__lt=timezone.now() - SILENCE).delete()


def alive() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gte=timezone.now() - SILENCE)


def attended(*queues: Queue) -> bool:
    return set(queues) <= set(alive().values_list("queue", flat=True))
