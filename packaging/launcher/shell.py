"""Messages, child processes, and the launcher's cache folder."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

Command = Sequence[str | Path]


class SetupError(Exception):
    """A failure whose message names the cause and the remedy."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(command: Command, failure: str, environment: dict[str, str] | None = None) -> None:
    """Run a command with all its output on standard error."""
    settings = {**os.environ, **(environment or {})}
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=2, env=settings):
        raise SetupError(failure)


def output_of(command: Command) -> str | None:
    """What a command prints, or None if it is missing or fails."""
    try:
        return subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, errors="replace"
        )
    except (OSError, subprocess.CalledProcessError):
        return None


def cache_dir() -> Path:
    """The folder that platformdirs, which is not installed yet, would name."""
    if sys.platform == "win32":
        local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
        return local / "nosce" / "Cache"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "nosce"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nosce"


@contextmanager
def setup_lock() -> Iterator[None]:
    """One set-up at a time for each user, since checkouts share the built wheels."""
    cache_dir().mkdir(parents=True, exist_ok=True)
    with (cache_dir() / "setup.lock").open("ab") as file:
        if not _try_lock(file):
            say("Waiting for another set-up of Nosce to finish.")
            while not _try_lock(file):
                time.sleep(0.5)
        yield


def _try_lock(file: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
