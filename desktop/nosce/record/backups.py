"""Copies of the record, kept beside it: taking them, thinning them out and restoring one.

None of this needs a record that opens.
"""

import contextlib
import logging
import re
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock

from nosce.errors import NosceError, reason
from nosce.progress import OnProgress, ignore
from nosce.record import folder, upgrade
from nosce.record.copying import copy_record, put_in_place
from nosce.record.database import Record
from nosce.record.faults import DamagedRecord, explained

REASONS = {
    "daily": "Automatic",
    "manual": "Made by you",
    "replaced": "From before a restore",
    "format": "From before an upgrade",
}
INTERVAL = timedelta(hours=20)
"""Under a day, so that someone who uses Nosce each morning gets one each morning."""

_OLDEST = timedelta(days=512)
_NAME = re.compile(rf"({'|'.join(REASONS)})-([\d.T]+Z?)")
_STAMP = "%Y%m%dT%H%M%S.%fZ"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backup:
    """``reason`` is a key of ``REASONS``."""

    path: Path
    reason: str
    time: datetime
    size: int

    @property
    def name(self) -> str:
        return self.path.stem


class Backups:
    def __init__(self, home: Path) -> None:
        self._home, self._folder = home, home / folder.BACKUPS
        self._record = home / folder.RECORD

    def all(self) -> list[Backup]:
        """Newest first."""
        found = []
        for path in self._folder.glob("*.sqlite"):
            with contextlib.suppress(OSError, ValueError):  # Thinned out this moment, or not ours.
                if named := _NAME.fullmatch(path.stem):
                    about = path.stat()
                    time = datetime.fromtimestamp(about.st_mtime, UTC)
                    if named[2].endswith("Z"):
                        time = datetime.strptime(named[2], _STAMP).replace(tzinfo=UTC)
                    found.append(Backup(path, named[1], time, about.st_size))
        return sorted(found, key=lambda backup: backup.time, reverse=True)

    def find(self, name: str | None) -> Backup:
        """By its name; with None, the newest that is not a record which a restore replaced."""
        found = [each for each in self.all() if name in (None, each.name, each.path.name)]
        if name is None:
            found.sort(key=lambda each: each.reason == "replaced")
        if not found:
            which = f"called {name}. To list them: nosce backups list" if name else None
            raise NosceError(f"There is no backup {which or f'in {self._folder}.'}")
        return found[0]

    def take(self, record: Record, on_progress: OnProgress = ignore) -> Backup:
        """One that is never thinned out."""
        with self._locked():
            if _erasing(record):
                raise NosceError("Erased text is still being cleared. Try again in a moment.")
            return self._copy("manual", on_progress)

    def take_if_due(self, record: Record, on_progress: OnProgress = ignore) -> Backup | None:
        """The automatic backup. Older ones go only once it has been checked."""
        if not self._due():
            return None
        with self._locked():
            if not self._due():
                return None
            if _erasing(record):
                _log.info("No backup is taken while erased text is being cleared")
                return None
            backup = self._copy("daily", on_progress)
            for old in surplus([each for each in self.all() if each.reason == "daily"], _now()):
                old.path.unlink()
            return backup

    def check(self, backup: Backup) -> None:
        """Raises unless it could be restored."""
        uri = f"{backup.path.absolute().as_uri()}?immutable=1"
        with (
            contextlib.suppress(DamagedRecord),
            explained(backup.path),
            contextlib.closing(sqlite3.connect(uri, uri=True)) as db,
        ):
            sound = db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
            if sound and upgrade.format_of(db, backup.path):
                return
        raise NosceError(f"The backup {backup.name} is damaged. Use another.")

    def restore(self, backup: Backup, on_progress: OnProgress = ignore) -> Path | None:
        """Put it in the record's place, and return where the record that it replaces is kept.

        Nothing may have the record open, in this process or another.
        """
        ready = self._home / "restored.new"
        with self._locked(), contextlib.closing(folder.hold(self._home, alone=True)):
            self.check(backup)
            copy_record(backup.path, ready, on_progress)
            try:
                kept = self._keep_record(on_progress)
                # These go by the ids of chats and messages, which will now be given out again.
                for derived in (folder.CACHE, folder.UNFINISHED):
                    shutil.rmtree(self._home / derived, ignore_errors=True)
                for log in self._files()[1:]:
                    log.unlink(missing_ok=True)
                (self._home / folder.RESTORED).touch()
                put_in_place(ready, self._record)
            finally:
                ready.unlink(missing_ok=True)
        _log.info("Restored the backup %s", backup.name)
        return kept

    def _due(self) -> bool:
        # A backup from the future, left by a wrong clock, must not put off all later ones.
        return all(abs(_now() - each.time) >= INTERVAL for each in self.all())

    def _copy(self, why: str, on_progress: OnProgress) -> Backup:
        for left in self._folder.glob("*.part"):
            left.unlink()
        path = self._folder / f"{why}-{_now().strftime(_STAMP)}.sqlite"
        copy_record(self._record, path, on_progress)
        _log.info("Took the backup %s", path.stem)
        return self.find(path.stem)

    def _keep_record(self, on_progress: OnProgress) -> Path | None:
        files = [file for file in self._files()[:2] if file.exists() and file.stat().st_size]
        if not files:
            return None
        # SQLite discards a log that it cannot use, so the files are copied before it sees them.
        raw = self._folder / f"damaged-{_now().strftime(_STAMP)}"
        raw.mkdir(mode=0o700)
        for file in files:
            shutil.copy2(file, raw)
        if files[0] != self._record:
            return raw
        try:
            kept = self._copy("replaced", on_progress).path
        except DamagedRecord:
            return raw
        except NosceError:
            shutil.rmtree(raw)
            raise
        shutil.rmtree(raw)
        return kept

    def _files(self) -> list[Path]:
        return [self._record.with_name(folder.RECORD + end) for end in ("", "-wal", "-shm")]

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with FileLock(self._home / "backups.lock"):
                yield
        except OSError as error:
            raise NosceError(f"Cannot use {self._folder}: {reason(error)}") from error


def surplus(backups: Sequence[Backup], now: datetime) -> list[Backup]:
    """Those to delete, of a list with the newest first.

    Ages are banded at 1, 2, 4, 8 ... days, and each band keeps its oldest, which will move up to
    the next. Keeping the newest would let none grow old. The three newest stay whatever their age.
    """
    bands = {
        max(0, (now - each.time).days).bit_length(): each
        for each in backups
        if now - each.time < _OLDEST
    }
    return [each for each in backups[3:] if each not in bands.values()]


def _erasing(record: Record) -> bool:
    return record.one("SELECT 1 FROM scrubs_owed") is not None


def _now() -> datetime:
    return datetime.now(UTC)
