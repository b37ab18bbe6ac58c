"""Clerks who work through the faults, and the audit of what the server told them."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Iterator
from threading import Event, Thread
from typing import Any

import requests

from benchmarks.setups import Court
from tests.installation import Api


class Clerks:
    """Two upload and two decide. Each repeats a request until it is answered, as the workbench does."""

    def __init__(self, sessions: list[Api], files: Iterator[bytes], pause: float) -> None:
        self.uploads: dict[str, int] = {}
        """The id that each accepted file was given, by its digest."""
        self.decisions: list[tuple[int, str]] = []
        self.answers: Counter[int | str] = Counter()
        self.complaints: list[str] = []
        self._files, self._pause, self._stopping = files, pause, Event()
        jobs = [self._upload, self._upload, self._decide, self._decide]
        self._threads = [
            Thread(target=self._keep_on, args=pair, daemon=True) for pair in zip(jobs, sessions, strict=True)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def refusals(self) -> int:
        return sum(count for answer, count in self.answers.copy().items() if answer not in (200, 201, 204))

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(120)

    def _keep_on(self, job: Callable[[Api], None], api: Api) -> None:
        while not self._stopping.wait(self._pause):
            try:
                job(api)
            except requests.HTTPError as error:
                self.complaints.append(f"{error}: {error.response.text}")

    def _upload(self, api: Api) -> None:
        content = next(self._files)
        answer = self._ask(api.post, "petitions/", files={"file": ("inicial.pdf", content)})
        self.uploads[hashlib.sha256(content).hexdigest()] = key = answer.json()["id"]
        # Single uploads go before any batch, so a clerk who never waited could hold it up for good.
        while self._ask(api.get, f"petitions/{key}/").json()["state"] == "queued":
            time.sleep(self._pause)

    def _decide(self, api: Api) -> None:
        if (answer := self._ask(api.post, "queue/next/")).status_code == 200:
            key, code = answer.json()["id"], answer.json()["subjects"][0]["code"]
            self._ask(api.post, f"petitions/{key}/decision/", json={"main": code})
            self.decisions.append((key, code))

    def _ask(self, method: Callable[..., requests.Response], url: str, **body: Any) -> requests.Response:
        while True:
            try:
                answer = method(url, **body)
                self.answers[answer.status_code] += 1
                if answer.status_code < 500:
                    answer.raise_for_status()
                    return answer
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                self.answers["no answer"] += 1
            time.sleep(0.3)


def audit(court: Court, clerks: Clerks, batched: set[str]) -> list[str]:
    """What is wrong in the database and the files, given the digests sent in batches."""
    query, count = court.site.query, court.count
    rows = query("select digest, id from petitions_petition")
    stored, originals = dict(rows), court.site.home / "originals"
    intact = {hashlib.sha256(path.read_bytes()).hexdigest() for path in originals.glob("*/*")}
    recorded = Counter(query("select petition_id, main from review_decision"))
    told = Counter(clerks.decisions)
    trail = "audit_event where action ="
    wrong = {
        "accepted uploads lost": len(clerks.uploads.items() - stored.items()),
        "files of the batch lost": len(batched - set(stored)),
        "petitions doubled or unasked for": len(rows) - len(set(stored) & {*batched, *clerks.uploads}),
        "files of the batch taken for duplicates": query("select sum(duplicates) from batches_batch")[0][0],
        "files of the batch rejected": count("batches_rejection"),
        "originals missing or damaged": len(set(stored) - intact),
        "petitions failed or unfinished": count("petitions_petition where state not in ('ready', 'decided')"),
        "petitions with no text": count("petitions_content where text = ''"),
        "predictions lost or doubled": abs(count("petitions_prediction") - len(rows)),
        "accepted decisions lost": (told - recorded).total(),
        "decisions doubled": (recorded - told).total() + told.total() - len(dict(clerks.decisions)),
        "decisions not in force": told.total() - count("petitions_petition where state = 'decided'"),
        "uploads miscounted in the trail": count(f"{trail} 'uploaded'") - len(clerks.uploads),
        "decisions miscounted in the trail": count(f"{trail} 'decided'") - told.total(),
    }
    return [f"{number} {what}" for what, number in wrong.items() if number] + clerks.complaints
