"""Chats in the record. Their messages are memories."""

import sqlite3
import textwrap
from dataclasses import dataclass, replace

from nosce.engine.types import Finish
from nosce.errors import NosceError
from nosce.memory import Memories, Memory
from nosce.record import Record, now, row_id

_TITLE_LENGTH = 48


@dataclass(frozen=True)
class Chat:
    """``name`` is what the command line's ``--chat`` knows it by."""

    id: str
    name: str | None
    title: str
    time: str


@dataclass(frozen=True)
class Reply:
    """``id`` and ``chat_id`` are None where nothing was stored.

    ``notice`` tells the user what the model did not get to read.
    """

    text: str
    prompt: str
    finish: Finish
    model: str
    recalled: tuple[Memory, ...] = ()
    notice: str | None = None
    confidence: float | None = None
    warning: str | None = None
    strategy: str = "direct"
    tokens_per_second: float = 0.0
    id: str | None = None
    chat_id: str | None = None


class Chats:
    def __init__(self, record: Record, memories: Memories) -> None:
        self._record, self._memories = record, memories

    def all(self) -> list[Chat]:
        """Those with a message, the most recently used first."""
        rows = self._record.all(
            "SELECT *, (SELECT max(id) FROM memories WHERE chat_id = chats.id AND NOT forgotten)"
            " AS newest FROM chats WHERE newest IS NOT NULL ORDER BY newest DESC"
        )
        return [_chat(row) for row in rows]

    def get(self, chat_id: str) -> Chat:
        row = self._record.one("SELECT * FROM chats WHERE id = ?", [row_id(chat_id)])
        if row is None:
            raise NosceError(f"There is no chat with the id {chat_id}.")
        return _chat(row)

    def named(self, name: str) -> Chat | None:
        row = self._record.one("SELECT * FROM chats WHERE name = ?", [name])
        return None if row is None else _chat(row)

    def create(self, name: str | None = None) -> Chat:
        """A new chat, or the one that already has this name. Its first message titles it."""
        with self._record.write():
            if name is not None and (chat := self.named(name)):
                return chat
            return self.get(str(self._record.insert("chats", name=name, title=name, time=now())))

    def messages(self, chat_id: str) -> list[Memory]:
        return self._memories.browse(kinds=("message",), chat_id=chat_id, oldest_first=True)

    def reply(self, message: Memory) -> Reply | None:
        """How a message was produced, if it is one of Nosce's replies."""
        number = row_id(message.id)
        row = self._record.one("SELECT * FROM replies WHERE memory_id = ?", [number])
        if row is None:
            return None
        recalls = self._record.all(
            "SELECT memory_id FROM recalls WHERE reply_id = ? ORDER BY position", [number]
        )
        recalled = (self._memories.get(str(recall[0])) for recall in recalls)
        return Reply(
            message.text,
            row["prompt"],
            row["finish"],
            row["model"],
            recalled=tuple(memory for memory in recalled if not memory.forgotten),
            notice=row["notice"],
            id=message.id,
            chat_id=message.chat_id,
        )

    def add_question(self, chat_id: str | None, text: str) -> Memory:
        with self._record.write() as db:
            chat_id = (self.create() if chat_id is None else self.get(chat_id)).id
            message = self._memories.add(
                text, "message", source="chat", chat_id=chat_id, role="user"
            )
            title = textwrap.shorten(text[:500], _TITLE_LENGTH, placeholder="…")
            db.execute(
                "UPDATE chats SET title = ? WHERE id = ? AND title IS NULL",
                [text.strip()[:_TITLE_LENGTH] if title == "…" else title, row_id(chat_id)],
            )
            return message

    def add_reply(self, question: Memory, reply: Reply) -> Reply:
        with self._record.write():
            message = self._memories.add(
                reply.text,
                "message",
                source="chat",
                chat_id=question.chat_id,
                role="assistant",
                derived_from=[question.id, *(memory.id for memory in reply.recalled)],
            )
            number = row_id(message.id)
            self._record.insert(
                "replies",
                memory_id=number,
                model=reply.model,
                prompt=reply.prompt,
                finish=reply.finish,
                notice=reply.notice,
            )
            for position, memory in enumerate(reply.recalled):
                self._record.insert(
                    "recalls", reply_id=number, position=position, memory_id=row_id(memory.id)
                )
        return replace(reply, id=message.id, chat_id=message.chat_id)


def _chat(row: sqlite3.Row) -> Chat:
    return Chat(str(row["id"]), row["name"], row["title"] or "New chat", row["time"])
