"""The whole record, out and back in."""

import json
import os
import zipfile

import pytest

from nosce.errors import Cancelled, NosceError
from nosce.exchange import export_path
from nosce.exchange.archive.schema import DERIVED, exported_tables, table_names
from nosce.inquiry.journal import Journal, Proposal
from nosce.record import now
from nosce.selfmodel import Beliefs, Hypothesis, Trial
from nosce.selfmodel.evidence import Claim
from support import exports
from support.exports import bare, lines
from support.records import contents


def inquire(home, items, task="adding", also=None):
    beliefs = Beliefs(home.record, home.memories, "weights")
    journal = Journal(home.record, beliefs)
    hypothesis = Hypothesis(f"do {task}", Claim.CAN, {"task": task}, "measured")
    trials = [Trial(item, f"{item}?", "yes", "yes", True) for item in items]
    proposal = Proposal(hypothesis, "user", "I can")
    by_product = also and (Hypothesis(f"do {also}", Claim.CAN, {"task": also}), trials)
    journal.finish(journal.begin(proposal, 0.5), proposal, trials, by_product, False, 1.0)
    return beliefs


def chat(home, name, *texts):
    id = str(home.record.insert("chats", name=name, title=name, time=now()))
    return [home.memories.add(t, "message", source="chat", chat_id=id, role="user") for t in texts]


def use(home):
    """Leaves something of every sort in a home."""
    memories = home.memories
    seeds = memories.browse(kinds=["self"])
    memories.erase(seeds[0].id)
    memories.forget(seeds[1].id)
    memories.pin(memories.edit(seeds[2].id, "I speak in limericks").id)
    home.read(lines(exports.chatgpt("a") | {"is_do_not_remember": True}, bare("Hi", "Hey")))
    early, *_ = chat(home, "work", "Ravens nest on Quillon tower", "ok", "ok")
    fact = memories.add("Ravens nest on Quillon tower")
    memories.add("So ravens nest on Quillon tower", "thought", derived_from=[fact.id, early.id])
    memories.forget(fact.id)
    memories.edit(memories.add("Crows live\u2028elsewhere").id, "Ravens nest on Quillon tower")
    memories.add("A page. " * 200, "document", source="file", source_id="/notes.txt")
    inquire(home, "abc")
    inquire(home, "de")
    return home


def added(report):
    return report.chats, report.messages, report.memories, report.problems


def unsealed(home):
    """As if the export came from a home that had the same past."""
    with home.record.write() as db:
        db.execute("DELETE FROM properties WHERE name LIKE 'export %'")
    return home


def test_every_table_is_exported_or_known_to_be_derived(record):
    with record.write() as db:
        assert set(table_names(db)) - exported_tables(db).keys() == DERIVED


@pytest.mark.parametrize("name", ["all.jsonl", "all.zip", "all.md", "all"])
def test_it_comes_back_whole_into_a_fresh_home(here, there, name):
    path = use(here).export(name, forgotten=True)
    assert zipfile.is_zipfile(path) == (name == "all.zip")
    report = there.read(path)
    assert (report.chats, report.messages, report.problems) == (3, 7, [])
    assert (here.exported.chats, here.exported.messages) == (3, 7)
    assert contents(there.record) == contents(here.record)
    sql = "SELECT text FROM recallable_passages ORDER BY text"
    assert list(map(tuple, there.record.all(sql))) == list(map(tuple, here.record.all(sql)))
    assert there.memories.count(containing="limericks") == 1


def test_what_chat_and_the_loop_store_comes_back_whole(mind, there, tmp_path):
    mind.memories.add("My cat is called Felix")
    mind.ask("And again?", mind.ask("What is my cat called?").chat_id)
    list(mind.inquire(2, seed=1))
    assert mind.record.all("SELECT * FROM recalls")
    mind.export(tmp_path / "all.zip")
    assert there.read(tmp_path / "all.zip").problems == []
    assert contents(there.record) == contents(mind.record)


