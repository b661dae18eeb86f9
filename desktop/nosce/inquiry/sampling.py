"""Asks the model for several short ideas at once, under the constitution."""

from collections.abc import Sequence

from nosce.engine import Message, Request, Sampling
from nosce.inquiry.subject import Step
from nosce.paths import asset_text


def prompt(name: str, **fields: str) -> str:
    return asset_text(f"resources/prompts/{name}.txt").format(**fields)


def ideas(
    step: Step,
    question: str,
    openings: Sequence[str],
    grammar: str,
    max_tokens: int,
    temperature: float,
    *,
    whole: bool = True,
) -> list[tuple[str, str]]:
    """Each opening with the model's ending; if ``whole``, only those that were not cut off."""
    messages = Message("system", step.constitution), Message("user", question)
    requests = [
        Request(
            messages,
            max_tokens,
            Sampling(temperature, seed=step.rng.getrandbits(31)),
            grammar=grammar,
            prefill=opening,
        )
        for opening in openings
    ]
    endings = zip(openings, step.generate(requests), strict=True)
    return [(opening, done.text) for opening, done in endings if done.finish == "stop" or not whole]
