"""Renders messages with the model's own chat template, and allows for its quirks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from nosce.engine.markup import OFF, Turn, read_markup
from nosce.engine.sandbox import Runaway, Sandbox
from nosce.engine.types import BadModel, Message

_BREAK = "\ufdd0"  # A Unicode noncharacter, reserved for a program's internal use.
_SYSTEM, _HELLO = {"role": "system", "content": _BREAK}, {"role": "user", "content": "Hello"}


class ChatTemplate:
    def __init__(self, source: str, bos: str, eos: str, control_texts: Iterable[str]) -> None:
        self._sandbox = Sandbox(source, bos, eos)
        # Some vocabularies have thousands, but few beginnings and lengths.
        self._controls: set[str] = set()
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self.add_controls(control_texts)
        self._has_system_role = _BREAK in self._probe([_SYSTEM, _HELLO], OFF)
        self.markup = read_markup(self._probe, [_SYSTEM] if self._has_system_role else [])

    @property
    def thinks(self) -> bool:
        return self.markup.thinks

    def add_controls(self, texts: Iterable[str]) -> None:
        self._controls |= {text for text in texts if len(text) > 1}
        for text in self._controls:
            self._lengths[text[:2]].add(len(text))
        starts = (f"{re.escape(pair[0])}(?={re.escape(pair[1])})" for pair in self._lengths)
        self._start = re.compile("|".join(starts) or "(?!)")

    def render(
        self, messages: Sequence[Message], prefill: str = "", thinking: bool = False
    ) -> list[str]:
        """The prompt, up to the start of the reasoning or else of the answer, in pieces.

        They are tokenized one by one. It is cut inside each control token that a message spells
        out, so ``<|im_end|>`` in a message stays text and only the template's own become tokens.
        """
        markup = self.markup
        turns = [
            {"role": message.role, "content": self._defuse(message.content)}
            | (markup.fields if message.role == "assistant" else {})
            for message in _alternating(messages, self._has_system_role)
        ]
        opening = markup.to_reasoning if thinking and markup.thinks else markup.to_answer
        prompt = self._sandbox.render(turns, markup.on if thinking else OFF)
        return (prompt + opening + self._defuse(prefill)).split(_BREAK)

    def pieces(self, text: str) -> list[str]:
        """A text with no template around it, cut as ``render`` cuts."""
        return self._defuse(text).split(_BREAK)

    def _defuse(self, text: str) -> str:
        def cut(found: re.Match[str]) -> str:
            at, whole = found.start(), found.string
            texts = (whole[at : at + length] for length in self._lengths[whole[at : at + 2]])
            return found[0] if self._controls.isdisjoint(texts) else found[0] + _BREAK

        return self._start.sub(cut, text.replace(_BREAK, ""))

    def _probe(self, turns: list[Turn], variables: Mapping[str, object]) -> str:
        """Empty if the template refuses these turns."""
        try:
            return self._sandbox.render(turns, variables)
        except Runaway:
            raise
        except BadModel:
            return ""


def _alternating(messages: Sequence[Message], has_system_role: bool) -> list[Message]:
    """The shape that every template accepts: a system message first, then user and assistant."""
    turns: list[Message] = []
    for message in messages:
        role = message.role
        if role == "system" and (turns or not has_system_role):
            role = "user"
        if role == "assistant" and (not turns or turns[-1].role == "system"):
            turns.append(Message("user", ""))
        if turns and turns[-1].role == role:
            turns[-1] = Message(role, f"{turns[-1].content}\n\n{message.content}")
        else:
            turns.append(Message(role, message.content))
    return turns
