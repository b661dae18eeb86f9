"""Where a memory came from, in plain words."""

from nosce.exchange import APPS
from nosce.memory import Memory
from nosce.memory.types import ASSISTANT
from nosce.selfmodel import Belief
from nosce.text.writing import counted
from nosce.ui.words import when

KINDS = {
    "fact": ("Fact", "Facts"),
    "message": ("Message", "Messages"),
    "document": ("Document", "Documents"),
    "belief": ("Belief", "Beliefs"),
    "self": ("About itself", "About itself"),
    "summary": ("Summary", "Summaries"),
    "thought": ("Thought", "Thoughts"),
}
_SOURCES = {
    "user": "Added by you",
    "chat": "Chats",
    "file": "Files",
    "inquiry": "Inquiry",
    "nosce": "Built in",
    **APPS,
    "jsonl": "Imported",
}


def source_name(source: str) -> str:
    if source.startswith(ASSISTANT):
        return f"Another assistant ({source.removeprefix(ASSISTANT)})"
    return _SOURCES.get(source, source[:1].upper() + source[1:])


def memories(number: int) -> str:
    return counted(number, "memory", "memories")


def origin(memory: Memory) -> str:
    """An imported reply is another assistant's, and an imported speaker may not be the user."""
    parts = [KINDS[memory.kind][0], source_name(memory.source)]
    if memory.kind == "document":
        parts[1] = memory.speaker or parts[1]
    elif memory.kind == "message":
        replied = "Nosce replied" if memory.source == "chat" else "Reply"
        said = {"user": "You said", "assistant": replied}.get(memory.role or "", "Message")
        parts[0] = f"{memory.speaker} said" if memory.speaker else said
    if memory.source in ("chat", "inquiry", memory.kind):
        del parts[1]
    return " · ".join([*parts, when(memory.time)])


def evidence(belief: Belief) -> str:
    tally = belief.tally
    record = f"passed {tally.passes} of {counted(tally.graded, 'trial')}" if tally.graded else ""
    if belief.grade == "told":
        return "Your word, not a measurement." + (record and f" Before your edit it {record}.")
    if belief.grade == "fact":
        return "Read from the model's file or from the app."
    how = "Measured" if belief.grade == "measured" else "Judged by the model itself"
    return f"{how}: it {record}." if record else "Not tested yet."
