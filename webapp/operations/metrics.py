"""The status as Prometheus metrics. Import it late, as the library reads its folder's variable on import."""

import os
from collections.abc import Iterator, Mapping

from prometheus_client import CollectorRegistry, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from webapp.jobs.queues import Queue
from webapp.operations.status import Status


def exposition(status: Status) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Gauges(status))
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # Where `triagem serve` has its processes time requests.
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


class _Gauges(Collector):
    def __init__(self, status: Status) -> None:
        self.status = status

    def collect(self) -> Iterator[Metric]:
        status = self.status
        yield _by("version", "info", "The version of this web server", {status.version: 1})
        yield _one("problems", "How many things the status page warns of", len(status.problems))
        yield _one("database_up", "Whether the database answers", status.database.up)
        yield _one("broker_up", "Whether the broker answers", status.broker.up)
        yield _one("disk_free_bytes", "Room left in the data folder", status.disk_free_bytes)
        if not status.database.up:
            return
        workers = {queue.value: sum(queue in one.queues for one in status.workers) for queue in Queue}
        waiting = {one.name: one.waiting for one in status.backlogs}
        oldest = {one.name: one.oldest_seconds or 0 for one in status.backlogs}
        yield _by("queue", "workers", "Workers that take the queue", workers)
        yield _one("schedulers", "Schedulers that are running", len(status.schedulers))
        yield _by("work", "queue_depth", "Work that waits or is under way", waiting)
        yield _by("work", "queue_oldest_seconds", "Time since the oldest of that work arrived", oldest)
        yield _by("state", "petitions", "Petitions in the state", status.petitions)
        yield _one("training_setbacks", "Trainings refused or failed in a row", status.training_setbacks)
        yield _one(
            "active_model", "The model in use, or 0 for the guide", status.model.id if status.model else 0
        )


def _one(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"triagem_{name}", meaning, value=value)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"triagem_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
