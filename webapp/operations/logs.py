"""The two forms of the log, and what else would write to it unasked."""

import json
import logging
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from webapp.operations.redaction import Plain, message_of, summary_of, traceback_of

logger = logging.getLogger(__name__)

request_id: ContextVar[str] = ContextVar("request_id", default="")
_process = "command"


def configuration(*, as_json: bool) -> dict[str, Any]:
    """Text is for a terminal, and tells only of trouble. JSON also has each request and piece of work."""
    own = {"level": "INFO" if as_json else "WARNING"}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"safe": {"()": Json if as_json else Text}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "safe"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        # A failed request is logged by `views.server_error`, which knows an outage from a bug.
        "loggers": {"django": {"level": "ERROR"}, "django.request": {"level": "CRITICAL"}}
        | dict.fromkeys(("webapp", "worker", "classifier"), own),
    }


class Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {message_of(record)}"
        return f"{line}\n{traceback_of(error)}" if (error := _error_in(record)) else line


class Json(logging.Formatter):
    """`extra={"fields": …}` goes in as it is."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": _process,
            "pid": record.process,
            "logger": record.name,
            "message": message_of(record),
            **getattr(record, "fields", {}),
        }
        if request_id.get():
            entry["request"] = request_id.get()
        if error := _error_in(record):
            entry |= {"error": summary_of(error), "traceback": traceback_of(error)}
        return json.dumps(entry)


@contextmanager
def logging_as(process: str) -> Iterator[None]:
    """Names this process in the log, and sends there what Python would print with its message in full."""
    global _process
    _process = process
    threading.excepthook = lambda failure: logger.error("A thread failed", exc_info=failure.exc_value)
    logging.captureWarnings(True)  # Now, or Celery would do it later, over the next line.
    warnings.showwarning = _log_warning
    try:
        yield
    except Exception:
        logger.exception("The process failed")
        sys.exit(1)


def _log_warning(
    message: object, category: type[Warning], filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    logger.warning("%s at %s:%s", Plain(category.__name__), Plain(filename), lineno)


def _error_in(record: logging.LogRecord) -> BaseException | None:
    return record.exc_info[1] if record.exc_info else None
