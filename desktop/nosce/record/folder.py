"""The data folder: what is in it, who may read it, and who has it open."""

import contextlib
import os
import re
import shutil
import sqlite3
import stat
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from nosce.errors import NosceError, reason
from nosce.record.faults import explained

RECORD = "record.sqlite"
BACKUPS = "backups"
CACHE = "cache"
"""What the model has read of recent chats, from which their text can be had."""
INDEX = "index"
ERASING = "erasing"
"""The erasures that have yet to be finished."""
UNFINISHED = "unfinished"
"""The replies that are being written."""
RESTORED = "restored"
"""Tells the window that the chats' ids, under which it keeps unsent text, no longer hold."""
WINDOW = "window.ini"

_STAMP = r"\d{8}T\d{6}\.\d{6}Z"
_OWN = {
    BACKUPS: rf"((daily|manual|replaced)-{_STAMP}|format-\d+(\.\d+)?)\.(sqlite|part)"
    rf"|damaged-{_STAMP}",
    CACHE: r"[0-9a-f]{16}\.(cache|\d+\.part)",
    ERASING: r"[0-9a-f]{32}\.(json|part)",
    INDEX: r"[0-9a-f]{32}\.lance",
    UNFINISHED: r"[0-9a-f]{32}\.(jsonl|lock)",
}
_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_OPENING_SECONDS = 60
_LEAVING_SECONDS = 1


def own_files(home: Path, name: str) -> list[Path]:
    """What Nosce has made in one of its folders, which may be a link, and hold the user's files."""
    folder = home / name
    if not (folder.exists() or folder.is_symlink()):
        return []
    return sorted(path for path in folder.iterdir() if re.fullmatch(_OWN[name], path.name))


def listed(home: Path, name: str, suffix: str) -> list[Path]:
    """Those ``own_files`` with a suffix, for a caller that can do without an unreadable folder."""
    with contextlib.suppress(OSError):
        return [path for path in own_files(home, name) if path.suffix == suffix]
    return []


def clear(home: Path, name: str) -> None:
    """Delete ``own_files``."""
    for path in own_files(home, name):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


@contextlib.contextmanager
def erasing_lock(home: Path, *, wait: bool = True) -> Iterator[None]:
    """Held from the start of an erasure to its end. Take it before any other lock."""
    try:
        with FileLock(home / "erasing.lock", timeout=-1 if wait else 0):
            yield
    except Timeout:
        raise
    except OSError as error:
        raise NosceError(f"Cannot change {error.filename or home}: {reason(error)}") from error


def make_private(home: Path) -> None:
    """Create the folder and an empty record if need be, and close both to other users."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Closing any descriptor of an open record would drop this process's locks on it.
    with contextlib.suppress(FileExistsError):
        os.close(os.open(home / RECORD, os.O_CREAT | os.O_EXCL, 0o600))
    # A folder such as /tmp is not Nosce's to close.
    shared = home.stat().st_mode & stat.S_ISVTX or home == Path("~").expanduser()
    for path in [home / RECORD] if shared else [home, home / RECORD]:
        if open_to_others(path):
            with contextlib.suppress(OSError):  # Some file systems have no permissions.
                path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_OTHERS)


def open_to_others(path: Path) -> bool:
    return os.name == "posix" and bool(path.stat().st_mode & _OTHERS)


def hold(home: Path, *, alone: bool = False) -> sqlite3.Connection:
    """A lock on the record's file until the result is closed. Replacing the file takes it alone.

    It is an empty database, since SQLite has a shared lock that works on every system.
    """
    seconds = _LEAVING_SECONDS if alone else _OPENING_SECONDS
    with explained(home / RECORD):
        lock = sqlite3.connect(
            home / "users.lock", seconds, isolation_level=None, check_same_thread=False
        )
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE" if alone else "BEGIN")
            lock.execute("SELECT * FROM sqlite_master").fetchall()
        except sqlite3.Error as error:
            lock.close()
            if alone and error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise NosceError(
                    "Another Nosce window or command is using this data folder. Close it, and try "
                    "again."
                ) from error
            raise
    return lock
