"""Shows that backup then restore gives the same rows, files and predictions, and times both.

    scripts/with-services python -m benchmarks.backup [--petitions N]

Each database is backed up while clerks upload, decide and erase and a model trains, and again at rest.
Without `DATABASE_URL` it covers SQLite alone.
"""

import argparse
import hashlib
import itertools
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Event
from typing import Any

from benchmarks.served import TABLE, corpus
from tests import texts
from tests.installation import Installation
from tests.services import until

DATABASES = ["SQLite", "PostgreSQL"] if os.environ.get("DATABASE_URL") else ["SQLite"]
_numbers = itertools.count()


@dataclass
class Load:
    """What the server has acknowledged so far."""

    uploaded: dict[int, str] = field(default_factory=dict)
    decided: set[int] = field(default_factory=set)
    erased: set[int] = field(default_factory=set)
    waits: list[float] = field(default_factory=list)
    over: Event = field(default_factory=Event)

    def work(self, api: Any) -> None:
        while not self.over.is_set():
            content = texts.lost_luggage(next(_numbers)).encode()
            start = time.perf_counter()
            key = api.upload(content)
            self.waits.append(time.perf_counter() - start)
            self.uploaded[key] = hashlib.sha256(content).hexdigest()
            if key % 2:
                api.delete(f"petitions/{key}/").raise_for_status()
                self.erased.add(key)
            else:
                api.settled(key)
                api.post(f"petitions/{key}/decision/", json={"main": "4832"}).raise_for_status()
                self.decided.add(key)


@contextmanager
def installation(scratch: Path, database: str) -> Iterator[Any]:
    with TemporaryDirectory(dir=scratch) as home, Installation(home) as made:
        if database == "SQLite":
            made.environment |= {"DATABASE_URL": "", "REDIS_URL": ""}
        yield made


def timed(label: str, court: Any, *arguments: object) -> None:
    start = time.perf_counter()
    line = [*court.command, *map(str, arguments)]
    process = subprocess.Popen(line, env=court.environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{label} failed"
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{label:52} {wall:6.1f} s  {cpu:6.1f} s of CPU  {usage.ru_maxrss / 1024:5.0f} MB", flush=True)


def state_of(court: Any, probes: Path) -> dict[str, Any]:
    line = [sys.executable, "-m", "benchmarks.backup_state"]
    printed = subprocess.run(line, env=court.environment, check=True, stdout=subprocess.PIPE).stdout
    return dict(json.loads(printed), predictions=court.json("classify", probes))


def fill(court: Any, scratch: Path, count: int) -> None:
    cases = corpus("claims-train")
    with (history := scratch / "history.jsonl").open("w") as file:
        for number, case in zip(range(count), itertools.cycle(cases)):
            print(json.dumps(case | {"id": number, "text": f"{case['text']} Protocolo {number}."}), file=file)
    court.run("subjects", "import", TABLE)
    timed(f"Importing {count} petitions", court, "import", history)
    court.run("train")


def back_up_under_load(court: Any, database: str, file: Path) -> tuple[Load, Load]:
    """Returns what was acknowledged before the backup began, and by the time that it had ended."""
    people = [court.person(f"{database}{number}", "--role", "admin") for number in range(3)]
    server, load = court.serve(), Load()
    with ThreadPoolExecutor() as pool:
        clerks = [pool.submit(load.work, api) for api in people]
        try:
            until(lambda: len(load.decided) >= 10 or any(clerk.done() for clerk in clerks), seconds=180)
            training = court.start("train")
            before = Load(dict(load.uploaded), set(load.decided), set(load.erased))
            load.waits.clear()
            timed(f"Backup of {database}, under load", court, "backup", file)
        finally:
            load.over.set()
        for clerk in clerks:
            clerk.result()
    print(f"  meanwhile {len(load.waits)} uploads, of which the slowest took {max(load.waits):.2f} s")
    court.kill(training)
    court.kill(server)
    return before, load


def check_moment(found: dict[str, Any], before: Load, after: Load) -> None:
    """The restored rows are those of one moment of the backup, with every file."""
    uploads, trail = {int(key): facts for key, facts in found["uploads"].items()}, found["trail"]
    assert all(named == stored for named, stored, _ in uploads.values()), "a file differs"
    assert all(uploads[key][0] == sent for key, sent in after.uploaded.items() if key in uploads)
    assert before.uploaded.keys() - after.erased <= uploads.keys(), "an upload was lost"
    assert not before.erased & uploads.keys(), "an erased petition came back"
    assert set(trail["uploaded"]) - set(trail["deleted"]) == uploads.keys(), "the trail disagrees"
    decided = {key for key, facts in uploads.items() if facts[2] == "decided"}
    assert before.decided <= decided == set(trail["decided"]), "a decision was lost"


def show(court: Any, database: str, scratch: Path, probes: Path, stack: ExitStack) -> Any:
    """Returns the installation that its backup at rest became, on the other database."""
    busy, quiet = (Path(mkdtemp(dir=scratch), "backup") for _ in range(2))
    moments = back_up_under_load(court, database, busy)
    restored = []
    for target in DATABASES:
        with installation(scratch, target) as copy:
            timed(f"  restored into {target}", copy, "restore", busy)
            restored.append(state_of(copy, probes))
    check_moment(restored[0], *moments)
    assert restored[0] == restored[-1], "the two databases hold different things"
    court.run("models", "use", restored[0]["active"])
    source = state_of(court, probes)
    assert restored[0]["predictions"] == source["predictions"], "the predictions differ"
    assert restored[0]["models"].items() <= source["models"].items(), "a model differs"

    timed(f"Backup of {database}, at rest", court, "backup", quiet)
    other = DATABASES[DATABASES.index(database) - 1]
    copy = stack.enter_context(installation(scratch, other))
    timed(f"  restored into {other}, from {quiet.stat().st_size / 2**20:.0f} MB", copy, "restore", quiet)
    found = state_of(copy, probes)
    assert found == source, [name for name in source["rows"] if source["rows"][name] != found["rows"][name]]
    print(f"  the same: {len(found['rows'])} tables, every file, {len(found['predictions'])} rankings")
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--petitions", type=int, default=20_000)
    count = parser.parse_args().petitions
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        (probes := scratch / "probes.jsonl").write_text(
            "\n".join(map(json.dumps, corpus("claims-dev")[:200]))
        )
        court = stack.enter_context(installation(scratch, "SQLite"))
        fill(court, scratch, count)
        for database in DATABASES:
            court = show(court, database, scratch, probes, stack)


if __name__ == "__main__":
    main()
