"""A document's passages are found by its file's name, its title and its headings."""

import zipfile
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosce.memory import Memories, Recall
from nosce.memory.sections import sections
from nosce.paths import models_dir
from nosce.record import Record
from nosce.text import words
from support.records import HOMES

FILLER = "The hedge by the gate is trimmed when it grows over the path.\n\n" * 20
HOUSE = f"# Upkeep\n\n## Garden\n\n{FILLER}## Boiler\n\nEvery May.\n\n## Gutters\n\nEvery October."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Plain.", [("Plain.", ())]),
        (
            "Before\r\n# A\r\n## *B* ##\r\nb\r\n### C\r\nc\r\n\r\nD\r\n--\r\nd",
            [("Before", ("A",)), ("b", ("A", "B")), ("c", ("A", "B", "C")), ("d", ("A", "D"))],
        ),
        ("# A\n```sh\n# code\n```\n> # quote", [("```sh\n# code\n```\n> # quote", ("A",))]),
        ('---\ntitle: "T: one"\n---\n# A\na', [("a", ("T: one", "A"))]),
        ("---\ntags: [x]\n---\n# A\na", [("tags: [x]", ("A",)), ("a", ("A",))]),
        ("---\ntitle: T\n---", [("---\ntitle: T\n---", ("T",))]),
        ("## A\na\n## B\nb", [("a", ("A",)), ("b", ("B",))]),
        ("# A\n## Buy milk", [("## Buy milk", ("A", "Buy milk"))]),
        ("# [A](http://b.org)\na", [("# [A](http://b.org)\na", ("A",))]),
    ],
)
def test_sections(text, expected):
    assert [(each.text, each.headings) for each in sections(text)] == expected


@given(
    st.lists(st.sampled_from(["# a", "## b", "c", "---", "```", "", "title: d", "#", "e" * 120]))
)
def test_no_word_is_lost(lines):
    text = "\n".join([*lines, "# z"])
    found = sections(text)
    assert all(each.text in text for each in found)
    kept = " ".join(part for each in found for part in (each.text, *each.headings))
    assert set(words.words(text)) - {"title"} <= set(words.words(kept))


def test_a_passage_deep_in_a_note_is_found_by_its_place(memories, recall):
    note = memories.add(HOUSE, "document", speaker="house.md")
    memories.add("# Car\n\nEvery June.", "document", speaker="car.md")
    # The second has no word of the note, so only the embedded heading can answer it.
    for query in ("when is the boiler serviced?", "central heating furnace"):
        hit = recall.search(query)[0]
        assert (hit.memory, hit.passage, hit.headings) == (note, "Every May.", ("Upkeep", "Boiler"))
    memories.edit(note.id, HOUSE.replace("Boiler", "Stove"))
    assert [memories.count(containing=word) for word in ("house", "stove", "boiler")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("kind", "speaker", "placed"), [("message", "Ann", ""), ("document", "run.sh", "run.sh\n")]
)
def test_only_a_note_has_headings(record, memories, kind, speaker, placed):
    text = "# One\n\nTwo"
    memories.add(text, kind, speaker=speaker)
    row = record.one("SELECT text, placed_text, headings FROM recallable_passages")
    assert tuple(row) == (text, placed + text, None)


def test_the_documents_of_an_older_home_get_their_places(home, encoder, monkeypatch):
    with zipfile.ZipFile(next(path for path in HOMES if path.stem == "format-6")) as packed:
        packed.extractall(home)
    with monkeypatch.context() as patch:
        patch.setattr("nosce.record.database.upgrade", lambda *_: None)
        with closing(Record(home)) as old:
            labels = {"time": "2024-01-01", "moment": 0, "source": "file", "speaker": "house.md"}
            number = old.insert("memories", kind="document", text=HOUSE, **labels)
            old.insert("passages", memory_id=number, terms=words.terms(HOUSE))
    with (
        closing(Record(home)) as record,
        closing(Recall(record, Memories(record), models_dir(), encoder)) as recall,
    ):
        assert recall.search("when is the boiler serviced?")[0].headings == ("Upkeep", "Boiler")
        assert not record.all("SELECT * FROM documents_to_split")
