"""Exact tools, for questions that code answers better than a model. Nothing is ever executed."""

from datetime import date

from nosce.answering.tools import arithmetic, dates, letters, lists, stories, units
from nosce.answering.tools.call import SKILLS, ToolCall
from nosce.answering.tools.request import Request, readings

__all__ = ["SKILLS", "ToolCall", "find_tool_call"]

# A pattern that ignores case takes these for i and s, and finds a word in no table. They cannot be
# folded beforehand, since they may be in a word that is to be spelt.
_LOOKALIKES = frozenset("İıſ")


def find_tool_call(message: str, today: date | None = None) -> ToolCall | None:
    """A tool's answer, if the message asks for one exact result and for nothing else.

    ``today`` anchors "in 90 days" and the like. It defaults to this computer's date.
    """
    for request in readings(message):
        try:
            if call := _answer(request, today or date.today()):
                return call
        except (KeyError, ValueError):
            if _LOOKALIKES.isdisjoint(request.text):
                raise
    return None


def _answer(request: Request, today: date) -> ToolCall | None:
    return (
        arithmetic.answer(request)
        or letters.answer(request)
        or dates.answer(request, today)
        or units.answer(request)
        or lists.answer(request)
        or stories.answer(request)
    )
