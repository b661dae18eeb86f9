"""Reads whatever is at a path into the record."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from nosce.errors import Cancelled, NosceError
from nosce.exchange import archive
from nosce.exchange.chats import ChatWriter
from nosce.exchange.entries import Entry, entries
from nosce.exchange.files import READ_ERRORS, File, cause_of, files_in
from nosce.exchange.formats import BadChat, Chat, reader_for
from nosce.exchange.formats.common import label, part, valid
from nosce.exchange.report import Report
from nosce.exchange.unrecognised import describe_entry, describe_start, no_chats
from nosce.memory import Memories
from nosce.progress import OnProgress, Progress, ignore
from nosce.record import Record
from nosce.textfiles import NotText, stream_text

# A commit waits for the disk, so small chats share one; other writers wait for it, so it is short.
_BATCH_CHARACTERS = 200_000
_COST_OF_A_MESSAGE = 500
# A large file of something else is given up on.
_ENTRIES_TO_A_CHAT = 10_000
_JSON_LINE = re.compile(r"^[\s\ufeff]{0,99}[\[{]", re.MULTILINE)


def import_path(
    record: Record, memories: Memories, path: Path, on_progress: OnProgress = ignore
) -> Report:
    """Add the chats, or the Nosce export, in a file, folder or ZIP. Nothing is embedded yet.

    Progress is in bytes. After a cancel or a crash, the chats stored so far are whole, and
    importing again adds the rest.
    """
    report = Report()
    unrecognised: list[str] = []
    with files_in(path) as files:
        done, total = 0, sum(file.size for file in files)
        for file in files:
            reading = _Reading(record, memories, file, on_progress, done, total)
            reading.run()
            if reading.recognised or (reading.damaged and len(files) > 1):
                report.include(reading.report)
            if not reading.recognised:
                unrecognised.append(reading.description())
            done += file.size
    if len(unrecognised) == len(files):
        raise NosceError(valid(no_chats(path, unrecognised)))
    on_progress(Progress("Importing", total, total))
    return report


class _Reading:
    """One file. It counts for nothing until an entry shows that it holds chats."""

    def __init__(
        self,
        record: Record,
        memories: Memories,
        file: File,
        on_progress: OnProgress,
        done: int,
        total: int,
    ) -> None:
        self._record, self._memories, self._file = record, memories, file
        self._on_progress, self._done, self._total = on_progress, done, total
        self._name = valid(file.name)
        self._position = 0
        self._looks = "is empty"
        self.report = Report()
        self.recognised = False
        self.damaged = False

    def run(self) -> None:
        self._tick()
        found = self._entries()
        first = next(found, None)
        if first is None:
            return
        if archive.is_header(first.value):
            self.recognised = True
            self.report.include(
                archive.merge(
                    self._record, self._memories, self._name, first.value, found, self._on_progress
                )
            )
            return
        writer = ChatWriter(self._record, self._memories, self._tick)
        for batch in _batches(self._chats(itertools.chain([first], found))):
            with self._record.write():
                for chat in batch:
                    writer.write(chat, self.report)

    def description(self) -> str:
        return self.report.problems[0] if self.damaged else f"{self._name} {self._looks}."

    def _chats(self, found: Iterator[Entry]) -> Iterator[Chat]:
        for number, entry in enumerate(found):
            if number == _ENTRIES_TO_A_CHAT and not self.recognised:
                return
            try:
                if entry.fault:
                    self.damaged |= number == 0 and not self._name.lower().endswith(".txt")
                    raise BadChat(entry.fault)
                read = reader_for(entry.value)
                if read is None:
                    if number == 0:
                        self._looks = describe_entry(entry.value)
                    raise BadChat("it is not a chat, or has no messages")
                self.recognised = True
                yield read(entry.value)
            except BadChat as cause:
                self._skip(entry, str(cause))

    def _skip(self, entry: Entry, cause: str) -> None:
        fields = part({"value": entry.value}, "value")
        title = label(fields.get("title") or fields.get("name"))
        place = ", ".join(filter(None, [self._name, entry.place, title and f"“{title[:60]}”"]))
        self.report.skip(f"{place}: {cause}.")

    def _entries(self) -> Iterator[Entry]:
        try:
            with self._file.open() as stream:
                pieces = self._pieces(stream)
                start = next((piece for piece in pieces if piece.strip()), "")
                if start.lstrip().startswith("<") or not _JSON_LINE.search(start):
                    self._looks = describe_start(self._name, start)
                    return
                self._looks = "is an empty list"
                yield from entries(itertools.chain([start], pieces))
        except NotText:
            self._looks = describe_start(self._name, None)
            if self.recognised:
                self.report.skip(f"{self._name}: the rest of it is not text.")
        except Cancelled:
            raise
        except NosceError as error:
            self.damaged = True
            self.report.skip(valid(str(error)))
        except READ_ERRORS as error:
            self.damaged = True
            self.report.skip(f"{self._name}: {cause_of(error)}.")

    def _pieces(self, stream: IO[bytes]) -> Iterator[str]:
        for piece in stream_text(stream, self._name):
            self._position = stream.tell() if stream.seekable() else 0
            self._tick()
            yield piece

    def _tick(self) -> None:
        self._on_progress(Progress("Importing", self._done + self._position, self._total))


def _batches(chats: Iterator[Chat]) -> Iterator[list[Chat]]:
    batch, size = [], 0
    for chat in chats:
        batch.append(chat)
        size += sum(len(message.text) + _COST_OF_A_MESSAGE for message in chat.messages)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
