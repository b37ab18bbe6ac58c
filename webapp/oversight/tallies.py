"""Reads the tallies of many petitions at once, as arrays."""

from typing import TYPE_CHECKING, Any

import numpy as np
from django.db import models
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

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="string_agg((%(expressions)s)::text, ',')")


class _UnixTime(models.Func):
    """Django's own date functions run Python for each row on SQLite."""

    template = "strftime('%%%%s', %(expressions)s)"
    output_field = models.BigIntegerField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(
            compiler, connection, template="floor(date_part('epoch', %(expressions)s))::bigint"
        )


def decided_since(petitions: QuerySet[Petition], tick: int) -> Tally:
    """Of the decisions in force, in the order in which their petitions left the queue."""
    tally, hidden = F("tally"), Tally(0, way=Way.UNSETTLED).packed()
    shown = Case(When(referral=Referral.NONE, then=tally), default=tally.bitor(hidden))
    return Tally.unpacked(_sorted(petitions.filter(tally__gte=Tally(tick).packed()), shown))


def between(tallies: Tally, start: int, end: int) -> Tally:
    first, last = np.searchsorted(tallies.left, [start, end])
    return Tally(*(field[first:last] for field in tallies))


def waiting_since(petitions: QuerySet[Petition]) -> "Array":
    """The ticks at which those that wait for a decision joined the queue, in order."""
    seconds = _sorted(petitions.filter(state=State.READY), _UnixTime(Coalesce("ready_at", "created_at")))
    ticks: Array = (seconds - int(EPOCH.timestamp())) // TICK.seconds
    return ticks


def _sorted(petitions: QuerySet[Petition], number: models.Expression) -> "Array":
    listed = petitions.aggregate(listed=_Listed(number))["listed"]
    return np.sort(np.fromstring(listed or "", np.int64, sep=","))
