"""Claims rows with a conditional UPDATE. A claim lapses soon after its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.db import Error, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from webapp.jobs.models import Leased
from webapp.jobs.outages import is_outage
from webapp.jobs.ticker import repeat

LEASE = timedelta(seconds=15)
MAX_ATTEMPTS = 4
"""Work whose holder died this many times is given up, so that one bad input cannot loop for ever."""
RELEASED: dict[str, Any] = {"lease_token": None, "lease_until": None, "attempts": 0}

Row = TypeVar("Row", bound=Leased)


def free(rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(Q(lease_until=None) | Q(lease_until__lt=timezone.now()))


@contextmanager
def lease(
    waiting: QuerySet[Row], *, count: int = 1, term: timedelta = LEASE, **changes: Any
) -> Iterator[QuerySet[Row] | None]:
    """Holds the first `count` free rows of `waiting`, or yields None if there is none.

    What it yields matches the rows only while they are still held, so results are saved through it.
    An outage hands them back, and is not counted as an attempt.
    """
    token, rows = uuid4(), waiting.model._default_manager
    while keys := list(free(waiting).values_list("pk", flat=True)[:count]):
        claim = {"lease_token": token, "lease_until": timezone.now() + term, "attempts": F("attempts") + 1}
        if free(waiting).filter(pk__in=keys).update(**claim, **changes):
            break
    else:
        yield None
        return
    held = rows.filter(pk__in=keys, lease_token=token)
    stopped = repeat(lambda: held.update(lease_until=timezone.now() + term), seconds=term.seconds / 5)
    try:
        yield held
    except Exception as error:
        if is_outage(error):
            _hand_back(rows.filter(pk__in=keys), token)
        raise
    finally:
        stopped.set()


def _hand_back(rows: QuerySet[Row], token: UUID) -> None:
    """Keeps trying in the background for as long as the database is away."""
    done = Event()

    def attempt() -> None:
        with transaction.atomic():
            # Even if the lease has lapsed meanwhile and someone else holds them.
            rows.filter(attempts__gt=0).update(attempts=F("attempts") - 1)
            rows.filter(lease_token=token).update(lease_token=None, lease_until=None)
        done.set()

    with suppress(Error):
        attempt()
    repeat(attempt, seconds=1, until=done)
