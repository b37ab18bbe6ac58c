"""The stretches of time that the dashboard covers, in the court's own days."""

from datetime import date, datetime, time, timedelta
from enum import StrEnum

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp.review.tally import tick

_MOST_DAYS, _MOST_WEEKS = 45, 45


class Period(models.TextChoices):
    DAYS = "days", _("Last 30 days")
    WEEKS = "weeks", _("Last 13 weeks")
    MONTHS = "months", _("Last 12 months")
    ALL = "all", _("Since the start")


class Step(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


def first_day(period: Period, today: date) -> date | None:
    """The current week or month is one of the thirteen or the twelve."""
    return {
        Period.DAYS: today - timedelta(29),
        Period.WEEKS: today - timedelta(today.weekday(), weeks=12),
        Period.MONTHS: _next_month(date(today.year - 1, today.month, 1)),
    }.get(period)


def divide(first: date, today: date) -> tuple[Step, list[date]]:
    """The first day of each step from `first` to today, and of the one after."""
    span = (today - first).days
    if span < _MOST_DAYS:
        return Step.DAY, [first + timedelta(days) for days in range(span + 2)]
    if span < 7 * _MOST_WEEKS:
        monday = first - timedelta(first.weekday())
        return Step.WEEK, [monday + timedelta(days) for days in range(0, (today - monday).days + 8, 7)]
    starts = [first.replace(day=1)]
    while starts[-1] <= today:
        starts.append(_next_month(starts[-1]))
    return Step.MONTH, starts


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_default_timezone())


def first_tick(day: date) -> int:
    return tick(midnight(day))


def _next_month(first: date) -> date:
    return (first + timedelta(31)).replace(day=1)
