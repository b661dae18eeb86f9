"""Every row of the tables, where the tests of all tasks only sample them."""

import pytest

from nosce.inquiry.checkers.statements import plain
from nosce.inquiry.tasks import TASKS
from nosce.inquiry.tasks.base import table
from nosce.text.words import words

pytestmark = pytest.mark.parametrize("name", ["general-knowledge", "vocabulary"])


def test_each_question_is_on_one_rung(name):
    rows = table(name)
    assert {row[0] for row in rows} == {params["level"] for params in TASKS[name].ladder}
    assert len({row[1] for row in rows}) == len(rows)


def test_every_form_of_an_answer_passes_and_none_is_in_its_question(name):
    for _, question, *answers in table(name):
        checker = TASKS[name].checker(answers, question)
        asked = f" {' '.join(words(plain(question)))} "
        assert checker.grade(question, True) is False, question
        for answer in answers:
            assert checker.grade(f"It is {answer}.", True) is True, (question, answer)
            assert checker.grade(f"It is not {answer}.", True) is False, (question, answer)
            assert f" {' '.join(words(plain(answer)))} " not in asked, question
