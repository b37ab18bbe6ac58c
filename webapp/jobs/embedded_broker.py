"""kombu's SQLAlchemy transport, tuned for frequent polling of a SQLite file."""

import sqlite3
from contextlib import closing
from pathlib import Path
from queue import Empty
from typing import Any

from django.conf import settings
from filelock import FileLock
from kombu.transport import sqlalchemy as stock
from kombu.utils.json import loads
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import OperationalError

PENDING = """
    select m.id, payload from kombu_message m join kombu_queue q on q.id = m.queue_id
    where q.name = ? and visible order by m.id limit 1
"""


class Channel(stock.Channel):
    def _engine_from_config(self) -> Engine:
        path = settings.HOME / "broker.sqlite3"
        discard_if_damaged(path)
        url = URL.create("sqlite", database=str(path))
        engine = create_engine(url, connect_args={"timeout": 30}, max_overflow=-1)
        event.listen(
            engine,
            "connect",
            lambda db, _: db.executescript("pragma journal_mode=wal; pragma synchronous=normal"),
        )
        return engine

    def _open(self) -> Any:
        """Processes that start together would otherwise race to create the tables."""
        if self._engines:
            return super()._open()
        with FileLock(settings.HOME / "broker.lock"):
            return super()._open()

    def _new_queue(self, queue: str, **options: Any) -> None:
        self._open()
        with FileLock(settings.HOME / "broker.lock"):
            super()._new_queue(queue, **options)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Looks before taking the write lock, and keeps no delivered rows."""
        engine, _ = self._open()
        try:
            with engine.begin() as db:
                for key, payload in db.exec_driver_sql(PENDING, (queue,)).all():
                    if db.exec_driver_sql("delete from kombu_message where id = ?", (key,)).rowcount:
                        return loads(payload)
        except OperationalError as error:  # The disk is full, and the message keeps until it is not.
            raise Empty from error
        raise Empty


def discard_if_damaged(path: Path) -> None:
    """Nothing in the file is needed: the work is in the database."""
    try:
        with closing(sqlite3.connect(path, timeout=30)) as db:
            if db.execute("pragma quick_check(1)").fetchone() == ("ok",):
                return
    except sqlite3.OperationalError:
        return  # Busy or out of space, which says nothing of the file.
    except sqlite3.DatabaseError:
        pass
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


class Transport(stock.Transport):
    Channel = Channel
    polling_interval = 0.05
