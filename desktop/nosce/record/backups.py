"""Copies of the record, kept beside it: taking them, thinning them out and restoring one.

None of this needs a record that opens.
"""

import contextlib
import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from nosce.errors import NosceError, reason
from nosce.progress import OnProgress, ignore
from nosce.record import folder, upgrade
from nosce.record.copying import check_reachable, copy_record, put_in_place
from nosce.record.database import Record
from nosce.record.faults import DamagedRecord, explained
from nosce.record.scrub import scrub
from nosce.record.thinning import surplus

REASONS = {
    "daily": "Automatic",
    "manual": "Made by you",
    "replaced": "From before a restore",
    "format": "From before an upgrade",
}
INTERVAL = timedelta(hours=20)
"""Under a day, so that someone who uses Nosce each morning gets one each morning."""

_RESTORING = "restored.new"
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

    @property
    def description(self) -> str:
        return REASONS[self.reason] + ", dated in the future" * self.from_the_future

    @property
    def from_the_future(self) -> bool:
        """Whether the clock was ahead when it was taken, or is behind now."""
        return self.time - _now() > INTERVAL


class Backups:
    def __init__(self, home: Path) -> None:
        self._home, self._folder = home, home / folder.BACKUPS
        self._record = home / folder.RECORD

    def all(self) -> list[Backup]:
        """Newest first, but for those from the future, whose true age is not known."""
        found = []
        for path in folder.listed(self._home, folder.BACKUPS, ".sqlite"):
            with contextlib.suppress(OSError, ValueError):  # Thinned out this moment.
                (why, _, stamp), about = path.stem.partition("-"), path.stat()
                time = datetime.fromtimestamp(about.st_mtime, UTC)
                if why != "format":
                    time = datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC)
                found.append(Backup(path, why, time, about.st_size))
        return sorted(found, key=lambda each: (not each.from_the_future, each.time), reverse=True)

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
        with self._between_erasures(record, wait=True):
            return self._copy("manual", on_progress)

    def take_if_due(self, record: Record, on_progress: OnProgress = ignore) -> Backup | None:
        """The automatic backup. An older one goes only once it has been checked."""
        if not self._due():
            return None
        with contextlib.suppress(Timeout), self._between_erasures(record, wait=False):
            if self._due():
                backup = self._copy("daily", on_progress)
                for old in surplus([each for each in self.all() if each.reason == "daily"], _now()):
                    old.path.unlink()
                return backup
        return None

    def check(self, backup: Backup) -> None:
        """Raises unless it could be restored."""
        with contextlib.suppress(DamagedRecord), self.reading(backup) as db:
            if db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok":
                return
        raise NosceError(f"The backup {backup.name} is damaged. Use another.")

    @contextlib.contextmanager
    def reading(self, backup: Backup) -> Iterator[sqlite3.Connection]:
        """In the format that it was taken in."""
        uri = f"{backup.path.absolute().as_uri()}?immutable=1"
        with explained(backup.path), contextlib.closing(sqlite3.connect(uri, uri=True)) as db:
            if not upgrade.format_of(db, backup.path):
                raise DamagedRecord(backup.path, "it is empty")
            db.row_factory = sqlite3.Row
            yield db

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """For ``rewrite``. What a crash left half made goes, since it holds text too."""
        with self._locked():
            self._remove_parts()
            (self._home / _RESTORING).unlink(missing_ok=True)
            (self._home / _RESTORING).with_suffix(".part").unlink(missing_ok=True)
            yield

    def rewrite(self, backup: Backup, change: Callable[[sqlite3.Connection], None]) -> None:
        """Replace it with a changed copy. After a crash it is the old one or the new, and whole."""
        path = backup.path.resolve()
        copy_record(path, path, change=change)
        os.utime(path, (backup.time.timestamp(),) * 2)

    def damaged_records(self) -> list[Path]:
        """The folders in which restoring has kept the files of a record that would not open."""
        return [path for path in folder.own_files(self._home, folder.BACKUPS) if path.is_dir()]

    def restore(self, backup: Backup, on_progress: OnProgress = ignore) -> Path | None:
        """Put it in the record's place, and return where the record that it replaces is kept.

        Nothing may have the record open, in this process or another.
        """
        ready = self._home / _RESTORING
        with self._locked(), contextlib.closing(folder.hold(self._home, alone=True)):
            self.check(backup)
            copy_record(backup.path, ready, on_progress, self._keep_tombstones)
            try:
                kept = self._keep_record(on_progress)
                # These go by the ids of chats and messages, which will now be given out again.
                for derived in (folder.CACHE, folder.UNFINISHED):
                    with contextlib.suppress(OSError):
                        folder.clear(self._home, derived)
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
        self._remove_parts()
        path = self._folder / f"{why}-{_now().strftime(_STAMP)}.sqlite"
        copy_record(self._record, path, on_progress)
        _log.info("Took the backup %s", path.stem)
        return self.find(path.stem)

    def _remove_parts(self) -> None:
        check_reachable(self._folder)
        for left in folder.own_files(self._home, folder.BACKUPS):
            if left.suffix == ".part":
                left.unlink()

    def _keep_tombstones(self, restored: sqlite3.Connection) -> None:
        """So that an import still cannot bring back what was erased after the backup was taken."""
        # Only an immutable read is sure to leave a damaged record's files as they are.
        uri = f"{self._record.absolute().as_uri()}?immutable=1"
        with (
            contextlib.suppress(sqlite3.Error),
            contextlib.closing(sqlite3.connect(uri, uri=True)) as db,
        ):
            stones = db.execute("SELECT origin FROM tombstones").fetchall()
            restored.execute("BEGIN")
            restored.executemany("INSERT OR IGNORE INTO tombstones VALUES (?)", stones)
            restored.commit()

    def _keep_record(self, on_progress: OnProgress) -> Path | None:
        files = [file for file in self._files()[:2] if file.exists() and file.stat().st_size]
        if not files:
            return None
        # SQLite discards a log that it cannot use, so the files are copied before it sees them.
        raw = self._folder / f"damaged-{_now().strftime(_STAMP)}"
        raw.mkdir(mode=0o700, parents=True)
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
    def _between_erasures(self, record: Record, *, wait: bool) -> Iterator[None]:
        """A copy has the record's pages as they are, traces and all."""
        with folder.erasing_lock(self._home, wait=wait):
            scrub(record)
            with self._locked():
                yield

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with FileLock(self._home / "backups.lock"):
                yield
        except OSError as error:
            raise NosceError(f"Cannot use {self._folder}: {reason(error)}") from error


def _now() -> datetime:
    return datetime.now(UTC)
