"""The chats, the one that is open, the reply under way, and what has not been sent."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from nosce.chat import Chat, Reply
from nosce.errors import Cancelled, NosceError
from nosce.memory import Memory
from nosce.ui.background import Job
from nosce.ui.session import Session

_PAGE = 30
_NEW = "new"
_LAST_WORDS_SECONDS = 2


@dataclass(frozen=True)
class Turn:
    message: Memory
    reply: Reply | None


@dataclass
class Exchange:
    """A message and its reply so far. ``question_id`` is set once the message is on disk."""

    chat_id: str | None
    question: str
    question_id: str | None = None
    answer: str = ""
    ended: bool = False


class ChatState(QObject):
    """``chat_id`` is None in a new chat. One reply is under way at a time."""

    listed = Signal()
    opened = Signal()
    changed = Signal()
    """``turns`` or ``exchange`` has changed."""
    streamed = Signal()
    draft_replaced = Signal()
    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.chats: list[Chat] = []
        self.chat_id: str | None = None
        self.turns: list[Turn] = []
        self.has_earlier = False
        self._limit = _PAGE
        self._drafts: dict[str, str] = {}
        self._exchange: Exchange | None = None
        self._job: Job | None = None
        session.record_changed.connect(self._refresh)

    @property
    def busy(self) -> bool:
        return self._exchange is not None

    @property
    def exchange(self) -> Exchange | None:
        """The one under way, if it is in the open chat. It follows ``turns``."""
        here = self._exchange and self._exchange.chat_id == self.chat_id
        return self._exchange if here else None

    @property
    def draft(self) -> str:
        return self._drafts.get(self.chat_id or _NEW, "")

    @draft.setter
    def draft(self, text: str) -> None:
        self._drafts[self.chat_id or _NEW] = text

    def unsent(self) -> dict[str, str]:
        """Every text that the record does not hold, in the form that ``resume`` takes."""
        drafts = dict(self._drafts)
        if (exchange := self._exchange) and exchange.question_id is None:
            key = exchange.chat_id or _NEW
            drafts[key] = "\n\n".join(filter(None, [exchange.question, drafts.get(key)]))
        return {key: text for key, text in drafts.items() if text}

    def resume(self, chat_id: str | None, drafts: dict[str, str]) -> None:
        self._drafts = drafts
        self.open(chat_id)

    def open(self, chat_id: str | None) -> None:
        self.chat_id, self.turns, self.has_earlier, self._limit = chat_id, [], False, _PAGE
        self.opened.emit()
        self.draft_replaced.emit()
        self.changed.emit()
        self._refresh()

    def show_earlier(self) -> None:
        self._limit += _PAGE
        self._refresh()

    def send(self) -> None:
        """Send the draft. It comes back if the message cannot be stored."""
        text, chat_id = self.draft.strip(), self.chat_id
        if self.busy or not text or not self.session.usable:
            return

        def ask(job: Job) -> Reply:
            stored, heard = job.relay(self._stored), job.relay(self._heard)
            return self.session.mind.ask(
                text, chat_id, on_stored=stored, on_text=heard, cancel=job.cancel
            )

        self._exchange, self.draft = Exchange(chat_id, text), ""
        self._limit += 2
        self._job = self.session.change(ask, self._answered, self._not_answered)
        self.failed.emit("")
        self.draft_replaced.emit()
        self.changed.emit()

    def stop(self) -> None:
        if self._job:
            self._job.cancel.set()

    def close(self) -> None:
        """Stop, and block for a moment so that a partial reply is stored."""
        self.stop()
        if self._job:
            self._job.wait(_LAST_WORDS_SECONDS)

    def _stored(self, question: Memory) -> None:
        assert self._exchange
        if self.exchange and self.chat_id is None:
            typed_since = self._drafts.pop(_NEW, "")
            self.chat_id = question.chat_id
            self.draft = typed_since
        self._exchange.chat_id, self._exchange.question_id = question.chat_id, question.id
        self.session.poll()

    def _heard(self, piece: str) -> None:
        assert self._exchange
        self._exchange.answer += piece
        self.streamed.emit()

    def _answered(self, reply: Reply) -> None:
        if reply.tokens_per_second > 0:
            self.session.tokens_per_second = reply.tokens_per_second
        if not reply.text and reply.finish != "cancelled":
            self.failed.emit("The model gave an empty reply. Try putting it another way.")
        self._end()

    def _not_answered(self, error: NosceError) -> None:
        assert self._exchange
        if self._exchange.question_id is None:
            self._drafts, self._exchange = self.unsent(), None
            self.draft_replaced.emit()
            self.changed.emit()
            advice = "Your message is back in the box."
        else:
            advice = "Your message is saved; ask again for a reply."
        cause = "The model was unloaded." if isinstance(error, Cancelled) else error
        self.failed.emit(f"{cause} {advice}")
        self._end()

    def _end(self) -> None:
        self._job = None
        if self._exchange:
            self._exchange.ended = True
        self._refresh()

    def _refresh(self) -> None:
        chats, chat_id, limit = self.session.mind.chats, self.chat_id, self._limit
        # The streamed reply stays on show until a read that is sure to include the stored one.
        ended = self._exchange if self._exchange and self._exchange.ended else None

        def read(_: Job) -> tuple[list[Chat], list[Turn], bool]:
            messages = chats.messages(chat_id) if chat_id else []
            turns = [Turn(message, chats.reply(message)) for message in messages[-limit:]]
            return chats.all(), turns, len(messages) > limit

        def apply(found: tuple[list[Chat], list[Turn], bool]) -> None:
            self.chats, turns, self.has_earlier = found
            if ended is self._exchange:
                self._exchange = None
            if self.exchange and (first := self.exchange.question_id):
                turns = [turn for turn in turns if int(turn.message.id) < int(first)]
            self.turns = turns
            self.listed.emit()
            self.changed.emit()
            if chat_id and all(chat.id != chat_id for chat in self.chats):
                self._leave_vanished_chat()

        self.session.background.latest("chat", read, apply)

    def _leave_vanished_chat(self) -> None:
        texts = [self._drafts.get(_NEW), self._drafts.pop(self.chat_id or _NEW, "")]
        self._drafts[_NEW] = "\n\n".join(filter(None, texts))
        self.open(None)
