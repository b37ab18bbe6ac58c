"""The process behind `sandbox.Reader`: a path per line in, a JSON answer per line out."""

import json
import os
import resource
import select
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from classifier.reading import limits
from classifier.reading.reasons import Reason, Unreadable


def serve(nice: int, memory_bytes: int) -> None:
    # Native libraries print to standard output, so answers go through a private copy of it.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    threading.Thread(target=_die_with_parent, daemon=True).start()
    os.nice(nice)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the petition.

    from classifier.reading.files import read_file

    # Only now, so that a broken installation shows its error. What parsers print may quote the petition.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for output in (1, 2):
        os.dup2(nowhere, output)
    with suppress(ValueError):  # The system already imposes a lower cap, or has none to offer.
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))

    def send(message: dict[str, Any]) -> None:
        answers.write(json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n")
        answers.flush()

    def extend_deadline() -> None:
        send({"more_seconds": limits.MAX_SECONDS_PER_SCANNED_PAGE})

    for request in sys.stdin.buffer:
        try:
            send(asdict(read_file(Path(json.loads(request)), before_ocr=extend_deadline)))
        except Unreadable as problem:
            send({"reason": problem.reason, "detail": problem.detail})
        except MemoryError:
            send({"reason": Reason.OUT_OF_MEMORY, "detail": ""})
        except ImportError as error:
            send({"reason": Reason.CRASHED, "detail": str(error)})
        except Exception as error:  # Parsers raise all sorts on bad input; their messages may quote it.
            send({"reason": Reason.DAMAGED, "detail": type(error).__name__})


def _die_with_parent() -> None:
    """Wait for the request pipe to close, as it does even when the parent is killed.

    The kernel's parent-death signal would not do: it fires when the starting *thread* ends.
    """
    pipe = select.poll()
    pipe.register(sys.stdin, select.POLLHUP)
    pipe.poll()
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    serve(nice=int(sys.argv[1]), memory_bytes=int(sys.argv[2]))
