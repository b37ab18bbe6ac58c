"""Reads the tallies of many petitions at once, as arrays."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db import connection, models, transaction
from django.db.models import Case, F, QuerySet, When
from django.db.models.functions import Coalesce

from webapp.petitions.models import Petition, Referral, State
from webapp.review.tally import EPOCH, TICK, Tally, Way

if TYPE_CHECKING:
    from classifier.evidence.arrays import Array


class _Listed(models.Aggregate):
    """All the numbers in one text, which is much cheaper to fetch than a row for each."""

    template = "group_concat(%(expressions)s)"
    output_field = models.TextField()

    def as_postgresql(self, *arguments: Any) -> Any:
        return self.as_sql(*arguments, template="string_agg((%(expressions)s)::text, ',')")


class _UnixTime(models.Func):
    """Django's own date functions run Python for each row on SQLite."""

    template = "strftime('%%%%s', %(expressions)s)"
    output_field = models.BigIntegerField()

    def as_postgresql(self, *arguments: Any) -> Any:
        return self.as_sql(*arguments, template="floor(date_part('epoch', %(expressions)s))::bigint")


def decided_since(petitions: QuerySet[Petition], tick: int) -> Tally:
    """Of the decisions in force, in the order in which their petitions left the queue."""
    tally, hidden = F("decision__tally"), Tally(0, way=Way.UNSETTLED).packed()
    shown = Case(When(referral=Referral.NONE, then=tally), default=tally.bitor(hidden))
    return Tally.unpacked(_sorted(petitions.filter(decision__tally__gte=Tally(tick).packed()), shown))


def between(tallies: Tally, start: int, end: int) -> Tally:
    first, last = np.searchsorted(tallies.left, [start, end])
    return Tally(*(field[first:last] for field in tallies))


def waiting_since(petitions: QuerySet[Petition]) -> "Array":
    """The ticks at which those that wait for a decision joined the queue, in order."""
    seconds = _sorted(petitions.filter(state=State.READY), _UnixTime(Coalesce("ready_at", "created_at")))
    return (seconds - int(EPOCH.timestamp())) // TICK.seconds


def _sorted(petitions: QuerySet[Petition], number: models.Expression) -> "Array":
    with _for_a_long_scan():
        listed = petitions.aggregate(listed=_Listed(number))["listed"]
    return np.sort(np.fromstring(listed or "", np.int64, sep=","))


@contextmanager
def _for_a_long_scan() -> Iterator[None]:
    """PostgreSQL would spend longer compiling the query than running it, and join through files."""
    if connection.vendor != "postgresql":
        yield  # On SQLite a transaction would hold up every writer.
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("select set_config('jit', 'off', true), set_config('work_mem', '32MB', true)")
        yield
