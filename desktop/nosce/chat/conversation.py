"""Answers one message: recall, prompt, reply, store."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from nosce.answering import build_request, fit
from nosce.chat.notes import recall_notes
from nosce.chat.store import Chats, Reply
from nosce.engine import Engine, Message, Priority, Request, Sampling
from nosce.errors import NosceError
from nosce.memory import Memories, Memory, Recall
from nosce.selfmodel import Beliefs
from nosce.settings import Settings


@dataclass(frozen=True)
class Conversation:
    engine: Engine
    model: str
    chats: Chats
    recall: Recall
    memories: Memories
    beliefs: Beliefs
    settings: Settings
    wait_for_encoder: bool

    def answer(
        self,
        text: str,
        chat_id: str | None,
        *,
        private: bool,
        plain: bool,
        on_stored: Callable[[Memory], None],
        on_text: Callable[[str], None],
        cancel: threading.Event | None,
    ) -> Reply:
        if not text.strip():
            raise NosceError("The message is empty.")
        earlier = self.chats.messages(chat_id) if chat_id and not plain else []
        hits = (
            []
            if plain
            else recall_notes(
                text,
                earlier[-6:],
                self.recall,
                self.memories,
                exclude=self.beliefs.foreign_memories(),
                wait=self.wait_for_encoder,
            )
        )
        history = [Message("user" if m.role == "user" else "assistant", m.text) for m in earlier]
        fitted = fit(
            self.engine, lambda h, n: self._request(text, h, n), history, [h.text for h in hits]
        )
        question = None
        if not (private or plain):
            question = self.chats.add_question(chat_id, text)
            on_stored(question)
        [completion] = self.engine.generate(
            [fitted.request],
            priority=Priority.CHAT,
            on_text=lambda _, piece: on_text(piece),
            cancel=cancel,
        )
        reply = Reply(
            completion.text.strip(),
            completion.prompt,
            completion.finish,
            self.model,
            recalled=tuple(hit.memory for hit in hits[: fitted.notes] if hit.memory),
            notice=self._notice(len(history) - fitted.turns, plain),
            tokens_per_second=(completion.tokens - 1) / max(completion.seconds, 1e-3),
        )
        if question is None:
            return reply
        if not reply.text:
            return replace(reply, chat_id=question.chat_id)
        return self.chats.add_reply(question, reply)

    def _request(self, text: str, history: Sequence[Message], notes: Sequence[str]) -> Request:
        settings = self.settings
        return build_request(
            text,
            max_tokens=settings.max_reply_tokens,
            history=history,
            notes=notes,
            sampling=Sampling(
                settings.temperature, top_p=settings.top_p, repeat_penalty=settings.repeat_penalty
            ),
        )

    def _notice(self, left_out: int, plain: bool) -> str | None:
        notices = []
        if left_out:
            notices.append(
                f"The first {left_out} messages no longer fit the model's context. "
                "They can still be recalled."
            )
        if not plain and not self.recall.ready:
            notices.append(self.recall.problem or "Memory is warming up, so recall used keywords.")
        return " ".join(notices) or None
