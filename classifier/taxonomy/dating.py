"""Date a subject table that states no version. The CNJ hands out codes in rising order."""

from collections.abc import Iterable
from datetime import date, timedelta

STARTER_AS_OF = date(2025, 9, 11)
"""Version 78, which the starter table was taken from."""

# Courts number their local subjects far above the national ones.
FIRST_LOCAL_CODE = 30_000
# A table that reaches a code is at least as recent as the date beside it.
_LANDMARKS = (
    (0, date(2007, 12, 18)),
    (12_200, date(2018, 6, 22)),
    (12_800, date(2020, 9, 23)),
    (14_100, date(2020, 12, 4)),
    (15_000, date(2021, 12, 3)),
    (15_185, date(2023, 4, 1)),
    (15_650, STARTER_AS_OF),
    (15_724, STARTER_AS_OF + timedelta(days=1)),
)


def code_reached(codes: Iterable[str]) -> int:
    """The tenth highest national code, which a few rows added or deleted by hand hardly change."""
    national = sorted(int(code) for code in codes if code.isdecimal() and int(code) < FIRST_LOCAL_CODE)
    return min(national[-10:], default=0)


def date_by_codes(codes: Iterable[str]) -> date:
    """The earliest day on which a table could have held these codes."""
    reached = code_reached(codes)
    return max(day for code, day in _LANDMARKS if code <= reached)
