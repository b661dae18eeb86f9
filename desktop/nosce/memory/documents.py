"""Adds the user's own files to memory."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from nosce.errors import NosceError
from nosce.memory.document_text import SUFFIXES, BadDocument, read_document
from nosce.memory.store import Memories
from nosce.memory.types import Memory
from nosce.progress import OnProgress, Progress, ignore

SOURCE = "file"
_STAGE = "Reading files"


@dataclass
class DocumentReport:
    """``skipped`` has a sentence for each file that was not taken, naming it and the cause."""

    added: list[Memory] = field(default_factory=list)
    replaced: list[Memory] = field(default_factory=list)
    unchanged: int = 0
    skipped: list[str] = field(default_factory=list)

    def include(self, other: "DocumentReport") -> None:
        self.added += other.added
        self.replaced += other.replaced
        self.unchanged += other.unchanged
        self.skipped += other.skipped

    @property
    def summary(self) -> str:
        counts = {
            "added": len(self.added),
            "replaced": len(self.replaced),
            "already in memory": self.unchanged,
            "skipped": len(self.skipped),
        }
        return f"Files: {', '.join(f'{n:,} {what}' for what, n in counts.items() if n) or 'none'}."


def add_documents(
    memories: Memories, path: Path, on_progress: OnProgress = ignore
) -> DocumentReport:
    """Remember a text, Markdown or PDF file, or those in a folder at any depth.

    A document's ``source_id`` is its file's full path, and its ``speaker`` the file's name. Each
    file is stored as it is read, so a cancelled job keeps what it had done.
    """
    report = DocumentReport()
    path = path.absolute()
    try:
        path.stat()
    except OSError as error:
        raise NosceError(f"Cannot read {path}: {error.strerror}.") from error
    files = list(_walk(path, report, on_progress)) if path.is_dir() else [path]
    if not files and not report.skipped:
        raise NosceError(f"{path} has no text, Markdown or PDF files.")
    known = {
        _digest(memory.text): memory.forgotten
        for forgotten in (False, True)
        for id in memories.ids(kinds=["document"], forgotten=forgotten)
        for memory in memories.many([id])
    }
    for done, file in enumerate(files):
        report_step = partial(on_progress, Progress(_STAGE, done, len(files)))
        report_step()
        try:
            _store(memories, file, read_document(file, report_step), known, report)
        except BadDocument as error:
            report.skipped.append(_printable(str(error)))
    return report


def _walk(folder: Path, report: DocumentReport, on_progress: OnProgress) -> Iterator[Path]:
    """Hidden files and folders, such as .git, are left out; links to folders are not followed."""

    def unreadable(error: OSError) -> None:
        report.skipped.append(_printable(f"Cannot read {error.filename}: {error.strerror}."))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        on_progress(Progress("Looking for files"))
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if file.suffix.lower() in SUFFIXES:
                yield file
            else:
                report.skipped.append(_printable(f"{file} is not a text, Markdown or PDF file."))


def _store(
    memories: Memories, file: Path, text: str, known: dict[bytes, bool], report: DocumentReport
) -> None:
    origin, digest = _printable(str(file.resolve())), _digest(text)
    with memories.record.write():
        if memories.was_erased(SOURCE, None, origin):
            raise BadDocument(f"{file} was erased from memory. To add it again, rename it.")
        sql = "SELECT id FROM memories WHERE source = ? AND source_id = ?"
        number = memories.record.value(sql, [SOURCE, origin])
        earlier = None if number is None else memories.get(str(number))
        if known.get(digest) or (earlier and earlier.forgotten):
            raise BadDocument(f"{file} was forgotten. To have it back, restore it.")
        if earlier is None and digest not in known:
            name = _printable(file.name)
            added = memories.add(text, "document", source=SOURCE, source_id=origin, speaker=name)
            report.added.append(added)
        elif earlier is None:
            report.unchanged += 1
        else:
            # A file that has not changed must not undo what the user has edited out of its copy.
            history = memories.history(earlier.id)
            if digest in map(_digest, [earlier.text, *(version.text for version in history)]):
                report.unchanged += 1
                return
            known.pop(_digest(earlier.text), None)
            report.replaced.append(memories.edit(earlier.id, text, keep_history=bool(history)))
        known[digest] = False


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _printable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="backslashreplace").decode()
