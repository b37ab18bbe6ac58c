"""What the scheduler asks for every minute."""

from webapp.upkeep.retention import apply_rule
from webapp.upkeep.scrubbing import scrub


def run_chores() -> None:
    apply_rule()
    scrub()
