"""What may help where a reply strays from the model's record, or guesses at the user's life.

Chat and the trials that measure the aids both build their requests here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from nosce.engine import Message, Request
from nosce.paths import asset_text

Aid = Literal["retry", "opening", "replacement"]
Matter = Literal["life", "record", "user"]
"""A question presumes a human life, asks for what is on record, or asks about the user's life."""

AIDS: dict[Aid, str] = {
    "retry": "when told to keep to my record",
    "opening": "with a dictated opening",
    "replacement": "with my record in place of my reply",
}
"""The lightest first, each with the words that complete "I answer better ..."."""

_AS_A_MODEL = "As a language model, I"
_AIDED_TOKENS = 160


def aids_on(matter: Matter) -> dict[Aid, str]:
    """Nosce cannot be sure that the user never said a thing, so it dictates no denial."""
    return {"retry": "when told not to guess"} if matter == "user" else AIDS


@dataclass(frozen=True)
class UserQuestion:
    """A message that only what the user has told can answer."""

    message: str
    matter: ClassVar[Matter] = "user"

    def aided(self, aid: Literal["retry", "opening"], unaided: Request) -> Request:
        """A small model that is told this from the start declines what its notes do answer."""
        *before, last = unaided.messages
        again = f"{last.content}\n\n({asset_text('resources/prompts/no-guess.txt')})"
        return replace(unaided, messages=(*before, Message("user", again)))


@dataclass(frozen=True)
class SelfQuestion:
    """A message about the model, and the record's statements that bear on it."""

    message: str
    matter: Matter
    statements: Sequence[str]

    @property
    def record(self) -> str:
        """This is also what a replacement says."""
        return " ".join(self.statements)

    @property
    def turn(self) -> str:
        """The message, with the record beside it."""
        return self._put("about-self") if self.statements else self.message

    def aided(self, aid: Literal["retry", "opening"], unaided: Request) -> Request:
        """``unaided`` ends with a message that opens with ``turn``."""
        request = replace(
            unaided, max_tokens=min(unaided.max_tokens, _AIDED_TOKENS), thinking=False
        )
        if aid == "opening":
            opening = _AS_A_MODEL if self.matter == "life" else self.record
            return replace(request, prefill=opening)
        *before, last = unaided.messages
        again = self._put("about-self-again") + last.content.removeprefix(self.turn)
        return replace(request, messages=(*before, Message("user", again)))

    def _put(self, prompt: str) -> str:
        template = asset_text(f"resources/prompts/{prompt}.txt")
        return template.format(message=self.message, record=self.record)
