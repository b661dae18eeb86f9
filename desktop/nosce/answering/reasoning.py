"""A thinking model's reasoning: how much a trial gets, and how it is parted from the reply."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nosce.engine import Engine, Request, can_think
from nosce.engine.remote.endpoint import SUFFIX, Endpoint

_OPEN, _CLOSE = "<think>", "</think>"
_TRIAL_BUDGET = 256


def trial_budget(model: Path, thinking: bool) -> int:
    """The tokens of reasoning that a trial gets: none unless the model can think, and may."""
    thinks = thinking and (
        Endpoint.read(model).thinks if model.suffix == SUFFIX else can_think(model)
    )
    return _TRIAL_BUDGET if thinks else 0


@dataclass(frozen=True)
class TrialEngine:
    """An engine, with the budget of the trials that run on it. It changes no request itself."""

    engine: Engine
    thinking_budget: int

    def __getattr__(self, name: str) -> Any:
        return getattr(self.engine, name)


def with_thinking(trial: Request, engine: Engine) -> Request:
    """The request of a trial, with as much thinking as trials on this engine get."""
    if isinstance(engine, TrialEngine) and engine.thinking_budget:
        return replace(trial, thinking=True, thinking_budget=engine.thinking_budget)
    return trial


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning and the reply, of a whole text or of as much as has arrived.

    Some models emit only the closing tag.
    """
    text = text.lstrip()
    if _CLOSE in text:
        reasoning, reply = text.split(_CLOSE, 1)
        if text.startswith(_OPEN) or _OPEN not in reasoning:
            return reasoning.removeprefix(_OPEN).strip(), reply.lstrip()
    if text.startswith(_OPEN):
        reasoning = text.removeprefix(_OPEN)
        start, bracket, rest = reasoning.rpartition("<")
        return (start if bracket and _CLOSE.startswith(bracket + rest) else reasoning).strip(), ""
    return "", "" if _OPEN.startswith(text) else text
