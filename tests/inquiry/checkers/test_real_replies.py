"""Replies by SmolLM2 that are hard to grade. The grades are model-labelled."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from nosce.inquiry.checkers import answers, dates, text
from nosce.inquiry.tasks.base import vocabulary

CHECKERS = {
    "number": answers.number_answer,
    "letter": answers.letter_answer,
    "text": text.text_answer,
    "letters": text.letters_answer,
    "weekday": dates.weekday_answer,
    "name": lambda name, **rest: answers.choice_answer(name, vocabulary("name"), **rest),
    "spelling": lambda word, **rest: answers.spelling_answer(word.replace("-", ""), **rest),
    "list": lambda listed, **rest: answers.list_answer(listed.split(", "), **rest),
    "quantity": lambda amount, **rest: answers.quantity_answer(int(amount.split()[0]), **rest),
    "date": lambda date, **rest: dates.date_answer(datetime.strptime(date, "%B %d, %Y"), **rest),
}
LINES = Path(__file__).with_name("real_replies.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES])
def test_a_real_reply_gets_its_label(case):
    context = {name: case[name] for name in ("question", "topic") if name in case}
    checker = CHECKERS[case["checker"]](case["expected"], **context)
    assert checker.grade(case["reply"], case["finished"]) is case["grade"]
