"""How a model marks its reasoning and its answer, as its own chat template writes them.

The template is given turns with placeholders, and what it puts around them is read off.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

THINK, END_THINK = "<think>", "</think>"
GAP = "\n\n"

Turn = dict[str, Any]
Render = Callable[[list[Turn], Mapping[str, object]], str]
"""Gives the prompt for these turns and variables, or nothing if the template refuses them."""

OFF: Mapping[str, object] = {"enable_thinking": False, "thinking": False}
_ON: Mapping[str, object] = {"enable_thinking": True, "thinking": True}
_WITH_EFFORT = {**_ON, "reasoning_effort": "high"}
_WHOLE = {"add_generation_prompt": False}

_ASKED, _REASONED, _ANSWERED, _ASKED_AGAIN = (f"\ufdd1{letter}\ufdd1" for letter in "abcd")
MARKER = re.compile(r"<[^<>\n]+>|\[[^\[\]\n]+\]")
_ANSWER: Turn = {"role": "assistant", "content": _ANSWERED}
_NO_REASONING: Turn = {"reasoning_content": ""}
# The ways in which templates take a turn's reasoning.
_WITH_REASONING: tuple[Turn, ...] = (
    dict.fromkeys(("reasoning_content", "reasoning", "thinking"), _REASONED),
    {"content": [{"type": "thinking", "thinking": _REASONED}, {"type": "text", "text": _ANSWERED}]},
    {
        "content": {
            "blocks": [
                {"type": "thoughts", "text": _REASONED},
                {"type": "response", "text": _ANSWERED},
            ]
        }
    },
)
# Asked for in a template's prose, and so not to be read off.
_FINAL, _END_FINAL = "[BEGIN FINAL RESPONSE]", "[END FINAL RESPONSE]"


@dataclass(frozen=True)
class Markup:
    """``to_reasoning`` and ``to_answer`` follow a prompt, made with ``on`` or with ``OFF``.

    ``opener`` is how a model begins to reason of its own accord. ``between`` leads from reasoning
    to the answer, and each of the ``ends`` follows an answer. An earlier reply needs ``fields``.
    """

    thinks: bool = False
    on: Mapping[str, object] = field(default_factory=lambda: _ON)
    to_reasoning: str = ""
    to_answer: str = ""
    opener: str = THINK
    between: str = f"\n{END_THINK}{GAP}"
    ends: tuple[str, ...] = ()
    fields: Turn = field(default_factory=dict)

    @property
    def closer(self) -> str:
        """What the model writes to end its reasoning."""
        return _first_marker(self.between)


def read_markup(render: Render, lead: list[Turn]) -> Markup:
    """``lead`` is the system message, if the template takes one."""
    asked = [*lead, {"role": "user", "content": _ASKED}]

    def tail(variables: Mapping[str, object], *turns: Turn) -> str:
        return render([*asked, *turns], variables).partition(_ASKED)[2]

    again = {"role": "user", "content": _ASKED_AGAIN}
    fields = {} if tail(OFF, _ANSWER, again) else _NO_REASONING
    past, _, gap = tail(OFF, _ANSWER | fields, again).partition(_ANSWERED)
    last = tail({**OFF, **_WHOLE}, _ANSWER | fields).partition(_ANSWERED)[2]
    ends = [_first_marker(text) for text in (gap.partition(_ASKED_AGAIN)[0], last)]
    off, on = tail(OFF), tail(_ON)

    markup = next(_written(tail), None) or _implied(off, on, past)
    if not markup and _FINAL in render(asked, OFF):
        markup = Markup(True, between=f"\n{_FINAL}\n")
    markup = markup or Markup()
    ends += [_END_FINAL] * (markup.closer == _FINAL)
    return replace(
        markup,
        to_answer=_to_answer(markup, off, on, past).rstrip(" "),
        ends=tuple(dict.fromkeys(filter(None, ends))),
        fields=fields,
    )


def _written(tail: Callable[..., str]) -> Iterator[Markup]:
    """From templates that write out a turn's reasoning when they are given it."""
    for variables in _ON, _WITH_EFFORT:
        prompt = tail(variables)
        for turn in _WITH_REASONING:
            before, _, rest = tail({**variables, **_WHOLE}, _ANSWER | turn).partition(_REASONED)
            between, found, _ = rest.partition(_ANSWERED)
            if found and MARKER.search(between):  # Some print the list that they were given.
                shared = len([*takewhile(bool, map(str.__eq__, prompt, before))])
                if _first_marker(between) not in prompt[shared:]:
                    opening = before[shared:].rstrip(" ")
                    yield Markup(
                        True, variables, opening, "", opening.strip() or THINK, between.rstrip(" ")
                    )


def _implied(off: str, on: str, past: str) -> Markup | None:
    """From templates that only open the reasoning, or write it empty."""
    if on.rstrip().endswith(THINK):
        return Markup(True)
    if THINK in off + past:
        return Markup(True, to_reasoning=f"{THINK}\n")
    empty = off.removeprefix(on).strip() if off.startswith(on) else ""
    if (closer := _last_marker(empty)) and (opening := empty.rpartition(closer)[0]):
        between = closer + _wrapper(past, on, opening, closer)
        return Markup(True, to_reasoning=opening, opener=opening.strip(), between=between)
    return None


def _to_answer(markup: Markup, off: str, on: str, past: str) -> str:
    always_opens = markup.thinks and off == on and not markup.to_reasoning.strip()
    if always_opens and not off.rstrip().endswith(markup.closer):
        return markup.between
    if past.startswith(off):
        return past[len(off) :] if past[len(off) :].strip() else ""
    return _wrapper(past, on, markup.opener, markup.closer) if markup.thinks else ""


def _wrapper(past: str, on: str, opener: str, closer: str) -> str:
    """What stands before the text of an earlier reply, apart from an empty reasoning."""
    rest = past.removeprefix(on) if past.startswith(on) else ""
    return rest.replace(opener, "").replace(closer, "").strip()


def _first_marker(text: str) -> str:
    found = MARKER.match(text.lstrip())
    return found[0] if found else text.rstrip()


def _last_marker(text: str) -> str:
    return str(["", *MARKER.findall(text)][-1])
