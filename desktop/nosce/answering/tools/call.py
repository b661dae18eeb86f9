"""What a tool hands back, and the skills that tools stand in for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Tool = Literal["calculator", "letter counter", "calendar", "list tool", "unit converter"]

SKILLS: Mapping[str, str] = {
    "addition": "adding numbers this size",
    "subtraction": "subtracting numbers this size",
    "multiplication": "multiplying numbers this size",
    "division": "dividing numbers this size",
    "largest-number": "comparing numbers this size",
    "count-letters": "counting letters",
    "count-one-letter": "counting how often a letter appears",
    "spell": "spelling out words this long",
    "reverse-word": "spelling words this long backwards",
    "nth-letter": "picking out a letter by its place",
    "weekday": "working out days of the week",
    "add-days": "counting days between dates",
    "sort-numbers": "sorting this many numbers",
    "sort-words": "putting this many words in alphabetical order",
    "reverse-list": "reversing a list this long",
    "count-items": "counting the items in a list this long",
    "convert-units": "converting these units",
}
"""For each skill, named after the task that measures it, the end of "I'm unreliable at ..."."""


@dataclass(frozen=True)
class ToolCall:
    """A question that a tool has answered exactly."""

    tool: Tool
    needs: tuple[tuple[str, int], ...]
    """Each skill that answering unaided would take, with its size, the largest first.

    A larger size is harder. Sizes compare within one skill only.
    """
    answer: str
    """The bare result. A rounded one starts with "≈"."""
    sentence: str
    """A whole reply that shows what was computed, and ends with the result."""
