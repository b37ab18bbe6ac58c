"""Read files in a separate process, so that a bad one cannot take its caller down."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from classifier.reading import limits
from classifier.reading.document import Cover, Document, Format, Kind
from classifier.reading.reasons import Reason, Unreadable

_ONE_THREAD = {"OMP_THREAD_LIMIT": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_PACKAGE_PARENT = str(Path(__file__).resolve().parents[2])


class Reader:
    """A reading process, started on first use and replaced when it dies. Use one per thread."""

    def __init__(
        self,
        *,
        nice: int = 0,
        seconds: float = limits.MAX_SECONDS,
        memory_bytes: int = limits.MAX_MEMORY_BYTES,
    ) -> None:
        self._arguments = [str(nice), str(memory_bytes)]
        self._seconds = seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._received = bytearray()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Start the process now, without waiting for it, so that the first file does not."""
        self._running()

    def read(self, path: Path) -> Document:
        """Return the petition in a file, whatever its name. Raise Unreadable if there is none."""
        try:
            answer = self._ask(path)
        except BaseException:
            self.close()  # Otherwise a late answer would be taken for the next file's.
            raise
        if "reason" not in answer:
            return _document(answer)
        if answer["reason"] == Reason.OUT_OF_MEMORY:
            self.close()
        raise Unreadable(Reason(answer["reason"]), answer["detail"])

    def close(self) -> None:
        """Stop the process and whatever it started. The reader can be used again."""
        process, self._process = self._process, None
        self._received.clear()
        if process is None:
            return
        with suppress(BrokenPipeError), process:
            if process.returncode is None:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self.close()
            search_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), _PACKAGE_PARENT]))
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "classifier.reading.child", *self._arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                env=os.environ | _ONE_THREAD | {"PYTHONPATH": search_path},
                process_group=0,
            )
        return self._process

    def _ask(self, path: Path) -> dict[str, Any]:
        process = self._running()
        assert process.stdin is not None
        with suppress(BrokenPipeError):  # Its death is reported below.
            process.stdin.write(json.dumps(str(path.absolute())).encode() + b"\n")
        deadline = time.monotonic() + self._seconds
        while "more_seconds" in (message := self._receive(process, deadline)):
            deadline += message["more_seconds"]
        return message

    def _receive(self, process: "subprocess.Popen[bytes]", deadline: float) -> dict[str, Any]:
        assert process.stdout is not None
        pipe = select.poll()
        pipe.register(process.stdout, select.POLLIN)
        searched = 0
        while (end := self._received.find(b"\n", searched)) < 0:
            searched = len(self._received)
            if not pipe.poll(max(deadline - time.monotonic(), 0) * 1000):
                raise Unreadable(Reason.TIMED_OUT)
            if not (chunk := process.stdout.read(2**16)):
                raise _death(process.wait())
            self._received += chunk
        message: dict[str, Any] = json.loads(self._received[:end])
        del self._received[: end + 1]
        return message


def _death(status: int) -> Unreadable:
    # Native code aborts or traps when an allocation fails.
    starved = -status in (signal.SIGABRT, signal.SIGTRAP, signal.SIGILL)
    return Unreadable(Reason.OUT_OF_MEMORY if starved else Reason.CRASHED, f"exit status {status}")


def _document(fields: dict[str, Any]) -> Document:
    cover = fields["cover"] | {"subjects": tuple(fields["cover"]["subjects"])}
    kind = fields["looks_like"] and Kind(fields["looks_like"])
    fields |= {"format": Format(fields["format"]), "cover": Cover(**cover), "looks_like": kind}
    return Document(**fields)
