"""A real installation on loopback, driven as its users drive it. The benchmarks use it too.

With `DATABASE_URL` it gets a database of its own on that server, and with `REDIS_URL` an emptied one there.
"""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import uuid
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psycopg
import redis
import requests

from tests.services import free_port, until

# Each pytest-xdist worker has its own share of Redis's databases, each lent to one installation at a time.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_free_redis_numbers = list(range(1 + _WORKER, 16, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))))


def family_of(pid):
    """A process and all its descendants."""
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # A thread may end meanwhile.
            children += map(int, listing.read_text().split())
    return [pid, *(one for child in children for one in family_of(child))]


class Api(requests.Session):
    def __init__(self, url, token):
        super().__init__()
        self.base, self.trust_env = f"{url}/api/v1/", False
        self.headers["Authorization"] = f"Token {token}"

    def request(self, method, url, **options):
        return super().request(method, self.base + url, timeout=600, **options)

    def upload(self, content, name="inicial.txt", **fields):
        answer = self.post("petitions/", files={"file": (name, content)}, data=fields)
        answer.raise_for_status()
        return answer.json()["id"]

    def petition(self, key):
        return self.get(f"petitions/{key}/").json()

    def settled(self, key, every=0.05):
        """The petition, once the workers are done with it."""
        waiting = ("queued", "processing")
        return until(lambda: (found := self.petition(key))["state"] not in waiting and found, every=every)


class Installation:
    def __init__(self, home, command=None):
        self.home, self.processes, self._ending = Path(home), [], ExitStack()
        self.command = command or [str(Path(sys.executable).with_name("triagem"))]
        self.home.mkdir(parents=True, exist_ok=True)
        self.environment = os.environ | {"TRIAGEM_HOME": str(home)}
        self.port, self._postgres = free_port(), None
        self.url = f"http://127.0.0.1:{self.port}"
        if url := os.environ.get("DATABASE_URL"):
            database = f"triagem_{uuid.uuid4().hex}"
            self._administer(f"create database {database}")
            self._ending.callback(self._administer, f"drop database {database} with (force)")
            self.environment["DATABASE_URL"] = f"{url.rpartition('/')[0]}/{database}"
        if url := os.environ.get("REDIS_URL"):
            number = _free_redis_numbers.pop(0)
            self._ending.callback(_free_redis_numbers.append, number)
            self.environment["REDIS_URL"] = f"{url.rpartition('/')[0]}/{number}"
            with redis.from_url(self.environment["REDIS_URL"]) as broker:
                broker.flushdb()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            self.kill(process)
        self._ending.close()

    def run(self, *arguments, check=True):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment,
            cwd=self.home,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def json(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments, "--json").stdout.splitlines()]

    def start(self, *arguments):
        with (self.home / "log").open("a") as log:
            process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                env=self.environment,
                cwd=self.home,
                stdout=log,
                stderr=log,
                process_group=0,  # Not a session, as priorities count only within one.
            )
        self.processes.append(process)
        return process

    def serve(self, *options):
        process = self.start("serve", "--port", self.port, *options)
        until(lambda: process.poll() is not None or self.healthy())
        assert process.poll() is None, self.log
        return process

    def healthy(self):
        with suppress(requests.ConnectionError), requests.Session() as http:
            http.trust_env = False
            return http.get(f"{self.url}/healthz", timeout=60).status_code == 200
        return False

    def kill(self, process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def person(self, name, *options):
        """Their API session, with `.password_link`."""
        *_, link, token = self.run("user", "add", name, "--token", *options).stdout.splitlines()
        api = Api(self.url, token)
        api.password_link = link
        return api

    def query(self, statement):
        """The rows of a statement, straight from the database."""
        if url := self.environment.get("DATABASE_URL"):
            if self._postgres is None or self._postgres.closed:
                self._postgres = self._ending.enter_context(closing(psycopg.connect(url, autocommit=True)))
            return self._postgres.execute(statement).fetchall()
        with closing(sqlite3.connect(self.home / "triagem.sqlite3")) as database:
            return database.execute(statement).fetchall()

    @property
    def log(self):
        return (self.home / "log").read_text()

    @property
    def first_run_link(self):
        return until(lambda: re.findall(r"http\S+/first-run/\S+", self.log))[-1]

    def _administer(self, statement):
        with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
            server.execute(statement)
