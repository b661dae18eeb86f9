"""Renders messages with the model's own chat template, and allows for its quirks."""

import re
from collections.abc import Iterable, Sequence

from nosce.engine.sandbox import Runaway, Sandbox, Turns
from nosce.engine.types import BadModel, Message

THINK, END_THINK = "<think>", "</think>"

_BREAK = "\ufdd0"  # A Unicode noncharacter, reserved for a program's internal use.
_SYSTEM, _HELLO = {"role": "system", "content": _BREAK}, {"role": "user", "content": "Hello"}


class ChatTemplate:
    """``thinks`` says whether the model has a thinking mode, between ``<think>`` tags."""

    def __init__(self, source: str, bos: str, eos: str, control_texts: Iterable[str]) -> None:
        self._sandbox = Sandbox(source, bos, eos)
        texts = [re.escape(text) for text in control_texts if len(text) > 1]
        self._control = re.compile(f"(?=(?:{'|'.join(texts)}))(.)" if texts else "(?!)(.)")
        self._has_system_role = _BREAK in self._probe([_SYSTEM, _HELLO])
        off, on = self._probe([_HELLO]), self._probe([_HELLO], thinking=True)
        # The tags alone say nothing: some templates only take them out of earlier turns.
        self.thinks = opens_reasoning(on) or (THINK in source and on != off)

    def render(
        self, messages: Sequence[Message], prefill: str = "", thinking: bool = False
    ) -> list[str]:
        """The prompt, in pieces to be tokenized one by one.

        It is cut inside each control token that a message spells out, so ``<|im_end|>`` in a
        message stays text and only the template's own become tokens.
        """
        turns = [
            {"role": message.role, "content": self._defuse(message.content)}
            for message in _alternating(messages, self._has_system_role)
        ]
        prompt = self._sandbox.render(turns, thinking)
        if opens_reasoning(prompt) and not thinking:
            prompt += f"\n{END_THINK}\n\n"
        return (prompt + self._defuse(prefill)).split(_BREAK)

    def pieces(self, text: str) -> list[str]:
        """A text with no template around it, cut as ``render`` cuts."""
        return self._defuse(text).split(_BREAK)

    def _defuse(self, text: str) -> str:
        return self._control.sub(rf"\1{_BREAK}", text.replace(_BREAK, ""))

    def _probe(self, turns: Turns, thinking: bool = False) -> str:
        """Empty if the template refuses these turns."""
        try:
            return self._sandbox.render(turns, thinking)
        except Runaway:
            raise
        except BadModel:
            return ""


def opens_reasoning(prompt: str) -> bool:
    """Whether the template has itself begun the model's reasoning, as some always do."""
    return prompt.rstrip().endswith(THINK)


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
