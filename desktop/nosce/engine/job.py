"""One request on its way to a completion. Worker process only."""

import time
from collections import deque
from collections.abc import Callable
from itertools import islice

from nosce.engine.guessing import LONGEST, Copier, Guess, HitRates
from nosce.engine.model import Model
from nosce.engine.protocol import Answer, Generate, Piece
from nosce.engine.sampler import Logits, Sampler, odds
from nosce.engine.types import Completion, Finish, Priority
from nosce.engine.writing import Writing, check_room, closing
from nosce.errors import NosceError

# Each piece of a reply wakes three threads, which take a core from the model.
_PIECE_SECONDS = 0.06


class Reading:
    """Tokens to be read into the cache. It ends where a ``Job`` would begin its reply."""

    priority, position = Priority.CHAT, 0

    def __init__(
        self, call: int, tokens: list[int], anchor: int, send: Callable[[Answer], None]
    ) -> None:
        self.call, self.tokens, self.anchor, self._send = call, tokens, anchor, send
        self.done, self.cached_tokens = False, 0

    def guess(self, rates: HitRates) -> Guess:
        return Guess()

    def advance(self, logits: Logits) -> None:
        self.finish("stop")

    def finish(self, finish: Finish) -> None:
        self.end(len(self.tokens))

    def end(self, result: int | NosceError) -> None:
        self.done = True
        self._send(Answer(self.call, 0, result))


class Job:
    """The chat's next prompt will share at least the first ``anchor`` tokens, if that is not 0.

    ``size`` is the most tokens that it may come to.
    """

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
        reasons = request.thinking and model.markup.thinks
        self._prompt, self.tokens = model.prompt(
            request.messages, "" if reasons else request.prefill, request.thinking
        )
        self._prompt_tokens = len(self.tokens)
        to_close = len(closing(model, request))
        check_room(self._prompt_tokens + to_close * reasons, model.info.context)
        budget = (request.thinking_budget or 0) * request.thinking
        most = self._prompt_tokens + budget + 2 * to_close + request.max_tokens
        self.size = min(most, model.info.context)
        self.anchor = model.anchor(request.messages[:-1]) if self.priority == Priority.CHAT else 0
        self._forced = deque(model.continuation(request.forced))
        self._begun = deque(order.begun[position])
        self._unsent: list[int] = []
        self._unshown, self._next_piece = "", 0.0
        self._logprobs: list[float] = []
        self._rivals: list[tuple[tuple[str, float], ...]] = []
        self._produced = 0
        self._started = 0.0
        self._sampler = Sampler(model, request)
        self._copier = Copier()
        self._writing = Writing(model, request, self.tokens, self.size - self._prompt_tokens)

    def guess(self, rates: HitRates) -> Guess:
        """The tokens that may follow ``tokens``."""
        most = max(0, min(LONGEST, self._writing.left - 1))
        if known := [*islice(self._dictated(), most)]:
            return Guess(known, [1.0] * len(known))
        return self._copier.guess(self.tokens, most, rates).padded(most, self.tokens[-1])

    def advance(self, logits: Logits) -> None:
        """Choose the token that follows ``tokens``."""
        self._started = self._started or time.perf_counter()
        if self._model.suppressed:
            logits[self._model.suppressed] = -float("inf")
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
        self._writing.add(token)
        if self._writing.finish:
            self.finish(self._writing.finish)
        else:
            self._show()

    def finish(self, finish: Finish) -> None:
        self._writing.flush()
        self._show(last=True)
        self.end(
            Completion(
                text=self._writing.text,
                finish=finish,
                prompt=self._prompt,
                prompt_tokens=self._prompt_tokens,
                cached_tokens=min(self.cached_tokens, self._prompt_tokens),
                tokens=self._produced,
                seconds=time.perf_counter() - self._started if self._started else 0.0,
                logprobs=tuple(self._logprobs),
                offsets=tuple(self._writing.offsets[: len(self._logprobs)]),
                rivals=tuple(self._rivals),
            )
        )

    def end(self, result: Completion | NosceError) -> None:
        self.done = True
        self._sampler.close()
        self._send(Answer(self.call, self.position, result))

    def _dictated(self) -> deque[int]:
        return self._forced if self._forced and self._writing.phase != "reasoning" else self._begun

    def _choose(self, logits: Logits) -> int | None:
        free = self._writing.phase == "reasoning"
        if self._forced and not free:
            return self._forced.popleft()
        if self._begun:
            return self._sampler.accept(self._begun.popleft(), free=free)
        token = self._sampler.choose(logits, free=free)
        if token is not None:
            self._unsent.append(token)
        return token

    def _show(self, *, last: bool = False) -> None:
        news = self._writing.news()
        self._unshown += news if self._streams else ""
        if self._unshown and (last or time.perf_counter() >= self._next_piece):
            self._send(Answer(self.call, self.position, Piece(self._unshown, tuple(self._unsent))))
            self._unsent.clear()
            if self.priority == Priority.CHAT and self._unshown.strip():
                self._next_piece = time.perf_counter() + _PIECE_SECONDS
            self._unshown = ""
