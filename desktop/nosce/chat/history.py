"""The part of a chat that the model reads: its latest turns, after a summary of the rest."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from nosce.answering import fit
from nosce.chat.store import Chats
from nosce.chat.strategy import without_reason
from nosce.engine import Engine, Message, Priority, Request
from nosce.memory import Memory
from nosce.paths import asset_text
from nosce.record import now

UNSAVED = "unsaved"
"""The source of a private chat's turns, which have no row in the record."""

_SUMMARY_TOKENS = 160


@dataclass(frozen=True)
class History:
    """``summary`` stands for the ``summarised`` messages that came before ``messages``."""

    messages: Sequence[Memory] = ()
    summary: Memory | None = None
    summarised: int = 0

    @classmethod
    def of(cls, chats: Chats, chat_id: str, before: str | None) -> "History":
        """A stored chat, up to the message ``before`` if one is given."""
        messages = [m for m in chats.messages(chat_id) if before is None or int(m.id) < int(before)]
        summary, last = chats.summary(chat_id, before)
        recent = [message for message in messages if int(message.id) > last]
        return cls(recent, summary, len(messages) - len(recent))

    def plus(self, unsaved: Sequence[Message]) -> "History":
        """With a private chat's turns, which are in no record, at its end."""
        turns = [
            Memory(
                "0",
                "message",
                turn.content,
                now(),
                UNSAVED,
                None,
                None,
                turn.role,
                None,
                False,
                False,
            )
            for turn in unsaved
        ]
        return replace(self, messages=[*self.messages, *turns])

    def turns(self) -> list[Message]:
        return [
            Message("user", message.text)
            if message.role == "user"
            else Message("assistant", without_reason(message.text))
            for message in self.messages
        ]

    def opening(self) -> list[Message]:
        if self.summary is None:
            return []
        return [Message("user", f"A summary of our conversation so far: {self.summary.text}")]

    def folded(
        self,
        kept: int,
        ask: Callable[[str, Sequence[Message]], Request],
        engine: Engine,
        chats: Chats,
        cancel: threading.Event | None,
    ) -> "History":
        """Summarise the chat, and keep only half of the ``kept`` messages that still fit.

        The summary is asked for at the end of the chat, whose cache is warm. Keeping half leaves
        room for many more turns before the model has to read the chat afresh.
        """
        question = asset_text("resources/prompts/summarise.txt")

        def build(turns: Sequence[Message], _: Sequence[str]) -> Request:
            request = ask(question, [*self.opening(), *turns])
            return Request(request.messages, _SUMMARY_TOKENS)

        fitted = fit(engine, build, self.turns(), [])
        [done] = engine.generate([fitted.request], priority=Priority.CHAT, cancel=cancel)
        text = done.text.strip()
        if done.finish == "length":
            text = text[: text.rfind(". ") + 1] or text
        if done.finish == "cancelled" or not text or not fitted.turns:
            return self
        start = len(self.messages) - kept // 2
        while start < len(self.messages) and self.messages[start].role != "user":
            start += 1
        read = [*filter(None, [self.summary]), *self.messages[-fitted.turns :]]
        return replace(
            self,
            messages=self.messages[start:],
            summary=chats.add_summary(text, read, self.messages[start - 1]),
            summarised=self.summarised + start,
        )
