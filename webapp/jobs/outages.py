"""Tells a fault of the machinery, which passes and is nobody's doing, from a fault of the work in hand."""

import errno
import sqlite3

from django.db import Error, InterfaceError, OperationalError

_SYSTEM = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO, errno.ESTALE, errno.EMFILE, errno.ENFILE}
_SQLITE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}
_POSTGRESQL = ("08", "25006", "40", "53", "57", "58")
"""Lost connection, read-only standby, deadlock, no disk or memory, shutdown, I/O."""


def is_outage(error: BaseException | None) -> bool:
    """Whether the database or the disk failed, as this error or one that caused it says."""
    if error is None:
        return False
    if isinstance(error, InterfaceError):
        return True
    if isinstance(error, OSError) and error.errno in _SYSTEM:
        return True
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITE
    if state := getattr(error.__cause__, "sqlstate", None):
        return bool(state.startswith(_POSTGRESQL))
    if isinstance(error, OperationalError) and not isinstance(error.__cause__, sqlite3.Error):
        return True  # PostgreSQL gave no code, so it was not reached.
    return is_outage(error.__cause__)


def database_is_away(error: BaseException) -> bool:
    """A long job is taken up again after this. One that meets a full disk fails, or it would fill it anew."""
    return isinstance(error, Error) and is_outage(error)
