"""A reply's tokens as text, with any model's reasoning between ``<think>`` tags."""

from typing import Generic, Literal, Protocol, TypeVar

from nosce.engine.markup import END_THINK, GAP, THINK, Markup
from nosce.engine.text import TextStream
from nosce.engine.types import Finish, PromptTooLong, Request

Token = TypeVar("Token")


class Speller(Protocol[Token]):
    """What ``Model`` knows of tokens."""

    markup: Markup
    end_texts: tuple[str, ...]

    def tokenize(self, text: str) -> list[Token]: ...
    def continuation(self, text: str) -> list[Token]: ...
    def piece(self, token: Token) -> bytes: ...
    def spelt(self, token: Token) -> bytes: ...
    def ends_reply(self, token: Token) -> bool: ...


class Writing(Generic[Token]):
    """It adds to ``tokens`` what the model wrote, and the markup that is written for it.

    A reply is ``opening`` while its first tokens may yet begin a reasoning that nobody asked for.
    ``offsets`` has the start of each token in ``text``; ``finish`` is set once it is over.
    """

    def __init__(
        self, model: Speller[Token], request: Request, tokens: list[Token], room: int
    ) -> None:
        self._model, self._request, self._tokens = model, request, tokens
        self._markup = markup = model.markup
        self.finish: Finish | None = None
        self.offsets: list[int] = []
        self._unshown = ""
        self._held: list[Token] = []
        self._room = room
        self._left = min(request.max_tokens, room, len(model.continuation(request.forced)) or room)
        self._budget = request.thinking_budget if request.thinking else 0
        self._text = TextStream((*request.stop, *model.end_texts))
        bound = request.prefill or request.grammar or request.forced
        self.phase: Literal["opening", "reasoning", "answer"] = "answer" if bound else "opening"
        if request.thinking and markup.thinks:
            self._open()

    @property
    def text(self) -> str:
        return self._text.text

    @property
    def left(self) -> int:
        """The tokens that it can surely still take."""
        reasons = self.phase == "reasoning" and self._budget is not None
        return (self._budget or 0) if reasons else self._left

    def news(self) -> str:
        """The text that has become safe to show since the last call."""
        text, self._unshown = self._unshown, ""
        return text

    def add(self, token: Token) -> None:
        if self.phase == "reasoning":
            self._reason(token)
            return
        self._left -= 1
        self._held.append(token)
        ended = self._model.ends_reply(token)
        if not ended:
            self._tokens.append(token)
        if self.phase == "opening" and not ended:
            opener = self._markup.opener.encode()
            begun = b"".join(map(self._model.spelt, self._held)).lstrip()
            if begun.startswith(opener) and self._has_room_to_reason():
                self._left += len(self._held)
                self._room -= len(self._held)
                self.offsets += [0] * len(self._held)
                self._held.clear()
                self._open()
                return
            if opener.startswith(begun) and self._left > 0:
                return
        self._answer()
        if ended or self._text.stopped:
            self.finish = "stop"
        elif self._left < 1:
            self.finish = "length"

    def flush(self) -> None:
        self._answer()
        self._unshown += self._text.flush()

    def _has_room_to_reason(self) -> bool:
        return self._room > len(self._held) + len(closing(self._model, self._request))

    def _answer(self) -> None:
        self.phase = "answer" if self._held else self.phase
        for token in self._held:
            self.offsets.append(self._text.length)
            if not (self._model.ends_reply(token) or self._text.stopped):
                self._unshown += self._text.feed(self._model.piece(token))
        self._held.clear()

    def _open(self) -> None:
        self.phase = "reasoning"
        self._room -= len(closing(self._model, self._request))
        self._left = min(self._left, self._room)
        if self._budget is not None:  # Where the context is short, the answer's room comes first.
            self._budget = min(self._budget, self._room - self._left)
        if self._request.thinking:
            self._unshown += self._text.begin_part(THINK, (self._markup.closer, END_THINK))
        if self._budget is not None and self._budget < 1:
            self.close()

    def _reason(self, token: Token) -> None:
        self.offsets.append(self._text.length)
        spelt = self._model.spelt(token)
        closes = spelt == self._markup.closer.encode()
        if not (ended := self._model.ends_reply(token)):
            self._tokens.append(token)
            self._unshown += self._text.feed(spelt if closes else self._model.piece(token))
        if self._budget is None:
            self._left -= 1
        else:
            self._budget -= 1
        if ended or self._text.stopped or self._budget == 0:
            self.close()
        if self._left < 1:
            self.finish = "length"

    def close(self) -> None:
        """End the reasoning."""
        itself = self._text.stopped == self._markup.closer
        self._tokens += closing(self._model, self._request, after_closer=itself)
        self.phase = "answer"
        stops = (*self._request.stop, *self._model.end_texts)
        self._unshown += self._text.begin_part(END_THINK + GAP if self.text else "", stops)


def check_room(needed: int, context: int) -> None:
    if needed >= context:
        raise PromptTooLong(
            f"The prompt has {needed:,} tokens, and the model's context holds {context:,}."
        )


def closing(model: Speller[Token], request: Request, *, after_closer: bool = False) -> list[Token]:
    """The tokens that lead from reasoning to the first free one of the answer."""
    markup = model.markup
    text = markup.between.partition(markup.closer)[2] if after_closer else markup.between
    return model.tokenize(text) + model.continuation(request.prefill)
