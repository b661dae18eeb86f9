"""Prompt assembly: the one path from a question to a request, for chat and for trials."""

from nosce.answering.budget import fit
from nosce.answering.prompt import build_request, trial_request, trial_version
from nosce.answering.voice import Portrait

__all__ = ["Portrait", "build_request", "fit", "trial_request", "trial_version"]