def test_a_new_table_travels_with_no_new_code(here, there):
    for home in (here, there):
        with home.record.write() as db:
            db.execute("ALTER TABLE chats ADD COLUMN best INTEGER REFERENCES memories (id)")
            db.execute(
                "CREATE TABLE notes (memory INTEGER NOT NULL REFERENCES memories, data BLOB)"
            )
    chat(there, "other", "Moves the ids along")
    [message] = chat(here, "work", "Noted")
    with here.record.write() as db:
        db.execute("UPDATE chats SET best = ?", [message.id])
        db.executemany("INSERT INTO notes VALUES (?, ?)", [(message.id, b"\0\xff")] * 2)
    for _ in range(2):
        assert unsealed(there).read(here.export()).problems == []
    found = there.record.all(
        "SELECT text, data FROM notes JOIN memories m ON m.id = memory JOIN chats ON best = m.id"
    )
    assert list(map(tuple, found)) == [("Noted", b"\0\xff")] * 2


def test_it_adds_nothing_to_the_home_that_it_came_from(here):
    path = use(here).export()
    here.memories.edit(here.messages()[0].id, "Reworded since")
    inquire(here, "f")
    before = contents(here.record)
    assert added(unsealed(here).read(path)) == (0, 0, 0, [])
    assert contents(here.record) == before


def test_it_does_not_bring_back_what_was_erased_since(here, there):
    secret = here.memories.add("The safe opens with 4711")
    here.read(lines(exports.claude("a")))
    path = here.export()
    here.memories.erase(secret.id)
    assert added(here.read(path)) == (0, 0, 0, [])
    there.read(lines(exports.claude("a")))
    there.memories.erase_chat(there.messages()[0].chat_id)
    assert added(there.read(path)) == (0, 0, 1, [])


def test_it_merges_into_a_used_home_without_doubling(here, there):
    here.memories.add("I like tea")
    there.memories.forget(there.memories.add("i like tea!").id)
    chat(here, "work", "From the laptop")
    chat(there, "work", "From the desktop")
    here.read(lines(bare("Hi", "Hello"), bare("Hi", "Hey")))
    there.read(lines(bare("Hi", "Howdy"), bare("Hi", "Hello")))
    inquire(here, "ab")
    beliefs = inquire(there, "c", "spelling")
    assert added(there.read(here.export())) == (2, 3, 1, [])
    assert there.memories.count(containing="tea") == 0
    assert there.memories.count(kinds=["self"]) == here.memories.count(kinds=["self"])
    assert [belief.tally.passes for belief in beliefs.all()] == [1, 2]
    assert Journal(there.record, beliefs).count() == 2
    assert added(here.read(there.export())) == (2, 3, 1, [])
    assert sorted(here.chats()) == sorted(there.chats())


def test_a_later_export_brings_its_edits_messages_and_evidence(here, there):
    there.read(use(here).export(forgotten=True))
    last = here.messages()[-1]
    here.memories.edit(last.id, "Reworded")
    here.memories.add("One more", "message", source="chat", chat_id=last.chat_id, role="user")
    [belief] = inquire(here, "fghijk").all()
    assert added(there.read(here.export(forgotten=True))) == (0, 1, 0, [])
    assert contents(there.record) == contents(here.record)
    here.memories.edit(belief.memory_id, "I add in my sleep")
    there.read(here.export(forgotten=True))
    assert Beliefs(there.record, there.memories, "weights").all()[0].grade == "told"


def test_where_both_have_changed_the_home_wins_and_says_so(here, there):
    chat(here, "work", "First")
    there.read(here.export())
    here.memories.edit(here.messages()[0].id, "Laptop")
    there.memories.edit(there.messages()[0].id, "Desktop")
    inquire(here, "ab")
    inquire(there, "c")
    before = contents(there.record)
    wording, evidence = there.read(here.export()).problems
    assert "keeps this home's wording" in wording
    assert "2 trials were left out" in evidence
    assert contents(there.record) == before


def test_a_belief_gets_its_trials_though_they_came_from_testing_another(here, there):
    inquire(here, "ab", also="counting")
    beliefs = inquire(there, "c")
    there.read(here.export())
    found = [(each.tally.passes, len(beliefs.trials(each.id))) for each in beliefs.all()]
    assert found == [(1, 1), (2, 2)]


