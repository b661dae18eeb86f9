"""Brings the documents that came from files into line with those files."""

import hashlib
import heapq
import os
import zlib
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import filterfalse, pairwise
from pathlib import Path
from typing import Literal

from nosce.memory import folders
from nosce.memory.document_text import BadDocument
from nosce.memory.pages import page_starts, set_page_starts
from nosce.memory.passage_rows import write_passages
from nosce.memory.store import Memories
from nosce.memory.types import Memory, is_attached
from nosce.text.times import unix

SOURCE = "file"

Outcome = Literal["added", "replaced", "moved", "restored", "unchanged"]

_SKETCH_SIZE = 128
# The share of pairs of words that a file must have in common with a document, to be its heir.
_ALIKE = 0.6


class StoredFiles:
    """For one pass over ``place``, a folder. ``ids`` are of the documents, by their file's path."""

    def __init__(self, memories: Memories, place: Path) -> None:
        self._memories, self._record, self._place = memories, memories.record, place
        sql = "SELECT source_id, id FROM memories WHERE source = ? AND source_id NOT NULL"
        self.ids = {origin: str(id) for origin, id in self._record.all(sql, [SOURCE])}
        self._by_digest: dict[bytes, str] = {}
        for forgotten in (False, True):
            for id in memories.ids(kinds=["document"], forgotten=forgotten):
                for memory in filterfalse(is_attached, memories.many([id])):
                    self._by_digest[_digest(memory.text)] = id
                    for earlier in memories.history(id):
                        self._by_digest.setdefault(_digest(earlier.text), id)
        self._seen: set[str] = set()
        self._sketches: dict[str, frozenset[int]] = {}

    def under(self, folder: Path) -> list[str]:
        prefix = printable(str(folder)).rstrip(os.sep) + os.sep
        return [origin for origin in self.ids if origin.startswith(prefix)]

    def store(self, file: Path, text: str, pages: Sequence[int] = ()) -> tuple[Outcome, Memory]:
        origin, name = origin_of(file), printable(file.name)
        self._seen.add(origin)
        with self._record.write():
            if self._memories.was_erased(SOURCE, None, origin):
                raise BadDocument(f"{file} was erased from memory. To add it again, rename it.")
            outcome, memory = self._stored(file, origin, name, text)
            if memory.text == text and tuple(pages) != page_starts(self._record, memory.id):
                set_page_starts(self._record, memory.id, pages)
        if memory.forgotten:
            raise BadDocument(f"{file} was forgotten. To have it back, restore it.")
        self._by_digest[_digest(text)] = memory.id
        return outcome, memory

    def lose(self, origin: str) -> Memory | None:
        """Forget the document of a file that is gone, once: the user may then restore it."""
        with self._record.write():
            memory = self._at(origin)
            if memory is None or memory.id in self._missing:
                return None
            for other in [] if memory.forgotten else self._memories.forget(memory.id):
                if other.source == SOURCE and other.id != memory.id:
                    self._memories.restore(other.id)  # A copy, with a file of its own.
            folders.note_missing(self._record, memory.id, waiting=not memory.forgotten)
            return None if memory.forgotten else self._memories.get(memory.id)

    def _stored(self, file: Path, origin: str, name: str, text: str) -> tuple[Outcome, Memory]:
        twin = self._holding(text)
        outcome: Outcome = "unchanged"
        if (memory := self._at(origin)) is None:
            if twin and not self._is_orphan(twin):
                return "unchanged", twin
            if (memory := twin or self._forerunner(name, text)) is None:
                labels = {"source": SOURCE, "source_id": origin, "speaker": name}
                return "added", self._memories.add(text, "document", **labels)
            memory, outcome = self._move(memory, origin, name), "moved"
        elif twin and twin.forgotten and not folders.is_waiting(self._record, twin.id):
            folders.note_found(self._record, memory.id)
            return "unchanged", twin
        if memory.forgotten and folders.is_waiting(self._record, memory.id):
            memory, outcome = self._memories.restore(memory.id)[0], "restored"
        folders.note_found(self._record, memory.id)
        if not memory.forgotten and self._has_changed(file, text, memory):
            edited = bool(self._memories.history(memory.id))
            memory = self._memories.edit(memory.id, text, keep_history=edited)
            return "replaced" if outcome == "unchanged" else outcome, memory
        return outcome, memory

    def _has_changed(self, file: Path, text: str, memory: Memory) -> bool:
        """One that has not must not undo an edit of its copy, even if it is now read better."""
        wordings = self._wordings(memory)
        if text in wordings:
            return False
        stored = unix(memory.time)
        return len(wordings) == 1 or not file.exists() or file.stat().st_mtime >= stored

    def _wordings(self, memory: Memory) -> list[str]:
        return [memory.text, *(version.text for version in self._memories.history(memory.id))]

    def _at(self, origin: str) -> Memory | None:
        sql = "SELECT id FROM memories WHERE source = ? AND source_id = ?"
        number = self._record.value(sql, [SOURCE, origin])
        return None if number is None else self._memories.get(str(number))

    def _holding(self, text: str) -> Memory | None:
        """An earlier wording counts only once the file that had it is gone."""
        id = self._by_digest.get(_digest(text))
        for memory in self._memories.many([id] if id else []):
            if text == memory.text or (self._is_orphan(memory) and text in self._wordings(memory)):
                return memory
        return None

    def _is_orphan(self, memory: Memory) -> bool:
        if memory.source != SOURCE or memory.source_id in self._seen:
            return False
        emptied = memory.forgotten and folders.is_waiting(self._record, memory.id)
        return emptied or is_gone(memory.source_id or "")

    def _forerunner(self, name: str, text: str) -> Memory | None:
        """The document most like it, of those that have just lost a file here or of this name."""
        near = [id for id, (was, here) in self._orphans.items() if here or was == name]
        for memory in self._memories.many([id for id in near if id not in self._sketches]):
            self._sketches[memory.id] = _sketch(memory.text)
        sketch = _sketch(text) if near else frozenset()
        best = max(near, key=lambda id: _share(sketch, self._sketches.get(id, ())), default=None)
        if best and _share(sketch, self._sketches.get(best, ())) >= _ALIKE:
            return next(iter(self._memories.many([best])), None)
        return None

    @cached_property
    def _missing(self) -> set[str]:
        return folders.missing(self._record)

    @cached_property
    def _orphans(self) -> dict[str, tuple[str, bool]]:
        here = set(self.under(self._place))
        return {
            id: (Path(origin).name, origin in here)
            for origin, id in self.ids.items()
            if id not in self._missing and origin not in self._seen and is_gone(origin)
        }

    def _move(self, memory: Memory, origin: str, name: str) -> Memory:
        with self._record.write() as db:
            sql = "UPDATE memories SET source_id = ?, speaker = ? WHERE id = ?"
            db.execute(sql, [origin, name, int(memory.id)])
            if name != memory.speaker:  # Its passages are found by its name too.
                write_passages(db, int(memory.id), memory.text, "document", name)
        self._orphans.pop(memory.id, None)
        self.ids.pop(memory.source_id, None)
        self.ids[origin] = memory.id
        return self._memories.get(memory.id)


def origin_of(file: Path) -> str:
    return printable(os.path.realpath(file))


def printable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="backslashreplace").decode()


def is_gone(origin: str) -> bool:
    """Not if it merely cannot be reached."""
    try:
        Path(origin).stat()
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _sketch(text: str) -> frozenset[int]:
    """A sample of its pairs of words, which is much the same sample for much the same text."""
    pairs = {zlib.crc32(f"{a} {b}".encode()) for a, b in pairwise(text.split())}
    return frozenset(heapq.nsmallest(_SKETCH_SIZE, pairs))


def _share(sketch: frozenset[int], other: Collection[int]) -> float:
    return len(sketch.intersection(other)) / max(len(sketch), len(other), 1)
