"""Tasks: the kinds of question that the loop tests the model on."""

from collections.abc import Mapping

from nosce.inquiry.tasks import (
    arithmetic,
    claims,
    facts,
    formats,
    letters,
    lists,
    logic,
    measures,
    passages,
    quantities,
    trivia,
)
from nosce.inquiry.tasks.base import Item, Params, Task

__all__ = ["TASKS", "Item", "Params", "Task", "match_claim"]

TASKS: Mapping[str, Task] = {
    task.name: task
    for task in (
        trivia.GeneralKnowledge(),
        arithmetic.Addition(),
        arithmetic.Subtraction(),
        arithmetic.Multiplication(),
        arithmetic.Division(),
        quantities.LargestNumber(),
        quantities.WordProblem(),
        letters.CountLetters(),
        letters.CountOneLetter(),
        letters.Spell(),
        letters.ReverseWord(),
        letters.NthLetter(),
        lists.SortNumbers(),
        lists.SortWords(),
        lists.ReverseList(),
        lists.CountItems(),
        logic.Ranking(),
        logic.NextNumber(),
        measures.Weekday(),
        measures.AddDays(),
        measures.ConvertUnits(),
        facts.Capitals(),
        facts.Elements(),
        facts.CountryCodes(),
        trivia.Vocabulary(),
        formats.ListOfLength(),
        formats.SentenceOfLength(),
        formats.AvoidLetter(),
        formats.JsonObject(),
        passages.FindFact(),
        passages.CombineFacts(),
    )
}


def match_claim(text: str) -> tuple[Task, Params] | None:
    """The task and parameters that test a claim, whatever its polarity and strength.

    None unless one task accounts for every other word of the claim.
    """
    return claims.match(text, TASKS.values())
