"""Prompt assembly and strategies: the one path from a question to a reply, for chat and trials."""

from nosce.answering.budget import Fitted, fit
from nosce.answering.prompt import build_request, trial_request, trial_version
from nosce.answering.reasoning import TrialEngine, split_reasoning, trial_budget, with_thinking
from nosce.answering.signals import (
    claim_of,
    declines,
    is_specific,
    new_words,
    short_answer_request,
    signals_of,
)
from nosce.answering.strategies import MANNERS, Strategy, chosen, requests_for
from nosce.answering.voice import Portrait

__all__ = [
    "MANNERS",
    "Fitted",
    "Portrait",
    "Strategy",
    "TrialEngine",
    "build_request",
    "chosen",
    "claim_of",
    "declines",
    "fit",
    "is_specific",
    "new_words",
    "requests_for",
    "short_answer_request",
    "signals_of",
    "split_reasoning",
    "trial_budget",
    "trial_request",
    "trial_version",
    "with_thinking",
]
