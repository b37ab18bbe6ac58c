"""What the dashboard counts about a person's decision, as one whole number that is stored with it.

A database hands over 200,000 such numbers several times faster than it groups as many rows. Whether a
decision is in force, and who may see it, is left to the petition, so no tally ever needs an update.
"""

from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import Any, NamedTuple

from django.utils import timezone

from webapp.petitions.declared import declared
from webapp.petitions.models import Petition
from webapp.review.models import Decision, Kind
from webapp.subjects.table import Table

EPOCH = datetime(2020, 1, 1, tzinfo=UTC)
TICK = timedelta(minutes=15)
"""Midnight falls on a tick in every time zone."""


class Way(IntEnum):
    READ = 0
    GROUP = 1
    CLOSED = 2
    UNSETTLED = 3
    """Never stored: it hides the way of a decision that waits for a second or third opinion."""


class Place(IntEnum):
    """Where the subject stood among the suggestions."""

    UNKNOWN = 0
    FIRST = 1
    TOP_THREE = 2
    LOWER = 3


class Cover(IntEnum):
    """What became of the subject that the lawyer declared."""

    UNKNOWN = 0
    KEPT = 1
    CORRECTED = 2


class Tally(NamedTuple):
    """Each field is a number or, for many decisions, an array."""

    left: Any
    """The tick at which the petition left the queue. A later look at the decision does not move it."""
    waited: Any = 0
    """For how many ticks it had been there."""
    seconds: Any = 0
    """How long it was on the screen until then. Zero if unknown."""
    way: Any = Way.READ
    place: Any = Place.UNKNOWN
    percent: Any = 0
    """The confidence of the first suggestion."""
    cover: Any = Cover.UNKNOWN

    def packed(self) -> int:
        """A field that is too large is cut to the most that fits. Numbers sort by `left`."""
        number = 0
        for value, bits in zip(self, _BITS, strict=True):
            number = number << bits | min(max(int(value), 0), 2**bits - 1)
        return number

    @classmethod
    def unpacked(cls, number: Any) -> "Tally":
        return cls(*(number >> sum(_BITS[at + 1 :]) & 2**bits - 1 for at, bits in enumerate(_BITS)))


# Stored numbers depend on these widths: a change needs a migration.
_BITS = Tally(left=22, waited=17, seconds=11, way=2, place=2, percent=7, cover=2)


def tick(moment: datetime) -> int:
    return (moment - EPOCH) // TICK


def tally_of(decision: Decision, petition: Petition, standing: Decision | None, table: Table) -> int | None:
    """For a decision that replaces `standing`. None unless a person took the petition out of the queue."""
    first_hand = decision.kind in (Kind.REVIEWED, Kind.BULK)
    if decision.kind in (Kind.IMPORTED, Kind.REOPENED):
        return None
    if standing and standing.tally is not None:
        before = Tally.unpacked(standing.tally)
    elif standing and not first_hand:
        return None
    else:
        now = tick(decision.created_at or timezone.now())
        before = Tally(now, waited=now - tick(petition.ready_at or petition.created_at))

    tally = Tally(before.left, before.waited, before.seconds, Way.CLOSED)
    if not decision.main:
        return tally.packed()
    grouped = decision.kind == Kind.BULK if first_hand else before.way == Way.GROUP
    tally = tally._replace(way=Way.GROUP if grouped else Way.READ, cover=_cover(decision, petition, table))
    if first_hand and decision.seconds:
        tally = tally._replace(seconds=before.seconds + max(round(min(decision.seconds, 2**16)), 1))
    if (seen := decision.prediction) and seen.code:
        places = {1: Place.FIRST, 2: Place.TOP_THREE, 3: Place.TOP_THREE}
        place = places.get(decision.place or 0, Place.LOWER)
        tally = tally._replace(place=place, percent=round(100 * seen.confidence))
    return tally.packed()


def _cover(decision: Decision, petition: Petition, table: Table) -> Cover:
    """A name that the table lacks cannot be compared."""
    codes = declared(petition, table)[0].codes if petition.declared else ()
    if not codes:
        return Cover.UNKNOWN
    return Cover.KEPT if decision.main in map(table.today, codes) else Cover.CORRECTED
