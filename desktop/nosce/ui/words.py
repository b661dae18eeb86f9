"""Counts, sizes and times, and where a memory came from, in plain words."""

from datetime import datetime

from nosce.memory import Memory
from nosce.memory.types import noting_assistant
from nosce.progress import Progress
from nosce.text.times import local

_KINDS = {"self": "About itself", "user": "You said", "assistant": "Nosce replied"}


def size(number_of_bytes: int) -> str:
    megabytes = number_of_bytes / 1e6
    if megabytes < 1:
        return f"{number_of_bytes / 1000:.0f} kB"
    return f"{megabytes:.0f} MB" if megabytes < 999.5 else f"{megabytes / 1000:.1f} GB"


def stage(progress: Progress) -> str:
    return progress.stage + (f" · {progress.done / progress.total:.0%}" if progress.total else "…")


def when(time: str) -> str:
    moment, today = local(datetime.fromisoformat(time)), datetime.now().date()
    day = {0: "today", 1: "yesterday"}.get((today - moment.date()).days)
    return f"{day} {moment:%H:%M}" if day else f"{moment.day} {moment:%b %Y}"


def provenance(memory: Memory) -> str:
    kind = _KINDS.get(memory.role or memory.kind, memory.kind.capitalize())
    if memory.kind == "document" and memory.speaker:
        kind = memory.speaker
    if name := noting_assistant(memory):
        kind = f"Another assistant ({name}) noted"
    return f"{kind} · {when(memory.time)}"
