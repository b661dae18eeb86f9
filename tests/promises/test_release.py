"""What was written against a release, or stored by one, keeps working."""

import importlib
import json
import re
import zipfile
from pathlib import Path

import pytest

import nosce
from nosce.selfmodel import Claim, Hypothesis
from promises.surface import PINNED, surface
from support.commands import nosce as run
from support.commands import objects

RELEASED_HOME = Path(__file__).parents[1] / "record" / "homes" / "format-5.zip"
RELEASED_BELIEFS = Path(__file__).with_name("released-beliefs.jsonl")
MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def breaks(old, new):
    """Whether some call that fitted the old parameters does not fit the new."""
    names = {each.strip("*="): each for each in new}
    positions = [[each.strip("=") for each in both if each[0] != "*"] for both in (old, new)]
    return (
        positions[1][: len(positions[0])] != positions[0]
        or any(each.strip("*=") not in names for each in old)
        or any(each[-1] == "=" and names[each.strip("*=")][-1] != "=" for each in old)
        or any(each[-1] != "=" and each not in old and f"*{each}" not in old for each in new)
    )


@pytest.mark.parametrize(
    ("new", "broken"),
    [
        (["a", "b=", "c=", "*k=", "*more="], False),
        (["a", "b=", "k="], False),
        (["a", "c=", "b=", "*k="], True),
        (["a", "b", "*k="], True),
        (["a", "*b=", "*k="], True),
        (["a", "b="], True),
        (["a", "b=", "*k=", "*more"], True),
    ],
)
def test_a_break_is_told_from_an_addition(new, broken):
    assert breaks(["a", "b=", "*k="], new) == broken


def test_every_released_name_and_command_takes_what_it_took():
    released, now = json.loads(PINNED.read_text(encoding="utf-8")), surface()
    assert [name for name in released if name not in now] == []
    assert [name for name in released if breaks(released[name], now[name])] == []


def test_the_public_api_is_importable_and_in_the_manual():
    assert {"Mind", "Reply", "NosceError"} <= set(nosce.__all__)
    assert nosce.Mind is importlib.import_module("nosce.mind").Mind
    named = set(re.findall(r"`(\w+)", MANUAL.read_text(encoding="utf-8")))
    assert [name for name in nosce.__all__ if not (getattr(nosce, name) and name in named)] == []


def test_a_mind_has_its_released_attributes(mind):
    names = "home settings record memories chats backups library turns gpu_layers"
    assert set(names.split()) <= set(dir(mind))


def test_the_json_lines_keep_their_fields(home, small_model):
    with zipfile.ZipFile(RELEASED_HOME) as packed:
        packed.extractall(home)
    fields = {
        ("ask", "Where does a blorf grow?"): "reply confidence warning strategy recalled prompt"
        " claim reason provisional drawn_from source reasoning offer finish notice id",
        ("beliefs",): "id statement hypothesis status grade facet passes graded ungraded low high"
        " threshold memory_id",
        ("memory", "list"): "id kind text time source source_id chat_id role speaker pinned"
        " forgotten",
    }
    for command, names in fields.items():
        done = run(*command, "--json", environment={"NOSCE_MODEL": small_model.name})
        assert set(names.split()) <= objects(done)[0].keys()


def test_a_released_home_keeps_its_beliefs_and_adds_to_them(home, open_mind):
    with zipfile.ZipFile(RELEASED_HOME) as packed:
        packed.extractall(home)
    mind = open_mind()
    [owner] = {row[0] for row in mind.record.all("SELECT owner FROM beliefs")}
    # The weights' hash is this machine's conversion's. The rest names the trial prompt.
    assert mind.beliefs.owner.partition(":")[2] == owner.partition(":")[2]
    with mind.record.write() as db:
        db.execute("UPDATE beliefs SET owner = ?", [mind.beliefs.owner])
    held = mind.beliefs.all()
    assert all(mind.beliefs.about(belief.hypothesis) == belief for belief in held)
    [before] = [b for b in held if b.statement.startswith("I cannot multiply two 4-digit")]
    [iteration] = mind.inquire(1, hypothesis="I can multiply two four-digit numbers")
    assert iteration.belief.id == before.id
    assert iteration.belief.tally.total > before.tally.total


def test_every_form_of_test_keeps_its_key_and_its_words():
    rows = list(map(json.loads, RELEASED_BELIEFS.read_text(encoding="utf-8").splitlines()))
    assert len(rows) > 8
    for row in rows:
        hypothesis = Hypothesis(row["ability"], Claim(row["claim"]), row["test"], row["grade"])
        assert (hypothesis.key, hypothesis.text) == (row["key"], row["text"])
        assert dict(hypothesis.test) == row["test"]
