"""Chooses how to answer. Only an established belief moves chat off the direct answer."""

from dataclasses import dataclass

from nosce.answering import MANNERS, Strategy
from nosce.answering.tools import SKILLS, ToolCall, find_tool_call
from nosce.selfmodel import Agenda, Belief, Beliefs, Claim, Confidence

_UNRELIABLE, _BETTER = "I'm unreliable at ", "My tests show that I "


@dataclass(frozen=True)
class Plan:
    """``reason`` opens the reply. ``untested`` is a skill and size that a tool might help with."""

    strategy: Strategy = "direct"
    reason: str = ""
    belief: Belief | None = None
    call: ToolCall | None = None
    untested: tuple[str, int] | None = None


def plan_for(message: str, beliefs: Beliefs, confidence: Confidence, agenda: Agenda) -> Plan:
    untested = None
    if call := find_tool_call(message):
        for skill, size in call.needs:
            sizes = [(belief, _sizes(belief, beliefs, skill)) for belief in beliefs.on_task(skill)]
            for belief, tested in sizes:
                # What a tool does better at one size, it does better at any larger one.
                if _favours(belief) == "tool" and tested and min(tested) <= size:
                    reason = f"{_UNRELIABLE}{SKILLS[skill]}, so I used the {call.tool}.\n\n"
                    return Plan("tool", reason, belief, call)
            able = (tested for belief, tested in sizes if _reliable(belief))
            if not any(size <= max(tested, default=-1) for tested in able):
                untested = untested or (None if agenda.has_tested(skill, size) else (skill, size))
    for belief in beliefs.adopted():
        strategy = _favours(belief)
        test = confidence.test_like(message) if strategy in MANNERS else None
        if test and test["task"] == belief.hypothesis.test["task"]:
            reason = f"{_BETTER}{belief.hypothesis.text[2:]}, so I answered that way.\n\n"
            return Plan(strategy, reason, belief, untested=untested)
    return Plan(untested=untested)


def without_reason(reply: str) -> str:
    """A reply as the model rereads it: shown the reason, it would claim tools it never used."""
    if reply.startswith((_UNRELIABLE, _BETTER)):
        return reply.partition("\n\n")[2] or reply
    return reply


def _favours(belief: Belief) -> Strategy:
    if belief.hypothesis.claim == Claim.BETTER and belief.status == "established":
        strategy: Strategy = belief.hypothesis.test["condition"]
        return strategy
    return "direct"


def _reliable(belief: Belief) -> bool:
    return belief.hypothesis.claim != Claim.BETTER and belief.tally.low > Claim.RELIABLY.threshold


def _sizes(belief: Belief, beliefs: Beliefs, skill: str) -> list[int]:
    """The sizes of the problems that a belief rests on."""
    if _favours(belief) != "tool" and not _reliable(belief):
        return []
    calls = (find_tool_call(trial.prompt) for trial in beliefs.trials(belief.id)[:16])
    return [size for call in calls if call for need, size in call.needs if need == skill]
