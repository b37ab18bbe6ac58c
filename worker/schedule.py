"""What workers look for by themselves, and what the scheduler sends them."""

from typing import Any

from webapp.batches.services import LOAD_TASK
from webapp.jobs.queues import Queue

SWEEP_SECONDS = 2
SWEEPS = {Queue.READ: ["read", LOAD_TASK], Queue.CLASSIFY: ["classify"], Queue.TRAIN: ["train"]}
"""Each looks for waiting rows, so running them recovers from a lost message and from a dead worker alike."""

PERIODIC = {
    # The training schedule is in the database, where administrators change it.
    "consider_training": (Queue.TRAIN, 30),
    "run_chores": (Queue.READ, 60),
    "clear_leftovers": (Queue.READ, 600),
}
"""The queue of each task that one worker alone should run, and the seconds between runs."""


def schedule() -> dict[str, Any]:
    return {
        task: {"task": task, "schedule": seconds, "options": {"queue": queue.value, "expires": seconds}}
        for task, (queue, seconds) in PERIODIC.items()
    }
