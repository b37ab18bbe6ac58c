"""OCR throughput of one worker process and of two: python -m benchmarks.scaling embedded|services

Each worker has one reader. A batch of scans is timed from its upload to its last suggestion.
"""

import sys
import time
from collections.abc import Iterator
from itertools import islice

import numpy as np

from benchmarks import setups
from benchmarks.intake import endless
from benchmarks.ocr import full_pages, office_scan
from tests.installation import Api, until

GOAL = 1.7


def pages_a_second(court: setups.Court, admin: Api, scans: Iterator[bytes], count: int) -> float:
    archive, start = setups.zipped(islice(scans, count)), time.perf_counter()
    batch = f"petitions_petition where batch_id = {setups.send_batch(admin, archive)}"
    until(lambda: court.count(f"{batch} and step = ''") == count, seconds=60 + 20 * count, every=0.25)
    seconds = time.perf_counter() - start
    assert court.count(f"{batch} and state = 'ready' and ocr_pages = 1") == count
    return count / seconds


def main() -> int:
    parser = setups.parser(__doc__)
    parser.add_argument("--pages", type=int, default=48)
    options, random = parser.parse_args(), np.random.default_rng(0)
    scans = endless([office_scan(text, 1, random) for text in full_pages(4)])
    rates = []
    with setups.court(options.setup) as court:
        site = court.site
        site.environment["TRIAGEM_READERS"] = "1"
        admin = site.person("ana", "--role", "admin")
        site.start("worker", "--queues", "classify")
        site.serve("--no-workers")
        for workers in (1, 2):
            court.running[f"read {workers}"] = site.start("worker", "--queues", "read")
            until(lambda: court.count("jobs_heartbeat where queue = 'read'") == workers)  # noqa: B023
            pages_a_second(court, admin, scans, 4 * workers - 2)  # Loads Tesseract and the engine.
            before = court.cpu_seconds()["read"]
            rates.append(pages_a_second(court, admin, scans, options.pages))
            each = (court.cpu_seconds()["read"] - before) / options.pages
            print(f"With {workers}: {rates[-1]:.2f} pages a second, {each:.2f} CPU seconds each", flush=True)
    print(f"Ratio: {rates[1] / rates[0]:.2f}")
    return setups.verdict([f"{GOAL}x with two workers"] if rates[1] < GOAL * rates[0] else [])


if __name__ == "__main__":
    sys.exit(main())
