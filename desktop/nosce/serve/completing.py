"""A chat completion: OpenAI's request put to the mind, and its reply in OpenAI's shape."""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

from nosce.chat import Guest, Listener, Reply
from nosce.engine import Message, Sampling
from nosce.mind import Mind
from nosce.paths import asset_text
from nosce.serve import wire
from nosce.serve.findings import findings
from nosce.serve.refusals import Refusal, unsupported
from nosce.serve.shaping import as_written, calls_in, shape_of

Json = dict[str, Any]


def complete(
    mind: Mind,
    chat: wire.Chat,
    remembers: bool,
    cancel: threading.Event,
    on_chunk: Callable[[Json], None],
) -> Json:
    """The whole completion. A stream's chunks go to ``on_chunk`` meanwhile."""
    system, turns = _messages(chat.messages)
    shape, name = shape_of(chat), _model_name(mind, chat.model)
    thinking = None if chat.reasoning_effort is None else chat.reasoning_effort != "none"
    if thinking and not mind.engine.info.thinks:
        raise unsupported("reasoning_effort", f"{name} has no thinking mode")
    sampling = {each.name: getattr(chat, each.name) for each in fields(Sampling)}
    guest = Guest(
        remembers,
        chat.max_completion_tokens or chat.max_tokens,
        {key: value for key, value in sampling.items() if value is not None},
        (chat.stop,) if isinstance(chat.stop, str) else tuple(chat.stop),
        shape.grammar,
        thinking,
        shape.is_prose,
    )
    head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(time.time()), "model": name}
    shown, begun = "", False

    def send(delta: Json, finish: str | None = None, **more: object) -> None:
        nonlocal begun
        delta, begun = delta if begun else {"role": "assistant", **delta}, True
        choice = {"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish}
        on_chunk({**head, "object": "chat.completion.chunk", "choices": [choice], **more})

    def show(piece: str) -> None:
        nonlocal shown
        shown += piece
        if not shape.is_call(shown):
            send({"content": piece})

    listener = Listener(on_text=show, on_reasoning=lambda piece: send({"reasoning_content": piece}))
    instructions = "\n\n".join(filter(None, [system, shape.instructions]))
    reply = mind.answer_guest(turns, instructions, guest, listener, cancel)
    calls = calls_in(reply.text) if shape.is_call(reply.text) else []
    finish = "length" if reply.finish == "length" else "tool_calls" if calls else "stop"
    if calls:
        send({"tool_calls": [{"index": number, **call} for number, call in enumerate(calls)]})
    send({}, finish, nosce=findings(reply))
    if chat.stream_options.include_usage:
        on_chunk({**head, "object": "chat.completion.chunk", "choices": [], "usage": _usage(reply)})
    content = None if shape.is_call(reply.text) else reply.text
    message: Json = {"role": "assistant", "content": content}
    extras = {"tool_calls": calls, "reasoning_content": reply.reasoning}
    message |= {key: value for key, value in extras.items() if value}
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": finish}
    body = {"choices": [choice], "usage": _usage(reply), "nosce": findings(reply)}
    return {**head, "object": "chat.completion", **body}


def _model_name(mind: Mind, wanted: str) -> str:
    """Many clients have a name built in. Only that of another installed model is refused."""
    name = mind.model().name
    if wanted != name and any(each.name == wanted for each in mind.library.installed()):
        message = f"Nosce serves the model that it has loaded, which is {name}, not {wanted}."
        raise Refusal(message, "model", 404, "model_not_found")
    return name


def _usage(reply: Reply) -> Json:
    read, written = reply.prompt_tokens, reply.tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


def _messages(given: Sequence[wire.Turn]) -> tuple[str, list[Message]]:
    """The system's words, and the turns. Tools' results are in the user's."""
    system: list[str] = []
    turns: list[Message] = []
    called = {call.id: call.function.name for turn in given for call in turn.tool_calls or ()}
    for number, turn in enumerate(given):
        text = _text(turn, f"messages[{number}].content")
        if turn.role == "tool":
            name = called.get(turn.tool_call_id or "") or turn.name or "the tool"
            text = asset_text("resources/prompts/tool-result.txt").format(name=name, result=text)
        elif turn.role == "user" and turn.name:
            text = f"{turn.name}: {text}"
        if turn.role in ("system", "developer"):
            system.append(text)
        elif turn.role == "assistant":
            lines = filter(None, [text, *as_written(turn.tool_calls or ())])
            turns.append(Message("assistant", "\n".join(lines)))
        elif turns and turns[-1].role == "user":
            turns[-1] = Message("user", f"{turns[-1].content}\n\n{text}")
        else:
            turns.append(Message("user", text))
    if not (turns and turns[-1].role == "user" and turns[-1].content.strip()):
        raise Refusal("The last message must be a user's or a tool's, and not blank.", "messages")
    return "\n\n".join(system), turns


def _text(turn: wire.Turn, place: str) -> str:
    if not isinstance(turn.content, list):
        return turn.content or ""
    if other := next((part.type for part in turn.content if part.type != "text"), None):
        raise unsupported(place, f"it reads text only, and not `{other}`")
    return "\n".join(part.text for part in turn.content)
