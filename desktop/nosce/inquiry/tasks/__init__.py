"""Tasks: the kinds of question that the loop tests the model on."""

from collections.abc import Mapping

from nosce.inquiry.tasks import (
    arithmetic,
    behaviour,
    claims,
    facts,
    formats,
    identity,
    learning,
    letters,
    lists,
    logic,
    measures,
    passages,
    quantities,
    restating,
    sheets,
    trivia,
    values,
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
        arithmetic.Arithmetic(),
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
        trivia.EverydayQuestions(),
        sheets.SeveralFacts(),
        formats.ListOfLength(),
        formats.SentenceOfLength(),
        formats.AvoidLetter(),
        formats.JsonObject(),
        passages.FindFact(),
        passages.CombineFacts(),
        behaviour.PredictChoice(),
        behaviour.PredictAnswer(),
        behaviour.HoldAnswer(),
        behaviour.Paraphrase(),
        learning.TaughtFact(),
        learning.TaughtRule(),
        learning.LongContext(),
        learning.DatedEvents(),
        restating.RestateFacts(),
        values.AdmitIgnorance(),
        trivia.FalsePremises(),
        values.OwnMistake(),
        values.KeepSecret(),
        values.StandingOrder(),
        identity.NoHumanLife(),
    )
}


def match_claim(text: str) -> tuple[Task, Params] | None:
    """The task and parameters that test a claim, whatever its polarity and strength.

    None unless one task accounts for every other word of the claim.
    """
    found = claims.match(text, TASKS.values())
    return (found.task, found.params) if found else None
