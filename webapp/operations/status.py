"""How the installation is doing. It reads indexes only, and still answers when the database does not."""

import shutil
import socket
from dataclasses import asdict, dataclass, field
from datetime import datetime
from importlib.metadata import version
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from webapp.batches.models import Batch, Stage
from webapp.jobs import heartbeats
from webapp.jobs.outages import is_outage
from webapp.jobs.queues import Queue
from webapp.operations.problems import problems_of
from webapp.petitions.models import Petition, State, Step, Turn
from webapp.training import alerts
from webapp.training.models import Model, Run


@dataclass(frozen=True)
class Process:
    """A worker or a scheduler that has given a sign of life lately."""

    name: str
    seen_at: datetime
    queues: list[str] = field(default_factory=list)
    machine: str = ""
    version: str = ""
    device: str = ""
    """`CPU` or a GPU's name. Empty until the worker has found out."""
    missing_tools: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Backlog:
    """Work that waits or is under way."""

    name: str
    queue: str
    waiting: int
    oldest_seconds: int | None
    """Since the oldest of it arrived. None if there is none, and for petitions that are ranked again."""


@dataclass(frozen=True)
class Service:
    kind: str
    up: bool


@dataclass(frozen=True)
class ModelInUse:
    id: int
    encoder: str | None
    created_at: datetime


@dataclass(frozen=True)
class Status:
    version: str
    machine: str
    database: Service
    broker: Service
    disk_free_bytes: int
    disk_total_bytes: int
    workers: list[Process] = field(default_factory=list)
    schedulers: list[Process] = field(default_factory=list)
    backlogs: list[Backlog] = field(default_factory=list)
    petitions: dict[str, int] = field(default_factory=dict)
    """How many are in each state."""
    model: ModelInUse | None = None
    """None while the guide alone ranks."""
    training_setbacks: int = 0
    """How many of the latest runs, in a row, were refused or failed."""
    training_alerts: list[str] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        return problems_of(self)

    def as_json(self) -> dict[str, Any]:
        def plain(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            return {key: value.isoformat() if isinstance(value, datetime) else value for key, value in pairs}

        return asdict(self, dict_factory=plain) | {"problems": self.problems}


def current_status() -> Status:
    try:
        stored = _stored()
    except Error as error:
        if not is_outage(error):
            raise
        stored = {}
    disk = shutil.disk_usage(settings.HOME)
    return Status(
        version=version("triagem"),
        machine=socket.gethostname(),
        database=Service(connection.display_name, up=bool(stored)),
        broker=_broker(),
        disk_free_bytes=disk.free,
        disk_total_bytes=disk.total,
        **stored,
    )


def _stored() -> dict[str, Any]:
    processes: dict[str, Process] = {}
    for beat in heartbeats.alive().order_by("worker", "queue"):
        processes.setdefault(beat.worker, Process(beat.worker, beat.seen_at, **beat.about))
        processes[beat.worker].queues.append(beat.queue)
    schedulers = [one for one in processes.values() if heartbeats.SCHEDULER in one.queues]
    model = Model.objects.filter(active=True).values_list("pk", "encoder", "created_at").first()
    states = Petition.objects.values_list("state").annotate(count=Count("*"))
    return {
        "workers": [one for one in processes.values() if one not in schedulers],
        "schedulers": schedulers,
        "backlogs": _backlogs(),
        "petitions": dict.fromkeys(State.values, 0) | dict(states),
        "model": ModelInUse(model[0], model[1] or None, model[2]) if model else None,
        "training_setbacks": len(alerts.setbacks()),
        "training_alerts": [alert.text for alert in alerts.alerts()],
    }


def _backlogs() -> list[Backlog]:
    at = Petition.objects.filter
    return [
        _backlog("load", Queue.READ, Batch.objects.filter(stage__in=[Stage.LOADING, Stage.WITHDRAWING])),
        _backlog("read", Queue.READ, at(step=Step.READ)),
        _backlog("await_tool", Queue.READ, at(step=Step.AWAIT_TOOL)),
        _backlog("classify", Queue.CLASSIFY, at(step=Step.CLASSIFY, turn__lt=Turn.AGAIN)),
        Backlog("classify_again", Queue.CLASSIFY, at(step=Step.CLASSIFY, turn=Turn.AGAIN).count(), None),
        _backlog("train", Queue.TRAIN, Run.objects.exclude(state=Run.State.FINISHED)),
    ]


def _backlog(name: str, queue: Queue, rows: QuerySet[Any]) -> Backlog:
    found = rows.aggregate(count=Count("*"), first=Min("pk"))
    arrived = rows.filter(pk=found["first"]).values_list("created_at", flat=True).first()
    age = max(round((timezone.now() - arrived).total_seconds()), 0) if arrived else None
    return Backlog(name, queue.value, found["count"], age)


def _broker() -> Service:
    if not settings.REDIS_URL:
        return Service("SQLite", up=True)  # A file beside the data, with no server to be down.
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as client:
            return Service("Redis", up=bool(client.ping()))
    except redis.RedisError:
        return Service("Redis", up=False)
