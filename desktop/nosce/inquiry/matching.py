"""Finds the test that code can grade for a claim in plain words, and says what a test is."""

import random
import re
from functools import lru_cache

from nosce.inquiry import checks, comparisons, reading
from nosce.inquiry.conditions import CONDITIONS, Condition, hypothesis_on
from nosce.inquiry.tasks import TASKS, claims
from nosce.selfmodel import SELF_GRADING, Claim, Hypothesis

_GRADING = re.compile(
    r"(?:(?:judg|grad|mark|check)(?:e|ing)? (?:myself|yourself|(?:my|your) (?:own )?"
    r"(?:answers|replies|work))|tell (?:my right replies from my wrong ones"
    r"|(?:when|whether|if) (?:i am|im|you are)(?: right or)?))"
)


@lru_cache(maxsize=1024)
def measurable(text: str) -> Hypothesis | None:
    """None unless one test accounts for every word of the claim."""
    text = text.replace("’", "'").strip(" .!?")
    if found := comparisons.claimed(text) or _on_task(text):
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
    return checks.named_in(*ability) if ability and not reading.beyond_text(ability[0]) else None


def _on_task(text: str, condition: Condition | None = None) -> Hypothesis | None:
    found = claims.match(text, TASKS.values())
    if found is None or (condition and not condition.fits(found.task)):
        return None
    claim = reading.claim_in(found.frame, of_failing=found.denial)
    return hypothesis_on(found.task, found.params, claim, condition)


def method_of(hypothesis: Hypothesis) -> str:
    """How a hypothesis is tested, in a sentence or two for the user."""
    test, claim = hypothesis.test, hypothesis.claim
    if not test:
        return "No test that is made of text could show this."
    if "prompts" in test:
        return "No checker fits, so it tries requests of its own and judges the replies itself."
    if claim == Claim.BETTER:
        return f"Code grades each question twice: answered directly, and {test['manner']}."
    side = "more" if claim.above else "fewer"
    bar = f"It holds if {side} than {claim.threshold:.0%} pass."
    if test == SELF_GRADING.test:
        return f"It judges replies of its own, half of which code found wrong. {bar}"
    if check := checks.CHECKS.get(test.get("check", "")):
        example = check.item(test, random.Random(0)).prompt
        return f"Code checks only that, on requests such as “{example}” {bar}"
    if task := TASKS.get(test.get("task", "")):
        example = task.item(test["params"], random.Random(0)).prompt.rpartition("\n")[2]
        condition = CONDITIONS.get(test["condition"])
        how = f", {condition.words}," if condition else ""
        return f"Code grades its replies{how} to fresh questions such as “{example}” {bar}"
    return f"Code grades its replies to your questions. {bar}"
