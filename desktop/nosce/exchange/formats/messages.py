"""Messages JSONL: one chat a line."""

from nosce.exchange.formats.common import (
    Chat,
    Object,
    label,
    message,
    objects,
    spoken,
    text_of,
    when,
)

SOURCE = "jsonl"


def fits(entry: Object) -> bool:
    return "messages" in entry


def read(entry: Object) -> Chat:
    messages = spoken(
        message(
            each.get("role"),
            text_of(each.get("content")),
            each.get("id"),
            each.get("time"),
            each.get("name"),
        )
        for each in objects(entry["messages"], "messages")
    )
    id, title = label(entry.get("id")), label(entry.get("title"))
    return Chat(SOURCE, messages, id, title, when(entry.get("time")))
