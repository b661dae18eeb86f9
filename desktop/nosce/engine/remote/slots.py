"""Shares out a server's slots, which know nothing of priorities."""

import contextlib
import itertools
import threading
from collections.abc import Iterator

from nosce.engine.types import Priority


class Slots:
    """The most urgent work goes first, and of several slots one is kept free for chat."""

    def __init__(self, count: int) -> None:
        self._count, self._taken = max(1, count), 0
        self._waiting: list[tuple[Priority, int]] = []
        self._arrivals = itertools.count()
        self._changed = threading.Condition()

    @contextlib.contextmanager
    def taken(self, priority: Priority) -> Iterator[None]:
        most = self._count if priority == Priority.CHAT else max(1, self._count - 1)
        with self._changed:
            self._waiting.append(place := (priority, next(self._arrivals)))
            self._changed.wait_for(lambda: self._taken < most and place == min(self._waiting))
            self._waiting.remove(place)
            self._taken += 1
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._taken -= 1
                self._changed.notify_all()
