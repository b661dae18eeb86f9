"""Small exports in each format, made from ``(role, text)`` turns."""

import json
from datetime import UTC, datetime

START = 1_700_000_000
TURNS = [("user", "Où est le café? I’m in Tromsø."), ("assistant", "By the quay –\nopen till 5 €.")]


def _iso(number):
    return datetime.fromtimestamp(START + number, UTC).isoformat().replace("+00:00", "Z")


def messages(id, turns=TURNS):
    turns = [
        {"id": f"m{n}", "role": role, "content": text, "time": _iso(n)}
        for n, (role, text) in enumerate(turns)
    ]
    return {"id": id, "title": f"Chat {id}", "messages": turns}


def bare(*texts):
    """Messages JSONL with no ids and no times."""
    roles = ("user", "assistant")
    return {"messages": [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]}


def chatgpt(id, turns=TURNS):
    mapping, parent = {"root": {"id": "root", "parent": None, "message": None}}, "root"
    for n, (role, text) in enumerate(turns):
        message = {
            "id": f"m{n}",
            "author": {"role": role},
            "create_time": START + n + 0.25,
            "content": {"content_type": "text", "parts": [text]},
        }
        mapping[f"m{n}"], parent = {"id": f"m{n}", "parent": parent, "message": message}, f"m{n}"
    return {
        "id": id,
        "title": f"Chat {id}",
        "create_time": START,
        "current_node": parent,
        "mapping": mapping,
    }


def claude(id, turns=TURNS):
    turns = [
        {
            "uuid": f"m{n}",
            "sender": "human" if role == "user" else role,
            "text": text,
            "content": [{"type": "text", "text": text}],
            "created_at": _iso(n),
        }
        for n, (role, text) in enumerate(turns)
    ]
    return {"uuid": id, "name": f"Chat {id}", "created_at": _iso(0), "chat_messages": turns}


def openwebui(id, turns=TURNS):
    turns = [
        {
            "id": f"m{n}",
            "parentId": f"m{n - 1}" if n else None,
            "role": role,
            "content": text,
            "timestamp": START + n,
        }
        for n, (role, text) in enumerate(turns)
    ]
    history = {"currentId": turns[-1]["id"], "messages": {turn["id"]: turn for turn in turns[::-1]}}
    return {"id": id, "title": f"Chat {id}", "chat": {"history": history, "messages": turns}}


FORMATS = {"jsonl": messages, "chatgpt": chatgpt, "claude": claude, "openwebui": openwebui}


def lines(*chats):
    return "".join(json.dumps(chat, ensure_ascii=False) + "\n" for chat in chats)


def saved(source, *chats):
    """The text of the file, as that source lays it out."""
    return lines(*chats) if source == "jsonl" else json.dumps(chats, ensure_ascii=False, indent=1)