def altered(path, table, change):
    """Its text, with the last row of a table changed."""
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    line = [row for row in rows if row.get("table") == table][-1]
    line["row"] |= {key: value for key, value in change.items() if key != "table"}
    line["table"] = change.get("table", table)
    return lines(*rows)


@pytest.mark.parametrize(
    ("table", "change", "cause"),
    [
        ("revisions", {"table": "properties"}, "'properties' is not part of an export"),
        ("revisions", {"table": 'chats"; DROP TABLE x'}, "is not part of an export"),
        ("revisions", {'x") --': 1}, "is unknown"),
        ("revisions", {"memory_id": 999}, "no such row of memories"),
        ("revisions", {"text": None}, "NOT NULL"),
        ("revisions", {"id": 1}, "an earlier row"),
        ("memories", {"kind": "order"}, "not a kind of memory"),
        ("memories", {"text": " "}, "blank"),
        ("memories", {"time": "soon"}, "its time cannot be 'soon'"),
        ("memories", {"pinned": 2**70}, "its pinned cannot be"),
        ("beliefs", {"test": "{"}, "CHECK constraint"),
        ("beliefs", {"claim": "sometimes"}, "not a belief that Nosce can read"),
        ("tombstones", {"origin": {"base64": "?"}}, "its origin cannot be"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_come_in(here, there, table, change, cause):
    report = there.read(altered(use(here).export(), table, change))
    assert report.problems[0].startswith("chats.json, line ")
    assert cause in report.problems[0]
    assert there.chats() == here.chats()
    assert not there.record.all("PRAGMA foreign_key_check")
    Beliefs(there.record, there.memories, "weights").all()


def test_an_incomplete_or_newer_export_is_said_to_be(here, there):
    header, *rows = use(here).export().read_text("utf-8").splitlines(keepends=True)
    with pytest.raises(NosceError, match="Install a newer Nosce"):
        there.read(lines(json.loads(header) | {"version": 999}))
    with pytest.raises(NosceError, match="damaged Nosce export: its version is '4'"):
        there.read(lines(json.loads(header) | {"version": "4"}))
    assert "incomplete" in there.read("".join([header, *rows[:9]])).problems[0]
    assert there.read("".join([header, *rows])).problems == []
    assert there.chats() == here.chats()


def test_a_cancelled_merge_leaves_nothing(here, there):
    def cancel(progress):
        if progress.stage == "Merging" and progress.done > progress.total / 2:
            raise Cancelled

    before = contents(there.record)
    with pytest.raises(Cancelled):
        there.read(use(here).export(), on_progress=cancel)
    assert contents(there.record) == before


def test_a_cancelled_export_leaves_the_old_file(here):
    def cancel(_):
        raise Cancelled

    path = here.export()
    old = path.read_bytes()
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    with pytest.raises(Cancelled):
        here.export(on_progress=cancel)
    assert path.read_bytes() == old
    assert sorted(each.name for each in here.folder.iterdir()) == ["export.jsonl", "home"]


def test_an_export_is_of_one_moment_and_keeps_no_writer_waiting(here, there):
    path = here.export(on_progress=lambda _: chat(here, None, "Said meanwhile"))
    assert added(there.read(path)) == (0, 0, 0, [])


@pytest.mark.parametrize(
    ("name", "said"),
    [("home", "is a folder"), ("no/file", "No such file"), ("home/record.sqlite", "own files")],
)
def test_a_place_that_cannot_take_it_is_named(here, name, said):
    with pytest.raises(NosceError, match=said):
        export_path(here.record, here.memories, here.folder / name)


def test_a_document_arrives_with_its_place(here, there):
    here.memories.add("# Boiler\n\nEvery May.", "document", speaker="house.md")
    there.read(here.export())
    sql = "SELECT placed_text FROM recallable_passages WHERE kind = 'document'"
    assert there.record.value(sql) == "house.md > Boiler\nEvery May."
