"""Tells a drop in acceptance from chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

RECENT_DAYS, EARLIER_DAYS = 7, 28
FEWEST = 20
# The test is repeated every day, so the usual two would raise several false alarms a year.
STANDARD_ERRORS = 3
SMALLEST_DROP = 0.03


class Day(NamedTuple):
    accepted: int
    decided: int


@dataclass(frozen=True)
class Drop:
    earlier: float
    recent: float
    decisions: int
    """How many the recent share rests on."""


def drop_in(days: Sequence[Day]) -> Drop | None:
    """Compares the last `RECENT_DAYS` with those before them."""
    earlier, recent = days[:-RECENT_DAYS], days[-RECENT_DAYS:]
    before, after = _together(earlier), _together(recent)
    if min(before.decided, after.decided) < FEWEST:
        return None
    drop = Drop(before.accepted / before.decided, after.accepted / after.decided, after.decided)
    both = (before.accepted + after.accepted) / (before.decided + after.decided)
    variance = both * (1 - both) * (1 / before.decided + 1 / after.decided) * _lumpiness(earlier)
    least = max(STANDARD_ERRORS * sqrt(variance), SMALLEST_DROP)
    return drop if drop.earlier - drop.recent > least else None


def _together(days: Sequence[Day]) -> Day:
    return Day(sum(day.accepted for day in days), sum(day.decided for day in days))


def _lumpiness(days: Sequence[Day]) -> float:
    """How many times more the days differ than independent petitions would make them.

    Petitions come in runs from one template, which are accepted or corrected together.
    """
    worked, total = [day for day in days if day.decided], _together(days)
    share = total.accepted / total.decided
    if len(worked) < 2 or share in (0, 1):
        return 1
    squares = sum((day.accepted - share * day.decided) ** 2 / day.decided for day in worked)
    return max(squares / (share * (1 - share) * (len(worked) - 1)), 1)
