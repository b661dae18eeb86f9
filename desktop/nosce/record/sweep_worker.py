"""Blanks the unused middle of the record's pages, and empties its log. Worker process only.

``secure_delete`` blanks a row where it is deleted, but not the copies that moving it between pages
has left behind. ``VACUUM`` would, but keeps every writer out while it rewrites the whole record.
This reads the file once, and writes only zeros, to bytes that SQLite's file format calls
unallocated. It has a process to itself because closing the file drops a process's locks on it.
"""

import os
import sqlite3
import struct
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO

from nosce.workers import Link

# By a page's first byte. Below 2**25 pages, no other kind of page starts with one of these.
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
_MOST_PAGES = 2**25
# The page here holds no data, and on Windows cannot be read.
_LOCKING_OFFSET = 2**30
_CHUNK = 2**20
_GLANCE_SECONDS = 0.1
_PAUSE_SECONDS = 0.2


def serve(link: Link) -> None:
    """Answers whether it could be done, which a reader that outlasts its patience prevents."""
    path, patience = link.receive()
    link.send(_sweep(Path(path), patience))


def _sweep(path: Path, patience: float) -> bool:
    with (
        path.open("r+b", buffering=0) as file,
        closing(sqlite3.connect(path, patience, isolation_level=None)) as writer,
        closing(sqlite3.connect(path, _GLANCE_SECONDS, isolation_level=None)) as log,
    ):
        [page] = writer.execute("PRAGMA page_size").fetchone()
        while file.read(min(_CHUNK, _LOCKING_OFFSET - file.tell())):
            pass  # Into the system's cache, before anyone has to wait.
        if not any(_hold_still(writer, log) for _ in _tries(patience)):
            return False
        if os.fstat(file.fileno()).st_size // page < _MOST_PAGES:
            _blank_gaps(file, page)
        # Other connections have the old pages in their caches, which a commit makes them drop.
        [version] = writer.execute("PRAGMA user_version").fetchone()
        writer.execute(f"PRAGMA user_version={version:d}")
        writer.commit()
        os.fsync(file.fileno())
        return any(_checkpoint(log, "TRUNCATE") for _ in _tries(patience))


def _hold_still(writer: sqlite3.Connection, log: sqlite3.Connection) -> bool:
    """With the write lock held and all of the log in the file, nothing else writes to the file."""
    _checkpoint(log, "PASSIVE")
    writer.execute("BEGIN IMMEDIATE")
    if not (still := _checkpoint(log, "PASSIVE")):
        writer.rollback()
    return still


def _checkpoint(db: sqlite3.Connection, mode: str) -> bool:
    busy, logged, copied = db.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
    return not busy and logged == copied


def _tries(seconds: float) -> Iterator[None]:
    """SQLite's own wait for a reader would keep the writers waiting too."""
    deadline = time.monotonic() + seconds
    yield
    while time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)
        yield


def _blank_gaps(file: IO[bytes], page: int) -> None:
    offset, zeros = page, bytes(page)  # The first page has only the schema.
    while True:
        offset += page * (offset == _LOCKING_OFFSET)
        file.seek(offset)
        if not (chunk := file.read(_CHUNK - offset % _CHUNK)):
            return
        for at in range(0, len(chunk) - page + 1, page):
            if not (header := _HEADER_BYTES.get(chunk[at])):
                continue
            cells, end = struct.unpack_from(">HH", chunk, at + 3)
            start = header + 2 * cells
            if not start < end <= page or zeros.startswith(chunk[at + start : at + end]):
                continue
            # A damaged page may be wrong about where its rows begin.
            if min(struct.unpack_from(f">{cells}H", chunk, at + header), default=end) >= end:
                file.seek(offset + at + start)
                file.write(zeros[: end - start])
        offset += len(chunk)
