"""Claude's ``conversations.json``."""

from nosce.exchange.formats.common import (
    Chat,
    Object,
    label,
    message,
    objects,
    spoken,
    text_of,
    thread,
    when,
)

_PARENT = "parent_message_uuid"


def fits(entry: Object) -> bool:
    return "chat_messages" in entry


def read(entry: Object) -> Chat:
    turns = objects(entry["chat_messages"] or [], "chat_messages")
    by_id = {id: turn for turn in turns if (id := label(turn.get("uuid")))}
    # Newer exports link their messages, and list edits and retries beside the thread on show.
    # Links that do not make one tree are no guide.
    parents = {label(turn.get(_PARENT)) for turn in turns}
    if len(by_id) == len(turns) and len(parents - by_id.keys()) == 1 and parents & by_id.keys():
        turns = [turn for _, turn in thread(by_id, entry.get("current_leaf_message_uuid"), _PARENT)]
    messages = spoken(
        message(turn.get("sender"), _text(turn), turn.get("uuid"), turn.get("created_at"))
        for turn in turns
    )
    id, title = label(entry.get("uuid")), label(entry.get("name"))
    return Chat("claude", messages, id, title, when(entry.get("created_at")))


def _text(turn: Object) -> str:
    blocks = turn.get("content")
    # Beside such blocks, "text" is a rendering of them all, the reasoning included.
    unspoken = isinstance(blocks, list) and any(
        isinstance(block, dict) and block.get("type") in ("thinking", "tool_use", "tool_result")
        for block in blocks
    )
    return text_of(blocks) or ("" if unspoken else text_of(turn.get("text")))
