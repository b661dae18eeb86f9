"""A server's model as ``Writing`` needs it, with pieces of text in place of tokens."""

import threading
from collections.abc import Iterable, Sequence

from nosce.engine.markup import END_THINK, MARKER, THINK
from nosce.engine.remote.link import Properties, ServerLink
from nosce.engine.template import ChatTemplate
from nosce.engine.types import Message


class Vocabulary:
    """Prompts are rendered here, so that they are the same as a local model's.

    A server does not list its control tokens. So it is asked about each marker that comes up.
    """

    def __init__(self, link: ServerLink, properties: Properties) -> None:
        self._link, self._lock = link, threading.RLock()
        self._eos, source = properties.eos_token, properties.chat_template
        self._template = ChatTemplate(source, properties.bos_token, self._eos, ())
        self.markup = markup = self._template.markup
        self._seen: set[str] = set()
        self.controls: frozenset[str] = frozenset()
        written = (markup.opener, markup.between, markup.to_answer, *markup.ends)
        self._learn([source, properties.bos_token, self._eos, *written])
        # The server spells these out, which it otherwise leaves out of a reply.
        self.wanted = sorted(self.controls)
        self.end_texts = tuple(text for text in markup.ends if text not in self.controls)
        self._tags = {markup.opener: THINK, markup.closer: END_THINK}

    def prompt(
        self, messages: Sequence[Message], prefill: str = "", thinking: bool = False
    ) -> tuple[str, list[int]]:
        with self._lock:
            self._learn([prefill, *(message.content for message in messages)])
            pieces = self._template.render(messages, prefill, thinking)
        tokens = self.ids(pieces, first=True)
        doubled = len(tokens) > 1 and tokens[0] == tokens[1]  # The template wrote its own BOS.
        return "".join(pieces), tokens[doubled:]

    def ids(self, pieces: Iterable[str], *, first: bool = False) -> list[int]:
        return [
            token.id
            for number, piece in enumerate(pieces)
            for token in self._link.tokenize(piece, first=first and not number)
        ]

    def tokenize(self, text: str) -> list[str]:
        return [text] if text else []

    def continuation(self, text: str) -> list[str]:
        with self._lock:
            self._learn([text])
            return [*filter(None, self._template.pieces(text))]

    def piece(self, token: str) -> bytes:
        return (self._tags.get(token, "") if token in self.wanted else token).encode()

    def spelt(self, token: str) -> bytes:
        return token.encode()

    def ends_reply(self, token: str) -> bool:
        return token in self.wanted and token in (self._eos, *self.markup.ends)

    def _learn(self, texts: Iterable[str]) -> None:
        new = {marker for text in texts for marker in MARKER.findall(text)} - self._seen
        if new:
            pieces = (token.piece for token in self._link.tokenize("\n".join(new)))
            self.controls |= {piece for piece in pieces if isinstance(piece, str) and piece in new}
            self._template.add_controls(self.controls)
            self._seen |= new
