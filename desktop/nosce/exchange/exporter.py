"""Writes the record, or some of its chats, to a file."""

import json
import os
import re
import sqlite3
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from nosce.errors import NosceError
from nosce.exchange import archive
from nosce.exchange.report import Report
from nosce.exchange.targets import MEMBER, check_target
from nosce.exchange.transcripts import as_markdown, as_messages
from nosce.memory import Memories
from nosce.memory.deletion import Deletion, plan
from nosce.memory.titles import shown_title
from nosce.memory.types import memory_from
from nosce.progress import OnProgress, Progress, ignore
from nosce.record import Record, now, row_id
from nosce.record.properties import set_property

MARKDOWN_SUFFIXES = (".md", ".markdown")

# Legal inside a JSON string, but many readers of lines split at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def export_path(
    record: Record,
    memories: Memories,
    path: Path,
    chat_id: str | None = None,
    on_progress: OnProgress = ignore,
    *,
    plain: bool = False,
    forgotten: bool = False,
    overwrite: bool = False,
) -> Report:
    """Write the whole record as it is at one moment; with ``plain``, its chats as Messages JSONL.

    One chat is written as Markdown if the suffix is ``.md``, and otherwise as Messages JSONL. A
    ``.zip`` is compressed. The file appears whole or not at all, readable by its owner alone.
    """
    if forgotten and (plain or chat_id is not None):
        raise NosceError("Only a full export can hold forgotten memories, and keep them forgotten.")
    with _snapshot(record) as db, _output(path, record, overwrite) as file:
        if plain or chat_id is not None:
            markdown = not plain and path.suffix.lower() in MARKDOWN_SUFFIXES
            return _write_chats(db, file, chat_id, markdown, on_progress)
        without = Deletion() if forgotten else _forgotten(db)
        report, seal = archive.dump(db, partial(_write_line, file), on_progress, without)
    # A full or read-only home is when an export matters most.
    with suppress(NosceError):
        set_property(record, seal.name, now())
    return report


def _forgotten(db: sqlite3.Connection) -> Deletion:
    """A first statement is Nosce's own text. Without its row, a new home would hold it again."""
    rows = db.execute(
        "SELECT * FROM memories WHERE forgotten = 1"
        " AND (source != 'nosce' OR id IN (SELECT memory_id FROM revisions))"
    )
    return plan(db, [memory_from(row) for row in rows], wary=False)


def _write_chats(
    db: sqlite3.Connection,
    file: IO[bytes],
    chat_id: str | None,
    markdown: bool,
    on_progress: OnProgress,
) -> Report:
    report = Report()
    chats = db.execute(
        "SELECT * FROM chats WHERE ?1 IS NULL OR id = ?1 ORDER BY id",
        [None if chat_id is None else row_id(chat_id)],
    ).fetchall()
    if chat_id is not None and not chats:
        raise NosceError(f"There is no chat with the id {chat_id!r}.")
    for done, chat in enumerate(chats):
        on_progress(Progress("Exporting", done, len(chats)))
        messages = db.execute(
            "SELECT memories.*, finish FROM memories LEFT JOIN replies ON memory_id = id"
            " WHERE chat_id = ? AND +kind = 'message' AND NOT forgotten ORDER BY id",
            [chat["id"]],
        ).fetchall()
        if not messages:
            continue
        title = shown_title(db, chat)
        if markdown:
            file.write(as_markdown(chat, title, messages).encode())
        else:
            _write_line(file, as_messages(chat, title, messages))
        report.chats += 1
        report.messages += len(messages)
    if chat_id is not None and not report.chats:
        raise NosceError("That chat has no messages to export.")
    return report


def _write_line(file: IO[bytes], value: object) -> None:
    line = json.dumps(value, ensure_ascii=False)
    file.write(_LINE_BREAKS.sub(lambda found: json.dumps(found[0])[1:-1], line).encode() + b"\n")


@contextmanager
def _snapshot(record: Record) -> Iterator[sqlite3.Connection]:
    """A connection of its own, whose transaction keeps no writer waiting."""
    try:
        with closing(sqlite3.connect(record.path, timeout=60, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            db.execute("BEGIN")
            yield db
    except sqlite3.DatabaseError as error:
        raise NosceError(f"Cannot read the record {record.path}: {error}.") from error


@contextmanager
def _output(path: Path, record: Record, overwrite: bool) -> Iterator[IO[bytes]]:
    try:
        target = Path(os.path.realpath(path))
        check_target(path, target, record, overwrite)
        handle, draft = tempfile.mkstemp(".part", ".nosce-", target.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                if path.suffix.lower() == ".zip":
                    member = zipfile.ZipInfo(MEMBER, time.localtime()[:6])
                    member.compress_type = zipfile.ZIP_DEFLATED
                    with (
                        zipfile.ZipFile(file, "w") as packed,
                        packed.open(member, "w", force_zip64=True) as inner,
                    ):
                        yield inner
                else:
                    yield file
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise NosceError(f"Cannot write {path}: {error.strerror}.") from error
