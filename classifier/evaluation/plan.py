"""What an evaluation may be asked for, its limits, and why it may not be possible. Light to import."""

from collections.abc import Callable
from enum import StrEnum

FOLDS, MOST_FOLDS = 5, 10
TOP = 10
"""The suggestions kept for each case."""

MOST_TESTED = 20_000
MOST_SERVED = 5000
MOST_ENCODED = 1000
"""The cases tested: with engines fitted anew, with a stored model, and with an encoder."""
MOST_STUDIED = 20_000
MOST_QUIZZED = 2000
"""The cases trained on and tested where many engines are fitted: for curves, and in a comparison."""


class Level(StrEnum):
    """A cut of the subject table. A subject that lies above the cut stands for itself."""

    N1 = "n1"
    N2 = "n2"
    N3 = "n3"
    LEAF = "leaf"

    @property
    def depth(self) -> int | None:
        return None if self is Level.LEAF else int(self[1])


class Stage(StrEnum):
    READING = "reading"
    FITTING = "fitting"
    RANKING = "ranking"
    CURVES = "curves"
    COMPARING = "comparing"


Report = Callable[[Stage, int, int], None]
"""Told the stage, the step and how many steps there are, or zero if unknown. It cancels by raising."""


class Reason(StrEnum):
    TOO_FEW_CASES = "too_few_cases"
    NONE_UNSEEN = "none_unseen"
    NO_DATES = "no_dates"


class NotMeasurable(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason
