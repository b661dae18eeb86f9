"""Gets a reply out of the model, and redoes one that contradicts the record."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from nosce.answering import Strategy, chosen, requests_for, split_reasoning
from nosce.chat.identity import Stance
from nosce.chat.reply import Source
from nosce.engine import Completion, Engine, Priority, Request
from nosce.memory import Memory
from nosce.progress import OnProgress, ignore


@dataclass(frozen=True)
class Listener:
    """Callbacks that follow a reply, on the thread that asked for it.

    ``on_stored`` gets the user's message once it is safe on disk. ``on_restart`` means that the
    text so far is withdrawn; what ``on_text`` gets after the last one adds up to the reply.
    ``on_progress`` says what the message is waiting for, while it cannot be read yet.
    """

    on_stored: Callable[[Memory], None] = ignore
    on_text: Callable[[str], None] = ignore
    on_reasoning: Callable[[str], None] = ignore
    on_restart: Callable[[], None] = lambda: None
    on_progress: OnProgress = ignore


@dataclass(frozen=True)
class Draft:
    text: str
    reasoning: str
    completion: Completion
    source: Source = "model"


class Stream:
    """Brings the listener from the ``text`` that it has been shown to what it should now show.

    ``keep`` gets each piece before the listener does, and None for a restart.
    """

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.keep: Callable[[str | None], None] = ignore
        self.text = self._reasoning = ""

    def show(self, text: str) -> None:
        text = text.rstrip()
        if not text.startswith(self.text):
            self.keep(None)
            self._listener.on_restart()
            self.text = ""
        new, self.text = text[len(self.text) :], text
        if new:
            self.keep(new)
            self._listener.on_text(new)

    def think(self, reasoning: str) -> None:
        if len(reasoning) > len(self._reasoning):
            self._listener.on_reasoning(reasoning[len(self._reasoning) :])
            self._reasoning = reasoning


@dataclass(frozen=True)
class Drafter:
    """With ``held``, the text is not shown as it comes, because it may yet be replaced."""

    engine: Engine
    stream: Stream
    cancel: threading.Event | None
    held: bool
    lead: str = ""

    def draft(self, request: Request, stance: Stance, strategy: Strategy) -> Draft:
        for attempt, prefill in enumerate(stance.prefills):
            thinking = request.thinking and not prefill
            asked = replace(request, prefill=prefill, thinking=thinking)
            draft = self._attempt(requests_for(strategy, asked), stance.question)
            if draft.completion.finish == "cancelled":
                # Half a reply can look sound or faulty by chance; one that was never shown goes.
                return replace(draft, text="") if self.held else draft
            if not stance.fault(draft.text):
                return replace(draft, source="redone" if attempt else "model")
        if statement := stance.statement():
            return replace(draft, text=statement, source="record")
        return replace(draft, source="redone")

    def _attempt(self, requests: list[Request], question: str) -> Draft:
        prefill = heard = requests[0].prefill

        def hear(_: int, piece: str) -> None:
            nonlocal heard
            heard += piece
            reasoning, text = split_reasoning(heard)
            self.stream.think(reasoning)
            if not self.held:
                self.stream.show(self.lead + text)

        alone = len(requests) == 1
        completions = self.engine.generate(
            requests,
            priority=Priority.CHAT if alone else Priority.URGENT,
            on_text=hear if alone else None,
            cancel=self.cancel,
        )
        completion = chosen(question, completions)
        reasoning, text = split_reasoning(prefill + completion.text)
        return Draft(text.strip(), reasoning, completion)
