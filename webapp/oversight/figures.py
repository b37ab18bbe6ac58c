"""The dashboard's figures, as plain data. A share or a time is None where nothing was measured."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from django.utils import timezone

from webapp.accounts.models import User
from webapp.audit.models import Action, Event
from webapp.oversight import drops
from webapp.oversight.periods import Period, Step, divide, first_day, first_tick, midnight
from webapp.oversight.scope import in_view
from webapp.oversight.tallies import between, decided_since, waiting_since
from webapp.petitions.models import State
from webapp.review.tally import EPOCH, TICK, Cover, Place, Tally, Way

if TYPE_CHECKING:
    from classifier.evidence.arrays import Array


@dataclass(frozen=True)
class Figures:
    """About the petitions that people took out of the queue from `start` to `end`, both included."""

    start: date
    end: date
    arrived: int
    backlog: int
    """How many waited at the end."""
    decided: int
    """The sum of the next four."""
    one_by_one: int
    in_groups: int
    closed: int
    unsettled: int
    """They wait for a second review or a third opinion, and count in nothing below."""
    median_seconds: float | None
    measured: int
    """Those read one by one that had suggestions. The next three are about these."""
    first: float | None
    top_three: float | None
    confidence: float | None
    declared: int
    corrected: float | None


@dataclass(frozen=True)
class Band:
    """The decisions whose first suggestion had a confidence in one tenth of the scale."""

    stated: float
    observed: float
    decisions: int


@dataclass(frozen=True)
class ModelChange:
    at: datetime
    detail: str
    """As the audit trail has it."""


@dataclass(frozen=True)
class Dashboard:
    step: Step
    total: Figures
    steps: list[Figures]
    oldest_waiting: date | None
    processing: int
    reliability: list[Band]
    model_changes: list[ModelChange]
    drop: drops.Drop | None
    """It is about the last days, whatever the period."""


def dashboard(user: User, *, period: Period = Period.DAYS, unit: int | None = None) -> Dashboard:
    petitions = in_view(user, unit)
    today = timezone.localdate()
    first = first_day(period, today)
    watched = [today - timedelta(ago) for ago in range(drops.RECENT_DAYS + drops.EARLIER_DAYS - 1, -2, -1)]
    tallies = decided_since(petitions, first_tick(min(first, watched[0])) if first else 0)
    waiting = waiting_since(petitions)
    arrivals = np.sort(np.concatenate([waiting, tallies.left - tallies.waited]))
    step, starts = divide(first or min(_day_of(arrivals) or today, today), today)
    starts[-1] = today + timedelta(1)
    return Dashboard(
        step=step,
        total=_figures(tallies, arrivals, starts[0], starts[-1]),
        steps=[_figures(tallies, arrivals, start, end) for start, end in pairwise(starts)],
        oldest_waiting=_day_of(waiting),
        processing=petitions.filter(state__in=[State.QUEUED, State.PROCESSING]).count(),
        reliability=_reliability(between(tallies, first_tick(starts[0]), first_tick(starts[-1]))),
        model_changes=_model_changes(starts[0]),
        drop=_drop([between(tallies, *ticks) for ticks in pairwise(map(first_tick, watched))]),
    )


def _figures(tallies: Tally, arrivals: "Array", start: date, after: date) -> Figures:
    ticks = first_tick(start), first_tick(after)
    some = between(tallies, *ticks)
    arrived_before, arrived_by_then = np.searchsorted(arrivals, ticks).tolist()
    ways = np.bincount(some.way, minlength=len(Way)).tolist()
    measured = _measured(some)
    places = some.place[measured]
    seconds = some.seconds[(some.way == Way.READ) & (some.seconds > 0)]
    covers = some.cover[(some.way != Way.UNSETTLED) & (some.cover != Cover.UNKNOWN)]
    return Figures(
        start=start,
        end=after - timedelta(1),
        arrived=arrived_by_then - arrived_before,
        backlog=arrived_by_then - int(np.searchsorted(tallies.left, ticks[1])),
        decided=len(some.way),
        one_by_one=ways[Way.READ],
        in_groups=ways[Way.GROUP],
        closed=ways[Way.CLOSED],
        unsettled=ways[Way.UNSETTLED],
        median_seconds=float(np.median(seconds)) if len(seconds) else None,
        measured=len(places),
        first=_mean(places == Place.FIRST),
        top_three=_mean(places != Place.LOWER),
        confidence=_mean(some.percent[measured] / 100),
        declared=len(covers),
        corrected=_mean(covers == Cover.CORRECTED),
    )


def _measured(tallies: Tally) -> "Array":
    """A group is confirmed at a glance, and only where it is right, so it says nothing of the suggestions."""
    measured: Array = (tallies.way == Way.READ) & (tallies.place != Place.UNKNOWN)
    return measured


def _reliability(tallies: Tally) -> list[Band]:
    measured = _measured(tallies)
    percents, accepted = tallies.percent[measured], tallies.place[measured] == Place.FIRST
    tenths = np.minimum(percents // 10, 9)
    sums = (np.bincount(tenths, values).tolist() for values in (percents / 100, accepted, None))
    return [Band(stated / n, right / n, n) for stated, right, n in zip(*sums, strict=True) if n]


def _drop(days: list[Tally]) -> drops.Drop | None:
    """Groups take the easy petitions away from those read one by one, so a drop must hold with them too."""

    def counted(day: Tally, among: "Array") -> drops.Day:
        return drops.Day(int((day.place[among] == Place.FIRST).sum()), int(among.sum()))

    with_groups = drops.drop_in([counted(day, _measured(day) | (day.way == Way.GROUP)) for day in days])
    return with_groups and drops.drop_in([counted(day, _measured(day)) for day in days])


def _model_changes(since: date) -> list[ModelChange]:
    events = Event.objects.filter(action=Action.CHANGED_MODEL, at__gte=midnight(since)).order_by("pk")
    return [ModelChange(timezone.localtime(at), detail) for at, detail in events.values_list("at", "detail")]


def _day_of(ticks: "Array") -> date | None:
    """The day of the first."""
    return timezone.localdate(EPOCH + int(ticks[0]) * TICK) if len(ticks) else None


def _mean(values: "Array") -> float | None:
    return float(values.mean()) if len(values) else None
