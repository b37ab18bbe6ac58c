"""What the scheduler sends, and when."""

from typing import Any

from webapp.batches.services import LOAD_TASK
from webapp.jobs.queues import Queue

SWEEP_SECONDS = 10
CONSIDER_SECONDS = 30
"""The training schedule is in the database, where administrators change it, so it is looked at this often."""
SWEEPS = {Queue.READ: ["read", LOAD_TASK], Queue.CLASSIFY: ["classify"], Queue.TRAIN: ["train"]}
"""Each looks for waiting rows, so sending them recovers from a lost message and from a dead worker alike."""


def schedule() -> dict[str, Any]:
    sweeps = {
        task: {
            "task": task,
            "schedule": SWEEP_SECONDS,
            "options": {"queue": queue.value, "expires": SWEEP_SECONDS},
        }
        for queue, tasks in SWEEPS.items()
        for task in tasks
    }
    training = {
        "task": "consider_training",
        "schedule": CONSIDER_SECONDS,
        "options": {"queue": Queue.TRAIN.value, "expires": CONSIDER_SECONDS},
    }
    return sweeps | {"consider_training": training}
