"""One window for each home. A second launch leaves a note, and the first comes to the front."""

import contextlib
import time
from pathlib import Path

from filelock import FileLock, Timeout

_POLL_SECONDS = 0.05
_PATIENCE_SECONDS = 15


class Instance:
    def __init__(self, home: Path) -> None:
        self._home, self._note = home, home / "window.wanted"
        self._lock = FileLock(home / "window.lock")

    def claim(self) -> bool:
        """False if another window has this home. One that is closing is waited for."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        try:
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._acquire():
                return True
            self._note.touch()
            while self._note.exists() and time.monotonic() < deadline:
                if self._acquire():
                    return True
        except OSError:  # Opening the home will say what is wrong with it.
            return True
        return False

    def wanted(self) -> bool:
        """Whether there has been another launch since this was last asked."""
        with contextlib.suppress(OSError):
            self._note.unlink()
            return True
        return False

    def release(self) -> None:
        self._lock.release()

    def _acquire(self) -> bool:
        with contextlib.suppress(Timeout):
            self._lock.acquire(_POLL_SECONDS)
            self.wanted()
        return self._lock.is_locked
