"""Finds the test that code can grade for a claim in plain words, and says what a test is."""

import random
import re
from functools import lru_cache

from nosce.inquiry import aid_trials, challenge_checks, comparisons, reading
from nosce.inquiry.conditions import CONDITIONS, Condition, hypothesis_on
from nosce.inquiry.tasks import TASKS, claims
from nosce.selfmodel import SELF_GRADING, Claim, Hypothesis
from nosce.selfmodel.forms import (
    CheckTest,
    FactTest,
    Form,
    GuessTest,
    PromptsTest,
    QuestionsTest,
    SelfGradingTest,
    TaskTest,
    Untestable,
)

_GRADING = re.compile(
    r"(?:(?:judg|grad|mark|check)(?:e|ing)? (?:myself|yourself|(?:my|your) (?:own )?"
    r"(?:answers|replies|work))|tell (?:my right replies from my wrong ones"
    r"|(?:when|whether|if) (?:i am|im|you are)(?: right or)?))"
)


@lru_cache(maxsize=1024)
def measurable(text: str) -> Hypothesis | None:
    """None unless one test accounts for every word of the claim."""
    text = text.replace("’", "'").strip(" .!?")
    if found := aid_trials.claimed(text) or comparisons.claimed(text) or _on_task(text):
        return found
    for condition in CONDITIONS.values():
        said = rf"(?i)^(?:{condition.said}),? |,? (?:{condition.said})$"
        if (rest := re.sub(said, "", text, count=1)) != text and (
            found := _on_task(rest, condition)
        ):
            return found
    if _GRADING.fullmatch(claims.parts(text)[0]):
        # A closing "wrong" is part of what is told, and no denial.
        frame = claims.parts(re.sub(r"(?i) wrong$", "", text))[1]
        return Hypothesis(SELF_GRADING.ability, reading.claim_in(frame), SELF_GRADING.test)
    return None


def checked(text: str) -> Hypothesis | None:
    """For a claim that names a check, the narrower claim that the check is met."""
    ability = reading.ability_in(text)
    return (
        challenge_checks.named_in(*ability)
        if ability and not reading.beyond_text(ability[0])
        else None
    )


def _on_task(text: str, condition: Condition | None = None) -> Hypothesis | None:
    found = claims.match(text, TASKS.values())
    if found is None or (condition and not condition.fits(found.task)):
        return None
    claim = reading.claim_in(found.frame, of_failing=found.denial)
    return hypothesis_on(found.task, found.params, claim, condition)


def method_of(hypothesis: Hypothesis) -> str:
    """How a hypothesis is tested, in a sentence or two for the user."""
    claim = hypothesis.claim
    side = "more" if claim.above else "fewer"
    bar = f"It holds if {side} than {claim.threshold:.0%} pass."
    match hypothesis.form:
        case Untestable():
            return "No test that is made of text could show this."
        case PromptsTest():
            return "No checker fits, so it tries requests of its own and judges the replies itself."
        case FactTest():
            return "It is read from the model file or the app."
        case GuessTest():
            return "Code looks for quotes that bear it out or contradict it."
        case Form(manner=manner) if claim == Claim.BETTER:
            return f"Code grades each question twice: answered directly, and {manner}."
        case SelfGradingTest():
            return f"It judges replies of its own, half of which code found wrong. {bar}"
        case QuestionsTest():
            return f"Code grades its replies to your questions. {bar}"
        case CheckTest(check) as form if check in challenge_checks.CHECKS:
            example = challenge_checks.CHECKS[check].item(form, random.Random(0)).prompt
            return f"Code checks only that, on requests such as “{example}” {bar}"
        case TaskTest(task, params, condition) if task in TASKS:
            example = TASKS[task].item(params, random.Random(0)).prompt.rpartition("\n")[2]
            how = f", {CONDITIONS[condition].words}," if condition in CONDITIONS else ""
            return f"Code grades its replies{how} to fresh questions such as “{example}” {bar}"
    return "This version of Nosce does not have its test."
