"""ChatGPT's ``conversations.json``: a tree of messages, of which one thread was on show."""

import re

from nosce.exchange.formats.common import (
    Chat,
    Message,
    Object,
    label,
    message,
    part,
    spoken,
    text_of,
    thread,
    when,
)

_NOT_SPOKEN = (
    "user_editable_context",
    "model_editable_context",
    "thoughts",
    "reasoning_recap",
    "execution_output",
    "system_error",
)
# A mark is U+E200, a kind, arguments after U+E202, and U+E201. Two kinds show a name.
_ENTITY = re.compile(r'\ue200entity\ue202\["[^"\ue200]*",\s*"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_LINK = re.compile(r"\ue200(?:url|link_title)\ue202([^\ue200-\ue202]*+)[^\ue200\ue201]*+\ue201")
_CITATION = re.compile(r" ?(?:\ue200[^\ue200\ue201]*\ue201|【[\d:]+†[^【】]*】)|[\ue200-\ue206]")


def fits(entry: Object) -> bool:
    return "current_node" in entry or (
        "mapping" in entry and ("title" in entry or isinstance(entry["mapping"], dict))
    )


def read(entry: Object) -> Chat:
    nodes = thread(part(entry, "mapping"), entry.get("current_node"), "parent")
    return Chat(
        "chatgpt",
        spoken(_message(id, part(node, "message")) for id, node in nodes),
        label(entry.get("id") or entry.get("conversation_id")),
        label(entry.get("title")),
        when(entry.get("create_time")),
        recallable=not entry.get("is_do_not_remember"),
    )


def _message(node_id: str, body: Object) -> Message | None:
    role, content = part(body, "author").get("role"), part(body, "content")
    if (
        role not in ("user", "assistant")
        or body.get("recipient") not in (None, "all")
        or content.get("content_type") in _NOT_SPOKEN
        or part(body, "metadata").get("is_visually_hidden_from_conversation")
    ):
        return None
    text = text_of(content.get("parts") or content.get("text"))
    if role == "assistant":
        text = _CITATION.sub("", _LINK.sub(r"\1", _ENTITY.sub(r"\1", text)))
    return message(role, text, body.get("id") or node_id, body.get("create_time"))
