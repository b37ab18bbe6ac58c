"""Which queues have a worker. The embedded broker has no broadcast, so they report to the database."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from webapp.jobs.models import Heartbeat
from webapp.jobs.queues import Queue

INTERVAL = timedelta(seconds=4)
SILENCE = 3 * INTERVAL


def beat(*, worker: str, queues: Iterable[str]) -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(worker=worker, queue=queue, seen_at=timezone.now()) for queue in queues],
        update_conflicts=True,
        unique_fields=["worker", "queue"],
        update_fields=["seen_at"],
    )


def sign_off(*, worker: str) -> None:
    """Removes this worker's rows, and those left by workers that were killed."""
    Heartbeat.objects.filter(worker=worker).delete()
    Heartbeat.objects.filter(seen_at__lt=timezone.now() - SILENCE).delete()


def attended(*queues: Queue) -> bool:
    alive = Heartbeat.objects.filter(seen_at__gte=timezone.now() - SILENCE)
    return set(queues) <= set(alive.values_list("queue", flat=True))
