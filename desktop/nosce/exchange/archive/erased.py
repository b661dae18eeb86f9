"""Finds in an export what this home has erased, and what came of that, before any is merged."""

from collections.abc import Iterator

from nosce.exchange.archive.lines import Row
from nosce.exchange.archive.stage import Stage
from nosce.memory import Memories
from nosce.memory.deletion import INQUIRY_TEXT, REPLY_TEXT, UNSEEN, openings_of
from nosce.memory.reach import copy_of
from nosce.memory.repeats import Wording
from nosce.memory.titles import title_without
from nosce.memory.types import STUDYING, THINKING

ERASED = "erased"
"""The stage's mark on a memory that is to stay out, unless the home still has it."""


def has_erased_origin(memories: Memories, stage: Stage, memory: Row) -> bool:
    source, source_id = memory.get("source") or "", memory.get("source_id")
    chat = stage.row("chats", memory.get("chat_id")).get("source_id")
    return source_id is not None and memories.was_erased(source, chat, source_id)


def withhold_erased(memories: Memories, stage: Stage) -> int:
    """Mark them, and take their text out of the other rows. Returns how many were erased here."""
    gone = {
        row["id"]: _wordings(stage, row)
        for _, row in stage.rows("memories")
        if _was_erased(memories, stage, row)
    }
    if not (count := len(gone)):
        return 0
    told = [wording for wordings in gone.values() for wording in wordings]
    openings = openings_of(told)
    saw = _follow(stage, gone)
    for _, row in stage.rows("memories"):
        if row.get("kind") == "belief" and openings.search(row.get("text") or ""):
            gone.setdefault(row["id"], [])
    for id in gone:
        stage.mark(ERASED, id)
    copies = {copy_of(each.text)[1] for each in told if each.claims}
    words = frozenset().union(*(each.telling_words for each in told))

    def reply(row: Row) -> Row:
        if row.get("memory_id") not in saw and not openings.search(row.get("prompt") or ""):
            return row
        telling = (name for name in REPLY_TEXT if words & Wording(row.get(name) or "").tokens)
        return row | dict.fromkeys(telling, "") | UNSEEN

    def revision(row: Row) -> Row | None:
        copy = row.get("memory_id") not in gone and copy_of(row.get("text") or "")[1] in copies
        return None if copy else row

    def chat(row: Row) -> Row:
        inside = stage.children("memories", row["id"])
        texts = [wording.text for each in inside for wording in gone.get(each["id"], ())]
        kept = (each.get("text") or "" for each in inside if each["id"] not in gone)
        return row | {"title": title_without(row.get("title"), texts, kept) or row.get("name")}

    def inquiry(row: Row) -> Row:
        names = (name for columns in INQUIRY_TEXT.values() for name in columns)
        return row | {name: "" for name in names if openings.search(row.get(name) or "")}

    changes = {"replies": reply, "revisions": revision, "chats": chat}
    for table, change in (changes | dict.fromkeys(INQUIRY_TEXT, inquiry)).items():
        stage.revise(table, change)
    return count


def _was_erased(memories: Memories, stage: Stage, row: Row) -> bool:
    if has_erased_origin(memories, stage, row):
        return True
    time, kind, role = row.get("time"), row.get("kind") or "", row.get("role")
    texts = (wording.text for wording in _wordings(stage, row))
    return bool(time) and any(memories.was_erased_at(str(time), each, kind, role) for each in texts)


def _follow(stage: Stage, gone: dict[int, list[Wording]]) -> set[int]:
    """Add to ``gone`` what answers, rests on or repeats it. Returns all that had it in view."""
    derived: dict[int, list[int]] = {}
    for _, link in stage.rows("derivations"):
        derived.setdefault(link.get("origin_id", 0), []).append(link.get("memory_id", 0))
    saw: set[int] = set()
    queue = list(gone.items())
    chats: dict[int, list[Row]] = {}
    for id, wordings in queue:
        for other, answers in _viewers(stage, id, derived.get(id, []), chats, gone):
            saw.add(other["id"])
            said = Wording(other.get("text") or "")
            rests = other.get("source") in (THINKING, STUDYING)
            if answers or rests or any(each.is_repeated_in(said) for each in wordings):
                gone[other["id"]] = [said]
                queue.append((other["id"], wordings))
    return saw


def _viewers(
    stage: Stage,
    id: int,
    derived: list[int],
    chats: dict[int, list[Row]],
    gone: dict[int, list[Wording]],
) -> Iterator[tuple[Row, bool]]:
    """Each with whether it is the reply to that memory."""
    origin = stage.row("memories", id)
    if (chat := origin.get("chat_id")) is not None:
        if chat not in chats:
            chats[chat] = stage.children("memories", chat)
        answering = origin.get("role") == "user"
        for other in (each for each in chats[chat] if each["id"] > id):
            answering &= other.get("role") != "user"
            if other["id"] not in gone and other.get("role") != "user":
                yield other, answering and not other.get("speaker")
    for other in (stage.row("memories", each) for each in derived):
        if other and other["id"] not in gone:
            yield other, False


def _wordings(stage: Stage, memory: Row) -> list[Wording]:
    rows = (*stage.children("revisions", memory["id"]), memory)
    return [Wording(row.get("text") or "") for row in rows]
