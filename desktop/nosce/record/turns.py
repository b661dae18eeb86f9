"""How the processes that share a home take turns at the model."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from nosce.errors import Cancelled, NosceError

_POLL_SECONDS = 0.2


class Turns:
    """File locks, which the system releases even when their holder is killed."""

    def __init__(self, home: Path) -> None:
        self._home = home

    @contextlib.contextmanager
    def loop_lease(self) -> Iterator[None]:
        """The right to run the loop, which one process has at a time."""
        with self._holding("loop.lock", wait=0) as held:
            if not held:
                raise NosceError(
                    "The loop is already running on this data folder, in the window or in "
                    "another command. Pause it there first."
                )
            yield

    def chatting(self) -> contextlib.AbstractContextManager[bool]:
        """Holds up the loop, in whichever process it runs, at its next batch. Chats never queue."""
        return self._holding("chat.lock", wait=0.05)

    def yield_to_chat(self, cancel: threading.Event) -> None:
        while True:
            with self._holding("chat.lock", wait=0) as free:
                if free:
                    return
            if cancel.wait(_POLL_SECONDS):
                raise Cancelled

    @contextlib.contextmanager
    def _holding(self, name: str, wait: float) -> Iterator[bool]:
        lock = FileLock(self._home / name, thread_local=False)
        with contextlib.suppress(Timeout):
            lock.acquire(wait, poll_interval=0.01)
        try:
            yield lock.is_locked
        finally:
            lock.release()
