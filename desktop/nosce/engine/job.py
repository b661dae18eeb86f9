"""One request on its way to a completion. Worker process only."""

import time
from collections.abc import Callable

from nosce.engine.model import Model
from nosce.engine.protocol import Answer, Generate
from nosce.engine.sampler import Logits, Sampler, log_probability
from nosce.engine.template import opens_reasoning
from nosce.engine.text import TextStream
from nosce.engine.types import Completion, Finish, PromptTooLong
from nosce.errors import NosceError


class Job:
    def __init__(
        self, model: Model, order: Generate, position: int, send: Callable[[Answer], None]
    ) -> None:
        self.call = order.call
        self.priority = order.priority
        self.done = False
        self.cached_tokens = 0
        self._model, self._send = model, send
        self._position, self._streams = position, order.stream
        self._request = request = order.requests[position]
        self._prompt, self.tokens = model.prompt(
            request.messages, request.prefill, request.thinking
        )
        self._prompt_tokens = len(self.tokens)
        room = model.info.context - self._prompt_tokens
        if room < 1:
            raise PromptTooLong(
                f"The prompt has {self._prompt_tokens:,} tokens, and the model's context holds "
                f"{model.info.context:,}."
            )
        self._forced = model.continuation(request.forced)
        self._limit = min(request.max_tokens, room, len(self._forced) or room)
        self._text = TextStream(request.stop)
        self._logprobs: list[float] = []
        self._offsets: list[int] = []
        self._produced = 0
        self._started = 0.0
        self._sampler = Sampler(model, request)
        if request.thinking and opens_reasoning(self._prompt):
            self._show(self._text.feed(b"<think>"))

    def advance(self, logits: Logits) -> None:
        """Choose the token that follows ``tokens``."""
        self._started = self._started or time.perf_counter()
        token = self._forced[self._produced] if self._forced else self._sampler.choose(logits)
        if token is None:
            self.finish("stop")
            return
        self._produced += 1
        if self._request.logprobs or self._forced:
            self._logprobs.append(log_probability(logits, token))
            self._offsets.append(self._text.length)
        if self._model.ends_reply(token):
            self.finish("stop")
            return
        self.tokens.append(token)
        self._show(self._text.feed(self._model.piece(token)))
        if self._text.stopped:
            self.finish("stop")
        elif self._produced >= self._limit:
            self.finish("length")

    def finish(self, finish: Finish) -> None:
        self._show(self._text.flush())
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
            )
        )

    def end(self, result: Completion | NosceError) -> None:
        self.done = True
        self._sampler.close()
        self._send(Answer(self.call, self._position, result))

    def _show(self, text: str) -> None:
        if text and self._streams:
            self._send(Answer(self.call, self._position, text))
