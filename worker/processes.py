"""The three kinds of process of an installation. Each function runs one until it is told to stop."""

import os
import socket
import warnings
from collections.abc import Sequence
from threading import Thread
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db import connection

from webapp.jobs.queues import Queue


def run_worker(queues: Sequence[Queue]) -> None:
    from worker.app import app

    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    if list(queues) == [Queue.TRAIN]:
        os.nice(10)  # Training takes what the clerks' pages and uploads leave.
    name = f"{'-'.join(queues)}@{socket.gethostname()}"
    flags = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--queues", ",".join(queues), "--hostname", name, *flags])


def run_scheduler() -> None:
    from worker.app import app

    app.start(["--quiet", "beat"])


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
        "post_worker_init": lambda _: Thread(target=_warm_up, daemon=True).start(),
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return get_wsgi_application()

    Server().run()


def _warm_up() -> None:
    """So that the first clerk does not wait for the engine or the picker's index."""
    from webapp.training.serving import current_engine

    current_engine().table.search.find("")
    connection.close()
