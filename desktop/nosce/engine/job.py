"""One request on its way to a completion. Worker process only."""

import time
from collections import deque
from collections.abc import Callable

from nosce.engine.model import Model
from nosce.engine.protocol import Answer, Generate, Piece
from nosce.engine.sampler import Logits, Sampler, odds
from nosce.engine.template import END_THINK, THINK, opens_reasoning
from nosce.engine.text import TextStream
from nosce.engine.types import Completion, Finish, Priority, PromptTooLong
from nosce.errors import NosceError

_GAP = "\n\n"
# Each piece of a reply wakes three threads, which take a core from the model.
_PIECE_SECONDS = 0.06


class Reading:
    """Tokens to be read into the cache. It ends where a ``Job`` would begin its reply."""

    priority, position = Priority.CHAT, 0

    def __init__(self, call: int, tokens: list[int], send: Callable[[Answer], None]) -> None:
        self.call, self.tokens, self._send = call, tokens, send
        self.done, self.cached_tokens = False, 0

    def advance(self, logits: Logits) -> None:
        self.finish("stop")

    def finish(self, finish: Finish) -> None:
        self.end(len(self.tokens))

    def end(self, result: int | NosceError) -> None:
        self.done = True
        self._send(Answer(self.call, 0, result))


class Job:
    def __init__(
        self, model: Model, order: Generate, position: int, send: Callable[[Answer], None]
    ) -> None:
        self.call = order.call
        self.priority = order.priority
        self.done = False
        self.cached_tokens = 0
        self._model, self._send = model, send
        self.position, self._streams = position, order.stream
        self._request = request = order.requests[position]
        budget = request.thinking_budget if request.thinking and model.thinks else None
        self._reasoning = budget is not None
        self._prompt, self.tokens = model.prompt(
            request.messages, "" if self._reasoning else request.prefill, request.thinking
        )
        self._closing: list[int] = []
        if self._reasoning:
            self._open_reasoning()
        self._prompt_tokens = len(self.tokens)
        room = model.info.context - self._prompt_tokens - len(self._closing)
        if room < 1:
            raise PromptTooLong(
                f"The prompt has {self._prompt_tokens + len(self._closing):,} tokens, and the "
                f"model's context holds {model.info.context:,}."
            )
        self._forced = deque(model.continuation(request.forced))
        self._answer_left = min(request.max_tokens, room, len(self._forced) or room)
        # Where the context is short, the answer's room comes first.
        self._reasoning_left = min(budget or 0, room - self._answer_left)
        self._text = TextStream((END_THINK,) if self._reasoning else request.stop)
        self._begun = deque(order.begun[position])
        self._unsent: list[int] = []
        self._unshown, self._next_piece = "", 0.0
        self._logprobs: list[float] = []
        self._rivals: list[tuple[tuple[str, float], ...]] = []
        self._offsets: list[int] = []
        self._produced = 0
        self._started = 0.0
        self._sampler = Sampler(model, request)
        if request.thinking and opens_reasoning(self._prompt):
            self._show(self._text.feed(THINK.encode()))
        if self._reasoning and self._reasoning_left < 1:
            self._close_reasoning()

    def advance(self, logits: Logits) -> None:
        """Choose the token that follows ``tokens``."""
        self._started = self._started or time.perf_counter()
        token = self._choose(logits)
        if token is None:
            self.finish("stop")
            return
        self._produced += 1
        if self._request.logprobs or self._request.forced:
            logprob, rivals = odds(logits, token)
            pieces = ((self._model.piece(t).decode(errors="replace"), p) for t, p in rivals)
            self._logprobs.append(logprob)
            self._rivals.append(tuple(pieces))
            self._offsets.append(self._text.length)
        if not (ended := self._model.ends_reply(token)):
            self.tokens.append(token)
            self._show(self._text.feed(self._model.piece(token)))
        if self._reasoning:
            self._reasoning_left -= 1
            if ended or self._text.stopped or self._reasoning_left < 1:
                self._close_reasoning()
            return
        self._answer_left -= 1
        if ended or self._text.stopped:
            self.finish("stop")
        elif self._answer_left < 1:
            self.finish("length")

    def finish(self, finish: Finish) -> None:
        self._show(self._text.flush(), last=True)
        self.end(
            Completion(
                text=self._text.text,
                finish=finish,
                prompt=self._prompt,
                prompt_tokens=self._prompt_tokens,
                cached_tokens=min(self.cached_tokens, self._prompt_tokens),
                tokens=self._produced,
                seconds=time.perf_counter() - self._started if self._started else 0.0,
                logprobs=tuple(self._logprobs),
                offsets=tuple(self._offsets),
                rivals=tuple(self._rivals),
            )
        )

    def end(self, result: Completion | NosceError) -> None:
        self.done = True
        self._sampler.close()
        self._send(Answer(self.call, self.position, result))

    def _choose(self, logits: Logits) -> int | None:
        if self._forced and not self._reasoning:
            return self._forced.popleft()
        if self._begun:
            return self._sampler.accept(self._begun.popleft(), free=self._reasoning)
        token = self._sampler.choose(logits, free=self._reasoning)
        if token is not None:
            self._unsent.append(token)
        return token

    def _open_reasoning(self) -> None:
        """Done for the model, so that there is no doubt where its answer starts."""
        if not opens_reasoning(self._prompt):
            self._prompt += f"{THINK}\n"
            self.tokens += self._model.tokenize(f"{THINK}\n")
        self._closing = self._model.tokenize(f"\n{END_THINK}{_GAP}")
        self._closing += self._model.continuation(self._request.prefill)

    def _close_reasoning(self) -> None:
        if self._text.stopped:  # It wrote the tag itself.
            self.tokens += self._model.tokenize(_GAP)
            self.tokens += self._model.continuation(self._request.prefill)
        else:
            self.tokens += self._closing
        self._reasoning = False
        self._show(self._text.begin_part(END_THINK + _GAP, self._request.stop))

    def _show(self, text: str, *, last: bool = False) -> None:
        self._unshown += text if self._streams else ""
        if self._unshown and (last or time.perf_counter() >= self._next_piece):
            self._send(Answer(self.call, self.position, Piece(self._unshown, tuple(self._unsent))))
            self._unsent.clear()
            if self.priority == Priority.CHAT and self._unshown.strip():
                self._next_piece = time.perf_counter() + _PIECE_SECONDS
            self._unshown = ""
