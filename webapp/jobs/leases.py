"""Claims rows with a conditional UPDATE. A claim lapses soon after its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar
from uuid import uuid4

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from webapp.jobs.models import Leased
from webapp.jobs.ticker import repeat

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 4
"""Work whose holder died this many times is given up, so that one bad input cannot loop for ever."""
RELEASED: dict[str, Any] = {"lease_token": None, "lease_until": None, "attempts": 0}

Row = TypeVar("Row", bound=Leased)


def free(rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(Q(lease_until=None) | Q(lease_until__lt=timezone.now()))


@contextmanager
def lease(waiting: QuerySet[Row], *, count: int = 1, **changes: Any) -> Iterator[QuerySet[Row] | None]:
    """Holds the first `count` free rows of `waiting`, or yields None if there is none.

    What it yields matches the rows only while they are still held, so results are saved through it.
    """
    token, rows = uuid4(), waiting.model._default_manager
    while keys := list(free(waiting).values_list("pk", flat=True)[:count]):
        claim = {"lease_token": token, "lease_until": timezone.now() + LEASE, "attempts": F("attempts") + 1}
        if free(waiting).filter(pk__in=keys).update(**claim, **changes):
            break
    else:
        yield None
        return
    held = rows.filter(pk__in=keys, lease_token=token)
    stopped = repeat(lambda: held.update(lease_until=timezone.now() + LEASE), seconds=LEASE.seconds / 4)
    try:
        yield held
    finally:
        stopped.set()
