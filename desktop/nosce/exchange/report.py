"""What an import or an export did."""

from dataclasses import dataclass, field

_MAX_PROBLEMS = 100


@dataclass
class Report:
    """``chats``, ``messages`` and ``memories`` (the other kinds) were newly added, or written.

    ``skipped`` counts what could not be taken, and ``problems`` gives the place and cause of the
    first hundred. ``known`` counts the chats in which an import found nothing new. An import leaves
    out what was ``erased`` in this home, and a full export what is ``forgotten``.
    """

    chats: int = 0
    messages: int = 0
    skipped: int = 0
    problems: list[str] = field(default_factory=list)
    memories: int = 0
    known: int = 0
    erased: int = 0
    forgotten: int = 0

    def skip(self, problem: str) -> None:
        self.skipped += 1
        if len(self.problems) < _MAX_PROBLEMS:
            self.problems.append(problem)

    def include(self, other: "Report") -> None:
        self.chats += other.chats
        self.messages += other.messages
        self.memories += other.memories
        self.known += other.known
        self.erased += other.erased
        self.skipped += other.skipped
        self.problems = [*self.problems, *other.problems][:_MAX_PROBLEMS]

    def summary(self, verb: str) -> str:
        """For instance: "Imported 2 chats and 31 messages. Skipped 1."."""
        *first, last = [
            _counted(self.chats, "chat", "chats"),
            _counted(self.messages, "message", "messages"),
            *[_counted(self.memories, "other memory", "other memories")] * bool(self.memories),
        ]
        text = f"{verb} {', '.join(first)} and {last}."
        if self.known:
            text += f" {_counted(self.known, 'chat', 'chats')} had nothing new."
        if self.erased:
            text += f" Left out {self.erased:,} that had been erased here."
        if self.forgotten:
            text += (
                f" Left out {_counted(self.forgotten, 'forgotten memory', 'forgotten memories')}."
            )
        if self.skipped:
            text += f" Skipped {self.skipped:,}."
        if self.skipped > len(self.problems):
            text += f" The first {len(self.problems)} are listed."
        return text


def _counted(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"
