"""When a reply has said enough to be graded, so that the rest of it need not be generated."""

import re
from typing import Protocol, runtime_checkable

from nosce.inquiry.checkers.answers import Checker
from nosce.inquiry.checkers.statements import undecided

# A sentence or a line has ended, and the next has only just begun. "P." and "Dr." end none.
_JUST_ENDED = re.compile(r"(?:(?<!\b[A-Z])(?<!\b[A-Z][a-z])[.!?][\"”*]* +\S+|\n[ \t]*)\Z")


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
    ended = _JUST_ENDED.search(reply, max(0, len(reply) - 40))
    return bool(ended) and isinstance(checker, Decisive) and checker.decides(reply)
