"""Renders messages with the model's own chat template, which is untrusted code."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NoReturn

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from nosce.engine.types import Message
from nosce.errors import NosceError

_BREAK = "\ufdd0"  # A Unicode noncharacter, reserved for a program's internal use.
_TRAINING_TAGS = re.compile(r"(\{%-?)\s*(end)?generation\s*(-?%\})")


class ChatTemplate:
    def __init__(self, source: str, bos: str, eos: str, control_texts: Iterable[str]) -> None:
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.filters["tojson"] = _to_json
        environment.globals.update(
            bos_token=bos,
            eos_token=eos,
            raise_exception=_refuse,
            strftime_now=lambda pattern: datetime.now().strftime(pattern),
        )
        try:
            self._template = environment.from_string(_TRAINING_TAGS.sub(_as_plain_block, source))
        except jinja2.TemplateError as error:
            raise NosceError(f"The model's chat template cannot be read: {error}") from error
        texts = [re.escape(text) for text in control_texts if len(text) > 1]
        self._control = re.compile(f"(?=(?:{'|'.join(texts)}))(.)" if texts else "(?!)(.)")
        self._has_system_role = self._keeps_system_message()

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
        try:
            prompt = self._render(turns, thinking)
        except Exception as error:  # A template can raise anything.
            raise NosceError(f"The model's chat template failed: {error}") from error
        if opens_reasoning(prompt) and not thinking:
            prompt += "\n</think>\n\n"
        return (prompt + self._defuse(prefill)).split(_BREAK)

    def pieces(self, text: str) -> list[str]:
        """A text with no template around it, cut as ``render`` cuts."""
        return self._defuse(text).split(_BREAK)

    def _render(self, turns: list[dict[str, str]], thinking: bool = False) -> str:
        return self._template.render(
            messages=turns, add_generation_prompt=True, enable_thinking=thinking
        )

    def _defuse(self, text: str) -> str:
        return self._control.sub(rf"\1{_BREAK}", text.replace(_BREAK, ""))

    def _keeps_system_message(self) -> bool:
        turns = [{"role": "system", "content": _BREAK}, {"role": "user", "content": "Hello"}]
        try:
            return _BREAK in self._render(turns)
        except Exception:
            return False


def opens_reasoning(prompt: str) -> bool:
    """Whether the template has itself begun the model's reasoning, as some always do."""
    return prompt.rstrip().endswith("<think>")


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


def _as_plain_block(tag: re.Match[str]) -> str:
    return f"{tag[1]} {'endif' if tag[2] else 'if true'} {tag[3]}"


def _to_json(value: Any, **options: Any) -> str:
    return json.dumps(value, **{"ensure_ascii": False, **options})


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)
