"""kombu's SQLAlchemy transport, tuned for frequent polling of a SQLite file."""

from queue import Empty
from typing import Any

from django.conf import settings
from filelock import FileLock
from kombu.transport import sqlalchemy as stock
from sqlalchemy import URL, Engine, create_engine, event

PENDING = "select 1 from kombu_message m join kombu_queue q on q.id = m.queue_id where q.name = ? and visible"


class Channel(stock.Channel):
    def _engine_from_config(self) -> Engine:
        url = URL.create("sqlite", database=str(settings.HOME / "broker.sqlite3"))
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
        with engine.connect() as db:
            if db.exec_driver_sql(PENDING, (queue,)).first() is None:
                raise Empty
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        self.session.commit()
        return super()._get(queue)


class Transport(stock.Transport):
    Channel = Channel
    polling_interval = 0.05
