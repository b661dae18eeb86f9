"""The model itself as the subject of inquiry."""

import textwrap
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from nosce.errors import NosceError
from nosce.inquiry import comparisons, planner, reading, reflection
from nosce.inquiry.journal import Proposal
from nosce.inquiry.subject import Step
from nosce.inquiry.tasks import TASKS, match_claim
from nosce.inquiry.trials import TrialWithRival, run_trials
from nosce.memory import Recall
from nosce.selfmodel import Agenda, Belief, Beliefs, Claim, Concern, Confidence, Hypothesis, Trial

_OFFERS = 4
_FINDINGS = 3
_FINDING_LENGTH = 200
_CHALLENGES = 3
_ROUNDS_OF_IDEAS = 3
_LONGEST_HYPOTHESIS = 400


@dataclass(frozen=True)
class SelfSubject:
    beliefs: Beliefs
    agenda: Agenda
    confidence: Confidence
    recall: Recall
    wait_for_encoder: bool

    def propose(self, step: Step) -> Proposal:
        """Iterations take turns: the model picks, the model invents, the planner chooses."""
        if concern := self.agenda.first():
            hypothesis = self._for_concern(concern, step)
            return Proposal(hypothesis, "user", hypothesis.text, concern.message_id)
        turn = step.number % 3
        if turn != 2 and (inherited := self.beliefs.inherited()):
            return _planned(inherited[0])
        measured = self.beliefs.measured()
        inventing = turn == 2 or (turn == 1 and step.rng.random() < self.beliefs.usable_share())
        if inventing and (invention := self._invent(step)):
            return invention
        if turn == 0 and (planned := planner.errand(measured, self.beliefs.unfinished(), step.rng)):
            return _planned(planned)
        offers = planner.offers(measured, step.rng)[:_OFFERS]
        if turn != 0 and len(offers) == _OFFERS:
            step.rng.shuffle(offers)
            texts = [offer.text for offer in offers]
            picked = offers[reflection.pick(texts, self._findings(step), step)]
            return Proposal(picked, "picked", picked.text)
        return _planned(offers[0] if offers else self._stalest())

    def interpret(self, text: str, step: Step) -> Hypothesis:
        text = " ".join(text.encode(errors="replace").decode().split())
        if not 0 < len(text) <= _LONGEST_HYPOTHESIS:
            raise NosceError(
                f"A hypothesis is one sentence of up to {_LONGEST_HYPOTHESIS} characters, such as "
                "“I can add two 3-digit numbers”."
            )
        if comparison := comparisons.claimed(text):
            return comparison
        if match := match_claim(text):
            return planner.hypothesis_on(*match, reading.claim_in(text))
        ability = reading.ability_in(text)
        if ability and not reading.beyond_text(ability[0]):
            return self._self_judged(*ability, step)
        return Hypothesis(text.rstrip("."), Claim.CAN, {}, "self-judged")

    def predict(self, hypothesis: Hypothesis, step: Step) -> float:
        ability = hypothesis.ability if hypothesis.test else f"show that “{hypothesis.text}”"
        if hypothesis.claim == Claim.BETTER:
            ability += f" {hypothesis.test['manner']}"
        related = [_finding(belief) for belief in self._recalled(hypothesis.text)]
        # The closest result goes last, beside the question.
        return reflection.predict(ability, related[::-1], step)

    def test(
        self,
        hypothesis: Hypothesis,
        count: int,
        seen: Collection[str],
        step: Step,
        on_trial: Callable[[Trial], None],
    ) -> list[Trial]:
        return run_trials(hypothesis, count, seen, step, on_trial)

    def by_product(
        self, hypothesis: Hypothesis, trials: Sequence[Trial]
    ) -> tuple[Hypothesis, list[Trial]] | None:
        """An exact tool's answers cost nothing, so every direct trial is also half of a pair."""
        task = TASKS.get(hypothesis.test.get("task", ""))
        if task is None or hypothesis.claim == Claim.BETTER:
            return None
        comparison = comparisons.on(task, hypothesis.test["params"], "tool")
        if comparison is None:
            return None
        known = self.beliefs.about(comparison)
        seen = {trial.item for trial in self.beliefs.trials(known.id)} if known else set()
        pairs = [t.rival for t in trials if isinstance(t, TrialWithRival) and t.item not in seen]
        worth_holding = known.grade != "told" if known else any(pair.passed for pair in pairs)
        return (comparison, pairs) if worth_holding and pairs else None

    def judge(self, belief: Belief, trials: Sequence[Trial], step: Step) -> dict[str, bool]:
        waiting = [trial for trial in trials if trial.passed is None]
        verdicts = reflection.judge(waiting, step)
        return {trial.item: verdict for trial, verdict in zip(waiting, verdicts, strict=True)}

    def _for_concern(self, concern: Concern, step: Step) -> Hypothesis:
        """The test that comes closest to a question from chat."""
        if concern.skill and (tool := comparisons.with_tool(concern.skill, concern.size)):
            return tool
        if place := comparisons.place_of(concern.question):
            return planner.hypothesis_on(*place, Claim.NOT_RELIABLY)
        if test := self.confidence.test_like(concern.question):
            return planner.hypothesis_on(TASKS[test["task"]], test["params"], Claim.NOT_RELIABLY)
        question = textwrap.shorten(concern.question, _FINDING_LENGTH, placeholder="…")
        prompts = {"prompts": [concern.question[:_LONGEST_HYPOTHESIS]]}
        return Hypothesis(f"answer “{question}”", Claim.CANNOT, prompts, "self-judged")

    def _invent(self, step: Step) -> Proposal | None:
        """The best of the model's ideas: one that code can grade, else the least familiar."""
        findings = self._findings(step)
        for _ in range(_ROUNDS_OF_IDEAS):
            familiarity = {}
            for idea in reflection.invent(findings, step):
                wording = f"I can {idea}"
                if match := match_claim(wording):
                    hypothesis = planner.hypothesis_on(*match, reading.claim_in(wording))
                    if not self.beliefs.about(hypothesis):
                        return Proposal(hypothesis, "invented", wording)
                elif reading.is_concrete(idea) and not reading.beyond_text(idea):
                    near = [belief.hypothesis.ability for belief in self._recalled(wording)]
                    if not any(reading.same_idea(idea, other) for other in near):
                        familiarity[idea] = sum(reading.overlap(idea, t) for t in near + findings)
            for idea in sorted(familiarity, key=familiarity.__getitem__):
                if not self.beliefs.about(Hypothesis(idea, Claim.CAN, {}, "self-judged")):
                    hypothesis = self._self_judged(idea, Claim.CAN, step)
                    return Proposal(hypothesis, "invented", hypothesis.text)
        return None

    def _self_judged(self, ability: str, claim: Claim, step: Step) -> Hypothesis:
        written = reflection.write_challenges(ability, 2 * _CHALLENGES, step)
        on_topic = [text for text in dict.fromkeys(written) if reading.on_topic(ability, text)]
        prompts = on_topic[:_CHALLENGES] or [f"{ability[0].upper()}{ability[1:]}."]
        return Hypothesis(ability, claim, {"prompts": prompts}, "self-judged")

    def _stalest(self) -> Hypothesis:
        """With every rung tested, go back over old beliefs."""
        held = [belief for belief in self.beliefs.all() if belief.grade == "measured"]
        if not held:
            raise NosceError("Nothing is left to test: every measured belief has been forgotten.")
        return min(held, key=lambda b: (b.exhausted, b.settled, b.tally.total)).hypothesis

    def _findings(self, step: Step) -> list[str]:
        """What heads a proposal: a fixed number of recalled beliefs, and then the last result."""
        if step.last is None:
            return []
        last = step.last.belief
        recalled = [b for b in self._recalled(last.hypothesis.text) if b.id != last.id]
        return [_finding(belief) for belief in [*recalled[: _FINDINGS - 1], last]]

    def _recalled(self, query: str) -> list[Belief]:
        hits = self.recall.search(
            query,
            _FINDINGS,
            kinds=("belief",),
            exclude=self.beliefs.foreign_memories(),
            wait=self.wait_for_encoder,
        )
        return [belief for hit in hits if (belief := self.beliefs.behind(hit.memory.id))]


def _planned(hypothesis: Hypothesis) -> Proposal:
    return Proposal(hypothesis, "planner", hypothesis.text)


def _finding(belief: Belief) -> str:
    return belief.statement[:_FINDING_LENGTH]
