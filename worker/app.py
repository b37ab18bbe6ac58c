"""The Celery app: `triagem worker` runs it, and so does `celery -A worker.app worker`."""

import os

import django
from django.apps import apps

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
if not apps.ready:
    django.setup()

from webapp.jobs.queues import Queue, celery_app
from worker.schedule import schedule

app = celery_app()
app.conf.update(
    imports=["worker.tasks", "worker.presence", "worker.sweeping"],
    task_queues={queue.value: {} for queue in Queue},
    task_default_queue=Queue.CLASSIFY.value,
    # A message only starts its task, on the threads of `sweeping`.
    worker_pool="threads",
    worker_concurrency=1,
    # A message is only a nudge, so holding many delays no work, while a full window would delay the next one.
    worker_prefetch_multiplier=0,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # Only late-acknowledged ones, so none.
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    beat_schedule=schedule(),
    # In memory: what is due is decided from the database, and a file could be damaged or unwritable.
    beat_scheduler="celery.beat:Scheduler",
)
app.set_default()
