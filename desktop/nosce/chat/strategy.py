"""Chooses how to answer. Only an established belief moves chat off the direct answer."""

from dataclasses import dataclass

from nosce.answering import MANNERS, Strategy
from nosce.answering.tools import SKILLS, ToolCall, find_tool_call
from nosce.selfmodel import Agenda, Belief, Beliefs, Claim, Confidence
from nosce.selfmodel.forms import StrategyTest


@dataclass(frozen=True)
class Plan:
    """``preface`` opens the reply. ``untested`` is a skill and size that a tool might help with."""

    strategy: Strategy = "direct"
    preface: str = ""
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
                    preface = f"I'm unreliable at {SKILLS[skill]}, so I used the {call.tool}.\n\n"
                    return Plan("tool", preface, belief, call)
            able = (tested for belief, tested in sizes if _reliable(belief))
            if not any(size <= max(tested, default=-1) for tested in able):
                untested = untested or (None if agenda.has_tested(skill, size) else (skill, size))
    for belief in beliefs.adopted():
        form = belief.hypothesis.form
        if isinstance(form, StrategyTest) and form.strategy in MANNERS:
            like = confidence.task_like(message)
            if like and like.task == form.task:
                preface = f"My tests show that {belief.finding}, so I answered that way.\n\n"
                return Plan(form.strategy, preface, belief, untested=untested)
    return Plan(untested=untested)


def _favours(belief: Belief) -> Strategy:
    form = belief.hypothesis.form
    if isinstance(form, StrategyTest) and belief.status == "established":
        return form.strategy
    return "direct"


def _reliable(belief: Belief) -> bool:
    return belief.hypothesis.claim != Claim.BETTER and belief.tally.low > Claim.RELIABLY.threshold


def _sizes(belief: Belief, beliefs: Beliefs, skill: str) -> list[int]:
    """The sizes of the problems that a belief rests on."""
    if _favours(belief) != "tool" and not _reliable(belief):
        return []
    calls = (find_tool_call(trial.prompt) for trial in beliefs.trials(belief.id)[:16])
    return [size for call in calls if call for need, size in call.needs if need == skill]
