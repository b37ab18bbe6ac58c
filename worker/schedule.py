"""What the scheduler sends, and when."""

from typing import Any

from celery.schedules import crontab
from django.conf import settings

from webapp.batches.services import LOAD_TASK
from webapp.jobs.queues import Queue

SWEEP_SECONDS = 10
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
        "schedule": crontab.from_string(settings.TRAINING_SCHEDULE),
        "options": {"queue": Queue.TRAIN.value},
    }
    return sweeps | {"consider_training": training}
