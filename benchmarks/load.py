"""Reviewers at the workbench during a batch and a retrain: python -m benchmarks.load embedded|services

Each has the next petition loaded ahead, and on deciding sends the decision and asks for one more at once.
"""

import json
import random
import re
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from itertools import count, islice
from threading import Event
from typing import Any
from urllib.parse import urlencode

from benchmarks import setups
from benchmarks.intake import endless, ten_page_pdfs
from benchmarks.served import TABLE, corpus
from tests.installation import until

PACE_SECONDS = 5
GOAL_MS = 300
FIRST_CASES = 1000
CSRF = "a" * 32
HIRE = """
from django.test import Client
from webapp.accounts.models import User
from webapp.accounts.services import save_user
for number in range({count} + 1):
    user, browser = User(username=f"p{{number}}", role="reviewer" if number else "admin"), Client()
    save_user(user=user, units=[])
    browser.force_login(user)
    print(browser.session.session_key)
"""
CASE = {
    "id": re.compile(r'data-id="(\d+)"'),
    "revision": re.compile(r'data-revision="(\d+)"'),
    "prediction": re.compile(r'name="prediction" value="(\d+)"'),
    "main": re.compile(r'name="main" value="(\w+)" checked'),
}


class Room:
    """The reviewers, and what happened to them."""

    def __init__(self, port: int, people: int) -> None:
        self.port, self.closing = port, Event()
        self.times: dict[str, list[float]] = {"decision": [], "next petition": []}
        self.handed: list[str] = []
        self.errors: list[str] = []
        self._ahead = ThreadPoolExecutor(people)

    def review(self, session: str, start: float) -> None:
        """Keeps its pace whatever the server does, so that a slow server gets no less load."""
        time.sleep(max(start - time.monotonic(), 0))
        hand: list[dict[str, str]] = []
        for _ in range(2):
            hand += self._claim(session, hand)
        for turn in count(1):
            if self.closing.wait(start + turn * PACE_SECONDS - time.monotonic()) or not hand:
                return
            ahead = self._ahead.submit(self._claim, session, hand)
            self.post(session, f"/petitions/{hand[0]['id']}/decide/", hand[0] | {"seconds": 5}, "decision")
            hand = hand[1:] + ahead.result()

    def post(self, session: str, path: str, fields: dict[str, Any], kind: str = "") -> str:
        headers = {
            "Accept": "application/json",
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": f"triagem_session={session}; triagem_csrf={CSRF}",
            "X-CSRFToken": CSRF,
        }
        start, server = time.perf_counter(), HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            server.request("POST", path, urlencode(fields, doseq=True), headers)
            answer = server.getresponse()
            body = answer.read().decode()
        except (OSError, HTTPException) as error:
            self.errors.append(f"{path}: {error!r}")
            return ""
        finally:
            server.close()
        if kind:
            self.times[kind].append(1000 * (time.perf_counter() - start))
        if answer.status not in ((200, 204) if kind else (302,)):
            self.errors.append(f"{path}: {answer.status} {body[:100]}")
        return body

    def _claim(self, session: str, hand: list[dict[str, str]]) -> list[dict[str, str]]:
        page = self.post(session, "/review/next/", {"besides": [one["id"] for one in hand]}, "next petition")
        case = {name: found[1] for name, pattern in CASE.items() if (found := pattern.search(page))}
        if len(case) < len(CASE):
            self.errors.append("no petition was handed out")
            return []
        self.handed.append(case["id"])
        return [case]


def prepare(court: setups.Court, cases: int, waiting: int) -> None:
    """A model trained on a few cases, more cases to retrain on, and long petitions that wait for review."""
    site, claims = court.site, corpus("claims-train")[:cases]
    queued = [{"id": f"q{row['id']}", "text": row["text"]} for row in corpus("long-train")[:waiting]]
    for name, rows in (("first", claims[:FIRST_CASES]), ("more", queued + claims[FIRST_CASES:])):
        (site.home / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    site.run("subjects", "import", TABLE)
    site.run("import", "first.jsonl")
    site.run("train")
    court.start()
    site.run("import", "more.jsonl", "--wait")


def percentile(times: list[float], share: float) -> float:
    return sorted(times)[min(int(share * len(times)), len(times) - 1)]


def report(court: setups.Court, room: Room) -> list[str]:
    print("| Request | Count | Median | 95% | 99% | Worst |\n| --- | --- | --- | --- | --- | --- |")
    for kind, times in room.times.items():
        figures = [f"{percentile(times, share):.0f} ms" for share in (0.5, 0.95, 0.99, 1)]
        print(f"| {kind} | {len(times)} | {' | '.join(figures)} |")
    decisions = room.times["decision"]
    wrong = {
        f"errors: {Counter(room.errors).most_common(3)}": len(room.errors),
        "petitions handed out twice": len(room.handed) - len(set(room.handed)),
        "decisions lost or doubled": court.count("review_decision where user_id > 0") - len(decisions),
        "petitions failed": court.count("petitions_petition where state = 'failed'"),
        "retrained models put in use": court.count("training_model where active and id > 1") - 1,
    }
    slow = [f"95% of decisions under {GOAL_MS} ms"] if percentile(decisions, 0.95) >= GOAL_MS else []
    return slow + [f"{number:+} {what}" for what, number in wrong.items() if number]


def main() -> int:
    parser = setups.parser(__doc__)
    parser.add_argument("--reviewers", type=int, default=50)
    parser.add_argument("--files", type=int, default=2000, help="in the batch")
    parser.add_argument("--cases", type=int, default=12_875, help="to retrain on")
    parser.add_argument("--after", type=int, default=20, help="seconds to go on once the new model is in use")
    options = parser.parse_args()
    files = endless(ten_page_pdfs(50))
    with setups.court(options.setup) as court:
        prepare(court, options.cases, waiting=20 * options.reviewers)
        admin, room = court.site.person("ana", "--role", "admin"), Room(court.site.port, options.reviewers)
        hiring = court.site.run("shell", "--no-imports", "-c", HIRE.format(count=options.reviewers))
        trainer, *sessions = hiring.stdout.split()
        archive = setups.zipped(islice(files, options.files))
        cpu, start, draw = court.cpu_seconds(), time.monotonic(), random.Random(0)
        with ThreadPoolExecutor(options.reviewers) as pool:
            people = [pool.submit(room.review, one, start + draw.random() * PACE_SECONDS) for one in sessions]
            try:
                time.sleep(PACE_SECONDS)
                setups.send_batch(admin, archive)
                room.post(trainer, "/models/train/", {})
                until(lambda: not court.count("training_run where state != 'finished'"), 900, every=1)
                trained = time.monotonic() - start - PACE_SECONDS
                time.sleep(options.after)
            finally:
                room.closing.set()
        for person in people:
            person.result()
        lasted = time.monotonic() - start
        done = court.count("petitions_petition where has_original and prediction_id > 0")
        print(f"{options.reviewers} reviewers for {lasted:.0f} s. The retrain took {trained:.0f} s.")
        print(f"Meanwhile {done} of the batch's {options.files} files were read and ranked.")
        spent = {role: round(seconds - cpu[role]) for role, seconds in court.cpu_seconds().items()}
        print(f"CPU seconds: {spent}")
        return setups.verdict(report(court, room))


if __name__ == "__main__":
    sys.exit(main())
