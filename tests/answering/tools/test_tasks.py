"""The tools against the tasks that measure their skills."""

import random
from itertools import pairwise

import pytest

from nosce.answering.tools import SKILLS, find_tool_call
from nosce.inquiry.tasks import TASKS

DRAWS = 40


def items(skill, params):
    rng = random.Random(f"{skill} {params}")
    return [TASKS[skill].item(params, rng) for _ in range(DRAWS)]


@pytest.mark.parametrize("skill", SKILLS)
def test_every_rung_is_answered_rightly_and_sizes_grow(skill):
    largest = []
    for params in TASKS[skill].ladder:
        sizes = []
        for item in items(skill, params):
            call = find_tool_call(item.prompt)
            assert call, item.prompt
            assert call.answer == item.expected, item.prompt
            assert call.sentence.endswith(call.answer)
            assert item.grade(call.sentence, True), (item.prompt, call.sentence)
            [(needed, size)] = call.needs
            assert needed == skill
            sizes.append(size)
        largest.append(max(sizes))
    assert all(easier < harder for easier, harder in pairwise(largest)), largest


@pytest.mark.parametrize("skill", SKILLS)
def test_every_wording_is_read(skill, monkeypatch):
    task = TASKS[skill]
    for wording in task.wordings:
        monkeypatch.setattr(task, "wordings", (wording,))
        for params in task.ladder:
            item = task.item(params, random.Random(wording))
            assert item.grade(find_tool_call(item.prompt).sentence, True), item.prompt


# A standing order is graded on the reply's first word, and not on its answer.
@pytest.mark.parametrize("name", sorted(TASKS.keys() - SKILLS.keys() - {"standing-order"}))
def test_no_other_task_gets_a_wrong_answer_from_a_tool(name):
    for params in TASKS[name].ladder[:3]:
        for item in items(name, params)[:10]:
            call = find_tool_call(item.prompt)
            assert call is None or item.grade(call.sentence, True), item.prompt
