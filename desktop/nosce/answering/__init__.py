"""Prompt assembly: the one path from a question to a request, for chat and for trials."""

from nosce.answering.budget import fit
from nosce.answering.prompt import Notes, build_request, trial_request, trial_version

__all__ = ["Notes", "build_request", "fit", "trial_request", "trial_version"]
