"""The two ways to run Triagem, started from nothing: all in one, or as a court's separate services."""

import argparse
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import redis

from tests.installation import Api, Installation, family_of, until
from tests.services import services

NAMES = ["embedded", "services"]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("setup", choices=NAMES, help="services: PostgreSQL, Redis and separate workers")
    return arguments


class Court:
    """An installation, and what a service manager does for it."""

    def __init__(self, site: Installation, *servers: Any):
        self.site, (self.postgres, self.redis) = site, servers or (None, None)
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        serve = f"serve --port {site.port}"
        self._commands = {"serve": serve}
        if servers:
            site.environment["TRIAGEM_READERS"] = "1"
            self._commands = {
                "web": f"{serve} --no-workers",
                "read 1": "worker --queues read",
                "read 2": "worker --queues read",
                "classify": "worker --queues classify",
                "train": "worker --queues train",
                "scheduler": "scheduler",
            }

    def revive(self) -> None:
        """Starts whatever is not running."""
        for service in filter(None, (self.postgres, self.redis)):
            if service.process.poll() is not None:
                service.start()
        for name, command in self._commands.items():
            if name not in self.running or self.running[name].poll() is not None:
                self.running[name] = self.site.start(*command.split())

    def start(self) -> None:
        self.revive()
        until(self.site.healthy, seconds=300)

    def pids(self, role: str = "") -> list[int]:
        """The processes of a role such as "web", parents first. With no role, all of Triagem's."""
        tops = [process.pid for name, process in self.running.items() if name.startswith(role)]
        if not tops:
            tops = [pid for pid in self.pids() if f"triagem-{role}"[:15] == about(pid, "comm")][:1]
        return [pid for top in tops for pid in family_of(top)]

    def cpu_seconds(self) -> dict[str, float]:
        """What each role's processes have used so far."""
        families = {role: self.pids(role) for role in ("web", "read", "classify", "train")}
        if self.postgres:
            families["PostgreSQL"] = family_of(self.postgres.process.pid)
        return {role: sum(map(_cpu_of, pids)) for role, pids in families.items()}

    def database_bytes(self) -> int:
        sqlite = "page_count * page_size from pragma_page_count, pragma_page_size"
        size = "pg_database_size(current_database())" if self.postgres else sqlite
        return int(self.site.query(f"select {size}")[0][0])

    def messages_waiting(self) -> int:
        if self.redis:
            with redis.from_url(self.site.environment["REDIS_URL"]) as broker:
                return sum(map(broker.llen, ("read", "classify", "train")))
        with closing(sqlite3.connect(self.site.home / "broker.sqlite3")) as file:
            return int(file.execute("select count(*) from kombu_message").fetchone()[0])

    def count(self, table_and_condition: str) -> int:
        return int(self.site.query(f"select count(*) from {table_and_condition}")[0][0])


def about(pid: int, fact: str) -> str:
    """One of a process's files in /proc, or nothing if it has ended."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/{fact}").read_text().strip()
    return ""


def _cpu_of(pid: int) -> float:
    """Its own time, and that of the children that it has buried."""
    return sum(map(int, about(pid, "stat").rpartition(")")[2].split()[11:15])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def court(setup: str, folder: Path | None = None, command: list[str] | None = None) -> Iterator[Court]:
    """With all its files under `folder`, PostgreSQL's too. Nothing of Triagem's is running yet."""
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)  # Never someone's real ones.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # So that nothing is left running.
    with ExitStack() as stack:
        folder = folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = stack.enter_context(services(folder)) if setup == "services" else ()
        yield Court(stack.enter_context(Installation(folder / "home", command)), *servers)


def zipped(files: Iterable[bytes]) -> bytes:
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for number, content in enumerate(files):
                archive.writestr(f"{number}.pdf", content)
        file.seek(0)
        return file.read()


def send_batch(admin: Api, archive: bytes) -> Any:
    answer = admin.post("batches/", files={"file": ("lote.zip", archive)})
    answer.raise_for_status()
    return answer.json()["id"]


def verdict(misses: list[str]) -> int:
    """Prints the outcome, and returns the exit status."""
    print("\n".join(f"MISSED: {miss}" for miss in misses) or "All goals met.")
    return int(bool(misses))
