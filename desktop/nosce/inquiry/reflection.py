"""The questions that the loop puts to the model about itself.

Each is a small call under a grammar, headed by the constitution: given a free hand, a small model
copies the prompt back.
"""

import statistics
from collections.abc import Sequence
from dataclasses import replace

from nosce.engine import Message, Request, Sampling
from nosce.inquiry.subject import Step
from nosce.paths import asset_text
from nosce.selfmodel import Trial

_ABILITY = r"""# ability
root ::= " " [a-z]+ (" " [a-zA-Z0-9'-]+)+ [?,]"""
_CHALLENGE = r"""# challenge
root ::= [^"\n]{8,} "\"" """
_PREDICTION = """# prediction
root ::= " " ([0-9] | "10") " out" """
_JUDGEMENT = """# judgement
root ::= "Yes" | "No" """

# Wide, because a small model's likeliest ideas are the ones that it has just read.
_SAMPLING = Sampling(temperature=1.0, top_k=100, top_p=1.0, min_p=0.02)
_IDEAS = 10
_GUESSES = 8


def invent(findings: Sequence[str], step: Step) -> list[str]:
    """Abilities to test, in the model's own words. Each completes "I can ..."."""
    question = _prompt("invent", findings=_listed(findings))
    return [
        idea.strip(" ?,.")
        for idea in _sample(step, question, "Here is a new challenge. Can I", _ABILITY, _IDEAS, 18)
    ]


def write_challenges(ability: str, count: int, step: Step) -> list[str]:
    """Up to ``count`` requests that the model thinks would test an ability."""
    # Starting it on the ability's own verb gets a request, not a musing about one.
    verb = ability.split()[0].capitalize()
    question = _prompt("challenge", ability=ability)
    endings = _sample(step, question, f'Here is the request: "{verb}', _CHALLENGE, count, 48)
    return [verb + ending.rstrip('"') for ending in endings]


def pick(offers: Sequence[str], findings: Sequence[str], step: Step) -> int:
    """The position of the offer that the model chooses."""
    numbered = list(enumerate(offers, 1))
    question = _prompt(
        "pick",
        findings=_listed(findings),
        offers="\n".join(f"{number}. {offer}" for number, offer in numbered),
    )
    grammar = f'# choice\nroot ::= " " [1-{len(offers)}]'
    [choice] = _sample(step, question, "I choose number", grammar, 1, 4)
    return int(choice) - 1


def predict(ability: str, findings: Sequence[str], step: Step) -> float:
    """The mean of several sampled guesses, which says more than the likeliest one."""
    question = _prompt("predict", findings=_listed(findings), ability=ability)
    guesses = _sample(step, question, "I expect to get", _PREDICTION, _GUESSES, 12)
    return round(statistics.fmean(int(guess.split()[0]) for guess in guesses) / 10, 3)


def judge(trials: Sequence[Trial], step: Step) -> list[bool]:
    questions = (_prompt("judge", prompt=trial.prompt, reply=trial.reply) for trial in trials)
    requests = [Request(_headed(question), 4, grammar=_JUDGEMENT) for question in questions]
    return [completion.text == "Yes" for completion in step.generate(requests)]


def _sample(
    step: Step, question: str, prefill: str, grammar: str, count: int, max_tokens: int
) -> list[str]:
    """The samples that reached the end of the grammar."""
    requests = [
        Request(
            _headed(question),
            max_tokens,
            replace(_SAMPLING, seed=step.rng.getrandbits(31)),
            grammar=grammar,
            prefill=prefill,
        )
        for _ in range(count)
    ]
    return [done.text for done in step.generate(requests) if done.finish == "stop"]


def _headed(question: str) -> tuple[Message, ...]:
    return Message("system", asset_text("resources/constitution.txt")), Message("user", question)


def _prompt(name: str, **fields: str) -> str:
    return asset_text(f"resources/prompts/{name}.txt").format(**fields)


def _listed(findings: Sequence[str]) -> str:
    if not findings:
        return "You have not tested yourself yet."
    return "\n".join(["What you have found so far:", *(f"- {finding}" for finding in findings)])
