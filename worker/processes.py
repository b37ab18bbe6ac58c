"""The three kinds of process of an installation. Each function runs one until it is told to stop."""

import logging
import os
import shutil
import socket
import sys
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import Error, connection
from django.template.loader import get_template
from django.urls import reverse
from django.utils import translation

from webapp.jobs.queues import Queue, wake
from webapp.operations.logs import logging_as


def run_worker(queues: Sequence[Queue]) -> None:
    with logging_as("-".join(queues)):
        from worker.app import app

        # Celery says goodbye there, past the log.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        warnings.filterwarnings("ignore", "You're running the worker with superuser")
        if list(queues) == [Queue.TRAIN]:
            os.nice(10)  # Training takes what the clerks' pages and uploads leave.
        name = f"{'-'.join(queues)}@{socket.gethostname()}"
        flags = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", "--queues", ",".join(queues), "--hostname", name, *flags])


@logging_as("scheduler")
def run_scheduler() -> None:
    from worker.app import app
    from worker.presence import leave

    try:
        app.start(["--quiet", "beat"])
    finally:
        leave()


@logging_as("web")
def run_web(listener: socket.socket, processes: int) -> None:
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{os.dup(listener.fileno())}",
        "workers": processes,
        "threads": 8,
        "loglevel": "warning",
        "graceful_timeout": 5,
        "timeout": 120,
        "control_socket_disable": True,
        "forwarded_allow_ips": "",  # `webapp.proxy` decides whom to believe.
        "on_starting": _log_through_django,
        "post_worker_init": lambda _: Thread(target=_warm_up, daemon=True).start(),
    }
    if settings.METRICS_TOKEN:
        # In memory, because a process dies if it writes to a mapped file on a full disk.
        timings = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="triagem-", dir="/dev/shm")
        options["on_exit"] = lambda _: shutil.rmtree(timings)

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return get_wsgi_application()

    Server().run()


def _log_through_django(arbiter: object) -> None:
    """gunicorn's own handler would print a failed request's address and its error's message."""
    log = logging.getLogger("gunicorn.error")
    log.handlers.clear()
    log.propagate = True


def _warm_up() -> None:
    """So that the first clerk does not wait for imports, templates, the engine or the picker's index."""
    from webapp.training.serving import current_engine

    reverse("health")  # Imports every view.
    translation.activate(settings.LANGUAGE_CODE)
    for path in (folder := settings.ASSETS / "templates").rglob("*.html"):
        get_template(str(path.relative_to(folder)))
    with suppress(Error):
        current_engine().table.search.find("")
        wake(Queue.READ)  # A process's first message loads the broker's client.
    connection.close()
