"""What the benchmarks of a running installation share."""

import gzip
import json
import statistics
import time
from collections.abc import Callable
from typing import Any

from tests.reference import SHARED

TABLE = SHARED / "tpu" / "assuntos.csv"


def corpus(name: str) -> list[dict[str, Any]]:
    with gzip.open(SHARED / "corpus" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_ms(action: Callable[[], object], runs: int = 31) -> float:
    return 1000 * statistics.median(seconds(action) for _ in range(runs))
