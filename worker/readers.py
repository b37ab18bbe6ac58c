"""A worker's reading processes. One is kept for single uploads, so that they never wait behind a batch."""

import os

from classifier.reading.sandbox import Reader
from worker.slots import Slots

CORES = int(os.environ.get("TRIAGEM_READERS") or min(len(os.sched_getaffinity(0)), 8))
# Beside the readers: a thread each for batches, chores, classifying and training, and one always free.
THREADS = CORES + 6

express = Slots([Reader()])
general = Slots([Reader(nice=10) for _ in range(CORES)])
