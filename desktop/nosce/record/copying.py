"""Copies a record to a file that appears whole and sound, or not at all."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from nosce.errors import NosceError, reason
from nosce.progress import OnProgress, Progress, ignore
from nosce.record.faults import DamagedRecord, explained

_PAGES_PER_STEP = 4_096
_SPARE_BYTES = 20_000_000


def copy_record(
    source: Path,
    target: Path,
    on_progress: OnProgress = ignore,
    change: Callable[[sqlite3.Connection], None] = ignore,
) -> None:
    """As it is at one moment. No writer is kept waiting. The caller holds a lock on the target.

    ``change`` alters the copy before it is checked. The target may be the source itself.
    """
    draft = target.with_name(f"{target.stem}.part")
    try:
        check_reachable(target.parent)
        target.parent.mkdir(mode=0o700, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with (
            explained(source),
            closing(sqlite3.connect(source, timeout=60, isolation_level=None)) as db,
            closing(sqlite3.connect(draft, isolation_level=None)) as copy,
        ):
            db.execute("BEGIN")  # Or each write by another process would start the copy again.
            sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            _check_room(target.parent, db.execute(sql).fetchone()[0])
            copy.execute("PRAGMA journal_mode=OFF")
            db.backup(
                copy,
                pages=_PAGES_PER_STEP,
                progress=lambda _, left, total: on_progress(
                    Progress("Copying the record", total - left, total)
                ),
            )
            copy.execute("PRAGMA journal_mode=MEMORY")  # So that it is one file.
            change(copy)
            on_progress(Progress("Checking the copy"))
            if copy.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise DamagedRecord(source, "it is damaged")
        put_in_place(draft, target)
    except OSError as error:
        raise NosceError(f"Cannot write {target}: {reason(error)}") from error
    finally:
        if draft.exists():
            draft.unlink()


def put_in_place(draft: Path, target: Path) -> None:
    """Rename, so that even after a power cut the target is the old file or the whole new one."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(target)
    if os.name == "posix":
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def check_reachable(folder: Path) -> None:
    if folder.is_symlink() and not folder.exists():
        raise NosceError(
            f"{folder} is a link to {folder.readlink()}, which is missing. Connect its disk, or "
            "remove the link."
        )


def _check_room(folder: Path, size: int) -> None:
    if (free := shutil.disk_usage(folder).free) < size + _SPARE_BYTES:
        raise NosceError(
            f"The disk is too full for a copy of the record: that needs "
            f"{(size + _SPARE_BYTES) / 1e6:,.0f} MB, and {free / 1e6:,.0f} MB is free. "
            "Free some space, and try again."
        )
