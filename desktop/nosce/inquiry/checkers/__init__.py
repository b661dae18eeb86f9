"""Checkers: the code that grades a reply as passed, failed or ungraded."""

from nosce.inquiry.checkers.answers import Checker, number_answer
from nosce.inquiry.checkers.text import text_answer

__all__ = ["Checker", "number_answer", "text_answer"]
