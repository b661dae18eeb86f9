"""The questions that the loop puts to the model about itself.

Each is a small call under a grammar: given a free hand, a small model copies the prompt back. The
constitution heads those that choose what to explore, and no others.
"""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nosce.answering import trial_request
from nosce.engine import Message, Request, Sampling
from nosce.inquiry import self_grading
from nosce.inquiry.reading import is_cut_short, tidied
from nosce.inquiry.subject import Step
from nosce.paths import asset_text
from nosce.selfmodel import Belief, Trial

# The word after a comma shows whether the idea was whole before it.
_ABILITY = r"""# ability
root ::= " " [a-z]+ (" " [a-zA-Z0-9'-]+)+ ([?.] | ", " [a-z]+ [ ,.?])"""
_CHALLENGE = r"""# challenge
root ::= [^"\n]{8,} "\"" """
_PREDICTION = """# prediction
root ::= " " ([0-9] | "10") " out" """

# Wide, because a small model's likeliest ideas are the ones that it has just read.
_SAMPLING = Sampling(temperature=1.0, top_k=100, top_p=1.0, min_p=0.02)
_IDEAS = 6
_ROUNDS_OF_IDEAS = 4
_GUESSES = 5
_VALUES = 3


def invent(findings: Sequence[str], step: Step) -> Iterator[list[str]]:
    """A few abilities at a time, in the model's own words. Each completes "I can ..."."""
    # Each way of asking is a question and the start of its reply. None of them names a subject.
    question, prefill = step.rng.choice(_prompt("invent").split("\n\n")).splitlines()
    asked = _headed(f"{_listed(findings)}\n\n{question}", step)
    for _ in range(_ROUNDS_OF_IDEAS):
        ideas = _sample(step, asked, prefill, _ABILITY, _IDEAS, 19)
        yield [tidied(idea) for idea in ideas if not is_cut_short(idea)]


def write_challenges(ability: str, count: int, step: Step) -> list[str]:
    """Up to ``count`` requests that the model thinks would test an ability."""
    # Starting it on the ability's own verb gets a request, not a musing about one.
    verb = ability.split()[0].capitalize()
    asked = _plain(_prompt("challenge", ability=ability))
    endings = _sample(step, asked, f'Here is the request: "{verb}', _CHALLENGE, count, 32)
    return [verb + ending.rstrip('"') for ending in endings]


def pick(offers: Sequence[str], findings: Sequence[str], step: Step) -> int:
    """The position of the offer that the model chooses."""
    question = _prompt("pick", findings=_listed(findings), offers=_numbered(offers))
    return _choose(_headed(question, step), len(offers), step)


def pick_check(idea: str, offers: Sequence[str], step: Step) -> int:
    return _choose(_about_checks(idea, offers), len(offers), step)


def fill_check(
    idea: str, offers: Sequence[str], prefill: str, grammar: str, step: Step
) -> list[str]:
    """Values for the check that it picked. One with no grammar needs none."""
    if not grammar:
        return [""]
    asked = _about_checks(idea, offers)
    values = _sample(step, asked, prefill, f"# value\nroot ::= {grammar}", _VALUES, 24)
    return [value.strip(' ."=') for value in values]


def predict(ability: str, results: Sequence[Belief], step: Step) -> float:
    """The mean of several sampled guesses, which says more than the likeliest one."""
    scores = "".join(
        f"To {b.hypothesis.ability}: {round(10 * b.tally.passes / b.tally.graded)} out of 10\n"
        for b in results
    )
    past = scores and f"Your scores:\n{scores}\n"
    asked = _plain(_prompt("predict", scores=past, ability=ability))
    guesses = _sample(step, asked, "I expect to get", _PREDICTION, _GUESSES, 12)
    return round(statistics.fmean(int(guess.split()[0]) for guess in guesses) / 10, 3)


def judge(trials: Sequence[Trial], step: Step) -> list[bool]:
    """Asked just as in the trials that measure its self-grading."""
    asked = (_plain(self_grading.question(trial.prompt, trial.reply)) for trial in trials)
    requests = [Request(messages, 4, grammar=self_grading.YES_OR_NO) for messages in asked]
    return [completion.text == "Yes" for completion in step.generate(requests)]


def _about_checks(idea: str, offers: Sequence[str]) -> tuple[Message, ...]:
    return _plain(_prompt("check", idea=idea, offers=_numbered(offers)))


def _choose(asked: tuple[Message, ...], options: int, step: Step) -> int:
    grammar = f'# choice\nroot ::= " " [1-{options}]'
    [choice] = _sample(step, asked, "I choose number", grammar, 1, 4)
    return int(choice) - 1


def _sample(
    step: Step, asked: tuple[Message, ...], prefill: str, grammar: str, count: int, max_tokens: int
) -> list[str]:
    """The samples that reached the end of the grammar."""
    requests = [
        Request(
            asked,
            max_tokens,
            replace(_SAMPLING, seed=step.rng.getrandbits(31)),
            grammar=grammar,
            prefill=prefill,
        )
        for _ in range(count)
    ]
    return [done.text for done in step.generate(requests) if done.finish == "stop"]


def _headed(question: str, step: Step) -> tuple[Message, ...]:
    return Message("system", step.constitution), Message("user", question)


def _plain(question: str) -> tuple[Message, ...]:
    return trial_request(question, 0).messages


def _numbered(offers: Sequence[str]) -> str:
    return "\n".join(f"{number}. {offer}" for number, offer in enumerate(offers, 1))


def _prompt(name: str, **fields: str) -> str:
    return asset_text(f"resources/prompts/{name}.txt").format(**fields)


def _listed(findings: Sequence[str]) -> str:
    if not findings:
        return "You have not tested yourself yet."
    return "\n".join(["What you have found so far:", *(f"- {finding}" for finding in findings)])
