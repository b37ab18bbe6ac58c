"""What a log line may say. Nothing is recognised as secret: only what cannot be a user's text is kept.

That is the program's own wording, numbers, enumerations, and whatever a caller marks as `Plain`.
"""

import logging
import os
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from pathlib import Path
from types import FrameType

from django.conf import settings

WITHHELD = "…"
_ABOUT_CONNECTING = {("psycopg", "OperationalError"), ("redis", "ConnectionError")}


class Plain(str):
    """Text that is known to hold nothing that a user wrote."""


def message_of(record: logging.LogRecord) -> str:
    """Call it in the thread that logs, whose stack tells whether the wording is the program's own."""
    if (record.name, record.module) == ("gunicorn.error", "arbiter"):  # It never sees a request.
        return record.getMessage()
    if not _written_in(record.msg, _stack()):
        return f"{WITHHELD} (from {record.filename}:{record.lineno})"
    wording, given = str(record.msg), record.args or ()
    with suppress(TypeError, ValueError, KeyError):
        if isinstance(given, Mapping):
            return wording % {name: _shown(value) for name, value in given.items()}
        return wording % tuple(map(_shown, given)) if given else wording
    return wording


def summary_of(error: BaseException) -> str:
    """Its kind and its causes' kinds, with their codes."""
    return ", from ".join(map(_kind, _chain(error, implied=False)))


def traceback_of(error: BaseException) -> str:
    return "\nwhich led to\n".join(
        f"Traceback (most recent call last):\n{''.join(traceback.format_tb(one.__traceback__))}{_kind(one)}"
        for one in reversed(list(_chain(error, implied=True)))
    )


def _shown(value: object) -> object:
    if value is None or isinstance(value, int | float | Enum | Plain) or _written_in(value, _stack()):
        return value
    if isinstance(value, BaseException):
        return summary_of(value)
    if isinstance(value, list | tuple | set):
        return [_shown(item) for item in value]
    if isinstance(value, Path) and value.is_relative_to(settings.HOME / "models"):
        return value
    return WITHHELD


def _stack() -> Iterator[FrameType]:
    return (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))


def _chain(error: BaseException | None, *, implied: bool) -> Iterator[BaseException]:
    """With `implied`, also the errors that were only being handled at the time."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (error.__context__ if implied and not error.__suppress_context__ else None)


def _kind(error: BaseException) -> str:
    detail = _detail(error)
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__


def _detail(error: BaseException) -> object:
    if code := getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None):
        return code
    if isinstance(error, OSError) and isinstance(error.errno, int) and error.errno > 0:
        return os.strerror(error.errno)
    if isinstance(error, ImportError):
        return error.msg
    if isinstance(reason := getattr(error, "reason", None), Enum):
        return reason.value
    if (type(error).__module__.partition(".")[0], type(error).__name__) in _ABOUT_CONNECTING:
        return str(error).partition("\n")[0]  # With no SQLSTATE, no statement was answered.
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    return error.args[0] if error.args and _written_in(error.args[0], frames) else ""


def _written_in(text: object, frames: Iterable[FrameType]) -> bool:
    """Whether this very string is a literal of the code that is running."""
    return isinstance(text, str) and any(one is text for frame in frames for one in _literals(frame))


def _literals(frame: FrameType) -> tuple[object, ...]:
    # Celery keeps its wording in its modules' constants.
    named = frame.f_globals if frame.f_globals.get("__name__", "").startswith("celery.") else {}
    return (*frame.f_code.co_consts, *named.values())
