"""Open WebUI's chat export."""

import re

from nosce.exchange.formats.common import (
    Chat,
    Message,
    Object,
    label,
    message,
    objects,
    part,
    spoken,
    text_of,
    thread,
    when,
)

# A <details> without such a type is the reply's own HTML. One left open was cut off.
_WORKINGS = re.compile(
    r'<details\s+type="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>\s*|\Z)'
    r"|\A\s*<think>.*?(?:</think>\s*|\Z)",
    re.DOTALL,
)


def fits(entry: Object) -> bool:
    chat = part(entry, "chat")
    return "messages" in chat or "messages" in part(chat or entry, "history")


def read(entry: Object) -> Chat:
    chat = part(entry, "chat") or entry
    history = part(chat, "history")
    if nodes := part(history, "messages"):
        turns = [
            {"id": id, **node} for id, node in thread(nodes, history.get("currentId"), "parentId")
        ]
    else:
        turns = list(map(dict, objects(chat.get("messages") or [], "messages")))
    return Chat(
        "openwebui",
        spoken(map(_message, turns)),
        label(entry.get("id") or chat.get("id")),
        label(entry.get("title") or chat.get("title")),
        when(entry.get("created_at") or chat.get("timestamp")),
    )


def _message(turn: Object) -> Message | None:
    text = text_of(turn.get("content"))
    if turn.get("role") == "assistant":
        text = _WORKINGS.sub("", text)
    return message(turn.get("role"), text, turn.get("id"), turn.get("timestamp"))
