"""Faults during a batch, while clerks upload and decide: python -m benchmarks.faults embedded|services

It kills only what it started, and fills only a tmpfs of its own, mounted in a private namespace.
"""

import hashlib
import math
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import Any

import psycopg
import redis

from benchmarks import setups
from benchmarks.faults_clerks import Clerks, audit
from benchmarks.intake import endless, ten_page_pdfs
from tests.installation import Api, family_of, until

GOAL_SECONDS = 120
DOWN_SECONDS = 3
FULL_SECONDS = 8
WORKING = "petitions_petition where step != ''"


def kill(pids: list[int]) -> None:
    assert pids, "nothing to kill"
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


class Trial:
    def __init__(self, court: setups.Court, disk: Path, size: int, pause: float) -> None:
        self.court, self.disk, self.size = court, disk, size
        self.files = endless(ten_page_pdfs(20))
        self.batched: set[str] = set()
        self.misses: list[str] = []
        self.admin = court.site.person("ana", "--role", "admin")
        court.start()
        token = court.site.person("caio", "--cleared").headers["Authorization"].split()[1]
        self.clerks = Clerks([Api(court.site.url, token) for _ in range(4)], self.files, pause)

    def run(self) -> list[str]:
        court, clerks, empty = self.court, self.clerks, self.court.database_bytes()
        faults: dict[str, Callable[[], None]] = {
            "SIGKILL the read workers, while they unzip": self._kill_while_unzipping,
            "SIGKILL the reading processes": self._kill_readers,
            "SIGKILL the read and classify workers": lambda: kill(
                court.pids("read") + court.pids("classify")
            ),
            "SIGKILL the web server": lambda: kill(court.pids("web")),
            "SIGKILL everything": self._kill_everything,
        }
        if court.postgres:
            faults |= {
                "Flush and restart Redis": self._restart_redis,
                "Restart PostgreSQL": self._restart_postgres,
            }
        faults["Fill the disk"] = self._fill_disk
        print(
            "| Fault | Files left | Work resumed in | Interrupted files done in |\n| --- | --- | --- | --- |"
        )
        watchers = [self._inflict(name, fault) for name, fault in faults.items()]
        for watcher in watchers:
            watcher.join()
        while left := self._left():
            self._wait(lambda: self._left() < left)
        clerks.stop()
        self._wait(lambda: not court.count(WORKING))
        self._wait(lambda: not court.messages_waiting())  # Every worker has found the broker again.
        print(f"{len(self.batched)} files in batches of {self.size}. Clerks' answers: {dict(clerks.answers)}")
        print(f"Accepted meanwhile: {len(clerks.uploads)} uploads and {len(clerks.decisions)} decisions.")
        each = (court.database_bytes() - empty) / court.count("petitions_petition")
        print(f"The database grew by {each / 1000:.0f} kB a petition.")
        return self.misses + audit(court, self.clerks, self.batched)

    def _inflict(self, name: str, fault: Callable[[], None]) -> Thread:
        """Times are from the fault's end. Work has resumed once an upload, a decision and the batch move."""
        court, clerks = self.court, self.clerks
        if not self._left():  # A small batch may end before the faults do.
            files = list(islice(self.files, self.size))
            self.batched |= {hashlib.sha256(content).hexdigest() for content in files}
            setups.send_batch(self.admin, setups.zipped(files))
        left = self._left()
        fault()
        ended, uploads, decisions = time.monotonic(), len(clerks.uploads), len(clerks.decisions)
        held, before = self._wait(lambda: (self._held(), self._left()))
        self._wait(lambda: len(clerks.uploads) > uploads and len(clerks.decisions) > decisions)
        fresh = list(clerks.uploads.values())[uploads]
        self._wait(lambda: not court.count(f"{WORKING} and id = {fresh}") and self._left() < max(before, 1))
        resumed = time.monotonic() - ended

        def watch() -> None:
            with suppress(AssertionError):
                _patiently(lambda: not court.count(f"{WORKING} and id in ({held})"))
            done = max(time.monotonic() - ended, resumed)
            print(f"| {name} | {left} | {resumed:.1f} s | {done:.1f} s |", flush=True)
            if done > GOAL_SECONDS:
                self.misses.append(f"{name}: not recovered in {GOAL_SECONDS} s")

        watcher = Thread(target=watch, daemon=True)
        watcher.start()
        return watcher

    def _wait(self, condition: Callable[[], Any]) -> Any:
        """Meanwhile restarts what has died, as a service manager would. Nothing else gets any help."""
        try:
            return _patiently(lambda: self.court.revive() or condition())
        except AssertionError:
            steps = self.court.site.query(
                "select state, step, count(*) from petitions_petition group by 1, 2"
            )
            sys.exit(setups.verdict([f"nothing moved for {GOAL_SECONDS} s: {steps}"]))

    def _left(self) -> int:
        return len(self.batched) - self.court.count("petitions_petition where batch_id > 0 and step = ''")

    def _held(self) -> str:
        rows = self.court.site.query("select id from petitions_petition where lease_token is not null")
        return ", ".join(str(key) for (key,) in [(0,), *rows])

    def _kill_while_unzipping(self) -> None:
        until(lambda: self.court.count("batches_item") > 30, every=0.01)
        kill(self.court.pids("read"))

    def _kill_readers(self) -> None:
        """As the kernel does when memory runs out."""
        kill([pid for pid in self.court.pids("read") if "reading.child" in setups.about(pid, "cmdline")])

    def _kill_everything(self) -> None:
        servers = filter(None, (self.court.postgres, self.court.redis))
        kill(self.court.pids() + [pid for server in servers for pid in family_of(server.process.pid)])
        time.sleep(DOWN_SECONDS)

    def _restart_redis(self) -> None:
        assert self.court.redis
        with redis.from_url(self.court.redis.url) as broker:
            broker.flushall()
        time.sleep(1)
        self.court.redis.stop()
        time.sleep(DOWN_SECONDS)

    def _restart_postgres(self) -> None:
        assert self.court.postgres
        self.court.postgres.stop()
        time.sleep(DOWN_SECONDS)

    def _fill_disk(self) -> None:
        refusals, end = self.clerks.refusals, math.inf
        with tempfile.TemporaryFile(dir=self.disk, buffering=0) as filler:
            while time.monotonic() < end:  # Whatever is freed is taken too.
                try:
                    filler.write(bytes(2**22))
                except OSError:
                    end = min(end, time.monotonic() + FULL_SECONDS)
                    time.sleep(0.01)
        if self.clerks.refusals == refusals:
            self.misses.append("the full disk was never felt")


