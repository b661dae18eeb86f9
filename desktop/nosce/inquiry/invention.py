"""Hypotheses in the model's own words, and tests of its own making."""

import re
from collections.abc import Sequence

from nosce.inquiry import challenge_checks, comparisons, matching, reading, self_questions
from nosce.inquiry.conditions import hypothesis_on
from nosce.inquiry.journal import Proposal
from nosce.inquiry.subject import Step
from nosce.selfmodel import Beliefs, Claim, Hypothesis
from nosce.selfmodel.forms import CheckTest, PromptsTest

_RECENT = 24
_CHECKS_OFFERED = 2
_CHALLENGES = 2
_MANNER = re.compile(r"^\w+ly | (?:using|without) \D+$")
_NO_CHECK = "None: I will judge it myself."


def invent(beliefs: Beliefs, findings: Sequence[str], step: Step) -> Proposal | None:
    """The best of the model's ideas: one that a task measures, else the least familiar."""
    latest = [belief.hypothesis for belief in beliefs.survey.invented(_RECENT)]
    recent = [_idea_of(hypothesis) for hypothesis in latest]
    used = [each.form.check for each in latest if isinstance(each.form, CheckTest)]
    for offered in self_questions.invent(findings, step):
        ideas = []
        for idea in offered:
            wording = f"I can {idea}"
            if hypothesis := matching.measurable(wording) or _on_its_task(idea):
                # What it has just read, with another number in it, is no idea of its own.
                copied = any(reading.same_idea(idea, finding) for finding in findings)
                if not (copied or beliefs.about(hypothesis)):
                    return Proposal(hypothesis, "invented", wording)
            elif reading.is_concrete(idea) and not reading.beyond_text(idea):
                ideas.append(idea)
        for idea in sorted(ideas, key=lambda idea: reading.familiarity(idea, [*recent, *findings])):
            near = [_idea_of(belief.hypothesis) for belief in beliefs.survey.worded_like(idea)]
            if not any(reading.same_idea(idea, other) for other in near):
                hypothesis = _with_check(idea, used, step) or self_judged(idea, Claim.CAN, step)
                if not beliefs.about(hypothesis):
                    return Proposal(hypothesis, "invented", hypothesis.text)
    return None


def self_judged(ability: str, claim: Claim, step: Step) -> Hypothesis:
    written = self_questions.write_challenges(ability, _CHALLENGES, step)
    usable = [text for text in written if reading.asks_for(ability, text)]
    prompts = list(dict.fromkeys([*usable, challenge_checks.as_request(ability)]))[:_CHALLENGES]
    return Hypothesis(ability, claim, PromptsTest(prompts).stored, "self-judged")


def _on_its_task(idea: str) -> Hypothesis | None:
    """One sum shows nothing, so "subtract 8 from 10" is tested on others of its size."""
    place = comparisons.place_of(challenge_checks.as_request(_MANNER.sub("", idea)))
    return hypothesis_on(*place, Claim.CAN) if place else None


def _with_check(idea: str, used: Sequence[str], step: Step) -> Hypothesis | None:
    """``used`` names the latest checks. Left to itself, a model keeps to one of them."""
    if named := challenge_checks.named_in(idea, Claim.CAN):
        return named
    suited = sorted(
        challenge_checks.suited_to(idea), key=lambda c: (used.count(c.name), step.rng.random())
    )
    offered = [None, *suited[:_CHECKS_OFFERED]]
    step.rng.shuffle(offered)
    offers = [check.offer if check else _NO_CHECK for check in offered]
    check = offered[self_questions.pick_check(idea, offers, step)]
    if check is None:
        return None
    values = self_questions.fill_check(idea, offers, check.prefill, check.grammar_for(idea), step)
    valid = [v for v in values if re.fullmatch(check.values, v) and check.is_a_test(v, idea)]
    return check.hypothesis(idea, valid[0], Claim.CAN) if valid else None


def _idea_of(hypothesis: Hypothesis) -> str:
    form = hypothesis.form
    return form.idea if isinstance(form, CheckTest) and form.idea else hypothesis.ability
