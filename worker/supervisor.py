"""Keeps a set of processes running, and takes them down together."""

import logging
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Thread

from django.db import connections

from webapp.operations.redaction import Plain

logger = logging.getLogger(__name__)

GRACE_SECONDS = 8
RESTART_SECONDS = 1
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def supervise(jobs: Mapping[str, Callable[[], None]], on_started: Callable[[], None]) -> None:
    """Runs each job in a process of its own, starting again any that dies, until a signal says stop."""
    for number in STOP_SIGNALS:
        if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN):  # As under nohup.
            signal.signal(number, lambda *_: sys.exit())
    running: dict[str, BaseProcess] = {}
    try:
        for name, job in jobs.items():
            running[name] = _start(name, job)
        on_started()
        while wait([process.sentinel for process in running.values()], timeout=1) is not None:
            for name, process in running.items():
                if not process.is_alive():
                    logger.error(
                        "The %s process ended with status %s, and will be restarted",
                        Plain(name),
                        process.exitcode,
                    )
                    time.sleep(RESTART_SECONDS)
                    running[name] = _start(name, jobs[name])
    finally:
        _stop(list(running.values()))


def _start(name: str, job: Callable[[], None]) -> BaseProcess:
    connections.close_all()
    process = multiprocessing.get_context("fork").Process(target=_run, args=[name, job, os.getpid()])
    process.start()
    return process


def _run(name: str, job: Callable[[], None], parent: int) -> None:
    Path("/proc/self/comm").write_text(f"triagem-{name}")  # What `top` shows.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    Thread(target=_follow_parent, args=[parent], daemon=True).start()
    job()


def _follow_parent(parent: int) -> None:
    """A supervisor that was killed outright leaves nothing behind."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def _stop(processes: list[BaseProcess]) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
