"""Keeps a reply on disk as it is written, so that a crash loses none of what was shown.

A file takes each piece in microseconds, where a commit would wait for the disk and make every
window refresh. Its first line describes the reply. Each other line is a piece, or null where the
text so far was withdrawn.
"""

import contextlib
import json
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import msgspec
from filelock import FileLock, Timeout

from nosce.chat.reply import Reply
from nosce.chat.store import Chats
from nosce.errors import NosceError
from nosce.memory import Memories, Memory
from nosce.record import row_id
from nosce.record.folder import UNFINISHED, listed


class _Head(msgspec.Struct):
    """``after`` is the newest memory when it began, which tells it from earlier replies."""

    question: str
    after: int
    model: str
    owner: str
    recalled: list[str]
    earlier: list[str] = []


class Trace:
    """One reply's file. If that cannot be written, the reply goes on without it."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self._file = file

    def add(self, piece: str | None) -> None:
        if self._file:
            try:
                self._file.write(json.dumps(piece).encode() + b"\n")
            except OSError:
                self._file = None


class UnfinishedReplies:
    def __init__(self, chats: Chats, memories: Memories) -> None:
        self._chats, self._memories, self._record = chats, memories, memories.record
        self._folder = self._record.home / UNFINISHED

    @contextlib.contextmanager
    def tracing(
        self,
        question: Memory,
        model: str,
        owner: str,
        recalled: Sequence[Memory],
        earlier: Sequence[Memory] = (),
    ) -> Iterator[Trace]:
        """Store the reply inside the block. If the block fails, ``recover`` will."""
        after = self._record.value("SELECT max(id) FROM memories")
        seen = ([memory.id for memory in each] for each in (recalled, earlier))
        head = _Head(question.id, after, model, owner, *seen)
        path, trace = self._folder / f"{uuid.uuid4().hex}.jsonl", Trace()
        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError):
                self._folder.mkdir(mode=0o700, exist_ok=True)
                held.enter_context(_lock(path))
                file = held.enter_context(path.open("wb", buffering=0))
                file.write(msgspec.json.encode(head) + b"\n")
                trace = Trace(file)
            yield trace
        _delete(path)

    def recover(self) -> None:
        """Store each reply whose writer has gone, as interrupted. If that fails, it can wait."""
        for path in listed(self._record.home, UNFINISHED, ".jsonl"):
            with contextlib.suppress(Timeout, OSError, NosceError):
                with _lock(path), contextlib.suppress(msgspec.DecodeError, UnicodeError):
                    self._store(*_read(path))
                _delete(path)

    def _store(self, head: _Head, text: str) -> None:
        with self._record.write():
            question = next(iter(self._memories.many([head.question])), None)
            stored = self._record.one(
                "SELECT 1 FROM replies WHERE question_id = ? AND memory_id > ?",
                [row_id(head.question), head.after],
            )
            recalled = tuple(self._memories.many(head.recalled))
            # What it may be quoting has been forgotten or erased since.
            withdrawn = len(recalled) < len(head.recalled) or any(m.forgotten for m in recalled)
            earlier = self._memories.many(head.earlier)
            withdrawn |= len(earlier) < len(head.earlier)
            if text.strip() and question and not (question.forgotten or stored or withdrawn):
                reply = Reply(text, "", "interrupted", head.model, recalled)
                self._chats.add_reply(question, reply, head.owner, None, earlier)


def _read(path: Path) -> tuple[_Head, str]:
    first, *lines = path.read_bytes().split(b"\n")
    pieces: list[str] = []
    with contextlib.suppress(msgspec.DecodeError, UnicodeError):  # The last line may be cut short.
        for line in lines:
            if (piece := msgspec.json.decode(line, type=str | None)) is None:
                pieces.clear()
            else:
                pieces.append(piece)
    return msgspec.json.decode(first, type=_Head), "".join(pieces)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0)


def _delete(path: Path) -> None:
    for each in (path, path.with_suffix(".lock")):
        with contextlib.suppress(OSError):
            each.unlink()