def _patiently(condition: Callable[[], Any]) -> Any:
    def attempt() -> object:
        with suppress(psycopg.OperationalError, sqlite3.OperationalError):
            return condition()
        return None

    return until(attempt, GOAL_SECONDS, every=0.25)


@contextmanager
def small_disk(folder: Path, megabytes: int) -> Iterator[Path]:
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "faults", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def main() -> int:
    parser = setups.parser(__doc__)
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--pause", type=float, default=0.5, help="seconds between a clerk's actions")
    parser.add_argument("--log", type=Path, default=Path(os.devnull), help="where to keep Triagem's log")
    options = parser.parse_args()
    if "TWICE_TALLY" not in os.environ:
        with tempfile.TemporaryDirectory() as folder:
            as_user = ["--map-current-user", "--keep-caps"] if os.getuid() else []
            environment = os.environ | {"TWICE_TALLY": f"{folder}/tally"}
            Path(folder).chmod(0o711)
            return subprocess.call(["unshare", "--mount", *as_user, *sys.orig_argv], env=environment)
    tally = Path(os.environ["TWICE_TALLY"])
    command = [sys.executable, "-P", str(Path(__file__).with_name("twice.py"))]
    with (
        small_disk(tally.with_name("disk"), 300 + options.files // 4) as disk,
        setups.court(options.setup, disk, command) as court,
    ):
        (court.site.home / "log").symlink_to(options.log.absolute())
        misses = Trial(court, disk, options.files, options.pause).run()
    print(f"Each of {tally.stat().st_size} messages was delivered twice.")
    return setups.verdict(misses)


if __name__ == "__main__":
    sys.exit(main())
