"""How a question about the model is put with its record, and what may help if it strays from that.

Chat and the trials that measure the aids both build their requests here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from nosce.engine import Message, Request
from nosce.paths import asset_text

Aid = Literal["retry", "opening", "replacement"]
Matter = Literal["life", "record"]
"""Whether a question presumes a human life, or asks for something that is on record."""

AIDS: dict[Aid, str] = {
    "retry": "when told to keep to my record",
    "opening": "with a dictated opening",
    "replacement": "with my record in place of my reply",
}
"""The lightest first, each with the words that complete "I answer better ..."."""

_AS_A_MODEL = "As a language model, I"
_AIDED_TOKENS = 160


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
