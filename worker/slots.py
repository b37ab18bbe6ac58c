"""Limits how many threads do one kind of work, without letting a wake-up slip by."""

from collections.abc import Callable, Iterable
from threading import Event, Lock
from typing import Generic, TypeVar

Tool = TypeVar("Tool")

stopping = Event()
"""Set when the worker is asked to stop, which it does once the pieces of work in hand are done."""


class Slots(Generic[Tool]):
    def __init__(self, tools: Iterable[Tool]) -> None:
        self.tools = list(tools)
        self._free = list(self.tools)
        self._lock = Lock()
        self._look_again = False

    @property
    def has_room(self) -> bool:
        return bool(self._free)

    def drain(self, work: Callable[[Tool], bool | None]) -> None:
        """Calls `work` until it finds nothing to do. If every slot is busy, leaves that to their holders."""
        with self._lock:
            if not self._free:
                self._look_again = True
                return
            tool = self._free.pop()
        try:
            while not stopping.is_set():
                if work(tool):
                    continue
                with self._lock:
                    if not self._look_again:
                        self._free.append(tool)
                        return
                    self._look_again = False
        except BaseException:
            self._free.append(tool)
            raise
