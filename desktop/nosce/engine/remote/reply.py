"""One request, on its way to a completion on a server."""

import contextlib
import math
import time
from collections.abc import Callable
from dataclasses import asdict, replace

from nosce.engine.remote.link import Event, ServerLink
from nosce.engine.remote.vocabulary import Vocabulary
from nosce.engine.types import PENALTY_WINDOW, RIVALS, Completion, Finish, Request
from nosce.engine.writing import Writing, check_room

_FORCING_BIAS = 1000
_MOST_SEED = 2**32 - 1
# A server's own defaults must not reach a trial.
_NEUTRAL = {
    "samplers": ["penalties", "top_k", "top_p", "min_p", "temperature"],
    "repeat_last_n": PENALTY_WINDOW,
    "mirostat": 0,
    "dynatemp_range": 0,
}


class RemoteReply:
    """Setting ``ending`` ends it at the server's next word. ``so_far`` is safe on any thread."""

    def __init__(
        self, link: ServerLink, vocabulary: Vocabulary, request: Request, context: int
    ) -> None:
        self.ending: Finish | None = None
        self._link, self._vocabulary, self._request = link, vocabulary, request
        self._context = context
        self._prompt = ""
        self._tokens: list[int] = []
        self._written: list[str] = []
        self._writing: Writing[str] | None = None
        self._logprobs: list[float] = []
        self._rivals: list[tuple[tuple[str, float], ...]] = []
        self._produced = self._cached = 0
        self._started = 0.0

    def run(self, show: Callable[[str], None]) -> Completion:
        request, vocabulary = self._request, self._vocabulary
        reasons = request.thinking and vocabulary.markup.thinks
        prefill = "" if reasons else request.prefill
        self._prompt, self._tokens = vocabulary.prompt(request.messages, prefill, request.thinking)
        check_room(len(self._tokens), self._context)
        room = self._context - len(self._tokens)
        if request.forced:
            return self._score(room)
        writing = self._writing = Writing(vocabulary, request, self._written, room)
        while not (writing.finish or self.ending):
            self._write(writing, show)
        writing.flush()
        show(writing.news())
        return self.so_far(writing.finish or self.ending or "stop")

    def so_far(self, finish: Finish) -> Completion:
        """A server that drafts tokens gives no probabilities for them, and then none count."""
        writing, whole = self._writing, len(self._logprobs) == self._produced
        logprobs = tuple(self._logprobs) if whole else ()
        return Completion(
            writing.text if writing else "",
            finish,
            self._prompt,
            prompt_tokens=len(self._tokens),
            cached_tokens=min(self._cached, len(self._tokens)),
            tokens=self._produced,
            seconds=time.perf_counter() - self._started if self._started else 0.0,
            logprobs=logprobs,
            offsets=tuple(writing.offsets[: len(logprobs)]) if writing else (),
            rivals=tuple(self._rivals[: len(logprobs)]),
        )

    def _write(self, writing: Writing[str], show: Callable[[str], None]) -> None:
        """As far as the next start or end of a reasoning, where the request changes."""
        request, reasoning = self._request, writing.phase == "reasoning"
        sampling = asdict(request.sampling)
        sampling["seed"] = -1 if sampling["seed"] is None else sampling["seed"] % _MOST_SEED
        body = {
            "prompt": self._tokens + self._vocabulary.ids(filter(None, ["".join(self._written)])),
            "n_predict": max(1, writing.left),
            "n_probs": (RIVALS + 1) * request.logprobs,
            "grammar": "" if reasoning else request.grammar or "",
            "preserved_tokens": self._vocabulary.wanted,
        }
        with contextlib.closing(self._link.complete(body | sampling | _NEUTRAL)) as events:
            for event in events:
                written = len(self._written)
                if event.prompt_progress:
                    self._cached = self._cached or event.prompt_progress.cache
                elif event.stop and reasoning:
                    writing.close()
                elif event.stop:
                    writing.finish = "length" if event.stop_type == "limit" else "stop"
                elif event.tokens:
                    self._note(event)
                    writing.add(event.content)
                    show(writing.news())
                turned = reasoning != (writing.phase == "reasoning") or self._written[written + 1 :]
                if writing.finish or self.ending or turned:
                    return

    def _note(self, event: Event) -> None:
        self._started = self._started or time.perf_counter()
        self._produced += 1
        for odds in event.completion_probabilities[:1]:
            rivals = [each for each in odds.top_logprobs if each.id != odds.id][:RIVALS]
            self._logprobs.append(odds.logprob)
            self._rivals.append(tuple((each.token, math.exp(each.logprob)) for each in rivals))

    def _score(self, room: int) -> Completion:
        """A server scores no prompt, so it is made to choose each token in turn.

        It gives nothing for a token that is only part of a character, which counts as certain.
        """
        request, vocabulary = self._request, self._vocabulary
        forced = vocabulary.ids(vocabulary.continuation(request.forced))
        forced, text, logprobs = forced[: min(request.max_tokens, room)], "", []
        for number, token in enumerate(forced):
            if self.ending:
                break
            body = {"prompt": self._tokens + forced[:number], "n_predict": 1, "n_probs": 1}
            body |= {"temperature": 0, "logit_bias": [[token, _FORCING_BIAS]]}
            events = [*self._link.complete(body | _NEUTRAL)]
            text += "".join(event.content for event in events)
            logprobs.append(sum(o.logprob for e in events for o in e.completion_probabilities))
        scored = self.so_far(self.ending or "length")
        return replace(scored, text=text, tokens=len(logprobs), logprobs=tuple(logprobs))
