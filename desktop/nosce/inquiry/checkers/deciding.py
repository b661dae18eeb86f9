"""When a reply has said enough to be graded, so that the rest of it need not be generated."""

import re
from typing import Protocol, runtime_checkable

from nosce.inquiry.checkers.answers import Checker
from nosce.inquiry.checkers.statements import undecided
from nosce.text import sentences

_TAIL = 40
# Half a word cannot show whether these end a sentence: "F. So" may go on to "F. Soto".
_MAY_BE_SHORTENED = re.compile(r"\b[A-Z][a-z]?\.$")


@runtime_checkable
class Decisive(Protocol):
    def decides(self, reply: str) -> bool:
        """Whether an unfinished reply already has its grade."""
        ...


def is_decided(checker: Checker, reply: str) -> bool:
    if "<think>" in reply and "</think>" not in reply:
        return False
    if undecided(reply, False) is False:  # It only loops.
        return True
    return _just_ended(reply[-_TAIL:]) and isinstance(checker, Decisive) and checker.decides(reply)


def _just_ended(tail: str) -> bool:
    """Whether a line has ended, or a sentence has and the next has only just begun."""
    if tail.rstrip(" \t").endswith("\n"):
        return True
    said = sentences.split(tail.rpartition("\n")[2])
    begun = len(said) > 1 and len(said[-1].split()) == 1 and not tail[-1].isspace()
    return begun and not _MAY_BE_SHORTENED.search(said[-2])
