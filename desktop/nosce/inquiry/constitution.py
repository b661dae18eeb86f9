"""The constitution's versions, and the rewrite that awaits the user."""

import difflib
import re
import time
from dataclasses import dataclass
from typing import Literal

from nosce.answering import sentences
from nosce.errors import NosceError
from nosce.inquiry.subject import first_constitution
from nosce.record import Record, now

Author = Literal["nosce", "user", "model"]
Change = tuple[Literal[" ", "-", "+"], str]

# It heads every proposal, and has to leave room for one in the smallest context.
LONGEST = 1200
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class Version:
    """Version 1 is the shipped text, and has no ``time``."""

    number: int
    text: str
    author: Author
    time: str | None


class Constitution:
    """A version is never changed: going back to one adds it again."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def text(self) -> str:
        return self._latest(adopted=True) or first_constitution()

    def versions(self) -> list[Version]:
        """Oldest first."""
        rows = self._record.all(
            "SELECT text, author, time FROM constitutions WHERE adopted = 1 ORDER BY moment"
        )
        later = (Version(number, *row) for number, row in enumerate(rows, 2))
        return [Version(1, first_constitution(), "nosce", None), *later]

    def version(self, number: int) -> Version:
        versions = self.versions()
        if not 1 <= number <= len(versions):
            raise NosceError(f"There is no version {number}. The latest is {len(versions)}.")
        return versions[number - 1]

    def edit(self, text: str) -> Version:
        """A waiting rewrite was of the old text, and is dropped."""
        return self._adopt(_checked(text), "user")

    def proposed(self) -> str | None:
        """The model's rewrite that awaits the user."""
        return self._latest(adopted=False)

    def propose(self, text: str, *, instead_of: str, adopt: bool = False) -> bool:
        """False if the constitution is no longer the text that was rewritten."""
        with self._record.write():
            if self.text() != instead_of:
                return False
            self._store(_checked(text), "model", adopt)
            return True

    def accept(self, seen: str | None = None) -> Version:
        """``seen`` is the rewrite as the user read it, which another may have replaced since."""
        with self._record.write():
            if (text := self.proposed()) is None:
                raise NosceError("No rewrite is waiting. To get one: nosce constitution propose")
            if seen not in (None, text):
                raise NosceError("The model has proposed another rewrite since. Read that first.")
            return self._adopt(text, "model")

    def reject(self) -> None:
        with self._record.write() as db:
            if not db.execute("DELETE FROM constitutions WHERE adopted = 0").rowcount:
                raise NosceError("No rewrite is waiting.")

    def _adopt(self, text: str, author: Author) -> Version:
        with self._record.write():
            if text != self.text():
                self._store(text, author, adopted=True)
            return self.versions()[-1]

    def _store(self, text: str, author: Author, adopted: bool) -> None:
        with self._record.write() as db:
            db.execute("DELETE FROM constitutions WHERE adopted = 0")
            # The clock may have been put back.
            last = self._record.value("SELECT max(moment) FROM constitutions WHERE adopted = 1")
            moment = max(time.time(), (last or 0) + 0.001)
            columns = {"author": author, "adopted": adopted, "time": now(), "moment": moment}
            self._record.insert("constitutions", text=text, **columns)

    def _latest(self, *, adopted: bool) -> str | None:
        sql = "SELECT text FROM constitutions WHERE adopted = ? ORDER BY moment DESC LIMIT 1"
        return (self._record.value(sql, [adopted]) or "")[:LONGEST] or None


def diff(old: str, new: str) -> list[Change]:
    """Sentence by sentence: kept, removed or added."""
    before, after = sentences.split(old), sentences.split(new)
    changes: list[Change] = []
    for tag, i, j, k, m in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        changes += [(" " if tag == "equal" else "-", sentence) for sentence in before[i:j]]
        changes += [("+", sentence) for sentence in after[k:m] if tag != "equal"]
    return changes


def _checked(text: str) -> str:
    text = _CONTROL.sub("", text).strip()
    if not text:
        raise NosceError("The constitution cannot be blank.")
    if len(text) > LONGEST:
        raise NosceError(
            f"The constitution has {len(text):,} characters, and can have {LONGEST:,}, since it "
            "heads every proposal."
        )
    return text
