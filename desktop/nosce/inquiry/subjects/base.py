"""What the subjects that are tested by quotes have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence

from nosce.engine import Message, Request
from nosce.errors import NosceError
from nosce.inquiry.subject import Step
from nosce.inquiry.subjects.findings import Findings
from nosce.inquiry.subjects.quotes import Quote, QuoteTrial
from nosce.paths import asset_text
from nosce.selfmodel import Belief, Hypothesis, Trial

_LONGEST_HYPOTHESIS = 400


class QuotedSubject(ABC):
    def __init__(self, findings: Findings) -> None:
        self.findings = findings

    @abstractmethod
    def evidence(self, hypothesis: Hypothesis) -> Sequence[Quote]:
        """What bears on a guess. Code alone finds it, and says which way it points."""

    def predict(self, hypothesis: Hypothesis, step: Step) -> float:
        """How much likelier the model is to say Yes than No. It is scored, and never evidence."""
        question = asset_text("resources/prompts/likely.txt").format(guess=hypothesis.text)
        messages = Message("system", step.constitution), Message("user", question)
        answers = step.generate([Request(messages, 4, forced=word) for word in ("Yes", "No")])
        yes, no = (math.exp(sum(answer.logprobs)) for answer in answers)
        return round(yes / (yes + no), 3) if yes + no else 0.5

    def test(
        self,
        hypothesis: Hypothesis,
        count: int,
        seen: Collection[str],
        step: Step,
        on_trial: Callable[[Trial], None],
    ) -> list[Trial]:
        trials = self.unseen(hypothesis, seen)[:count]
        for trial in trials:
            on_trial(trial)
        return trials

    def unseen(self, hypothesis: Hypothesis, seen: Collection[str]) -> list[Trial]:
        trials = (QuoteTrial.of(hypothesis, quote) for quote in self.evidence(hypothesis))
        return list({trial.item: trial for trial in trials if trial.item not in seen}.values())

    def news_for(self, belief: Belief) -> list[Trial]:
        """The graded trials that a belief has yet to take in. The user's own word needs none."""
        if belief.grade == "told" or self.findings.memories.get(belief.memory_id).forgotten:
            return []
        seen = {trial.item for trial in self.findings.trials(belief.id)}
        return [trial for trial in self.unseen(belief.hypothesis, seen) if trial.passed is not None]

    def by_product(self, hypothesis: Hypothesis, trials: Sequence[Trial]) -> None:
        return None

    def judge(self, belief: Belief, trials: Sequence[Trial], step: Step) -> dict[str, bool]:
        """Nothing here is self-judged."""
        return {}


def one_sentence(text: str, example: str) -> str:
    text = " ".join(text.encode(errors="replace").decode().split())
    if not 0 < len(text.strip(".!")) <= _LONGEST_HYPOTHESIS:
        raise NosceError(
            f"A hypothesis is one sentence of up to {_LONGEST_HYPOTHESIS} characters, such as "
            f"“{example}”."
        )
    return text
