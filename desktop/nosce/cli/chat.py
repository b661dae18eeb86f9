"""``nosce ask``."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from nosce.cli.common import Batch, Command, Json, Model, command, say, write

if TYPE_CHECKING:
    from nosce.chat import Reply


def ask(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]")] = None,
    batch: Batch = None,
    chat: Annotated[
        str | None, typer.Option(metavar="NAME", help="Continue, or start, the chat of this name.")
    ] = None,
    private: Annotated[bool, typer.Option("--private", help="Recall, but store nothing.")] = False,
    plain: Annotated[
        bool, typer.Option("--plain", help="The bare model: no recall, and nothing stored.")
    ] = False,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Answer a message."""
    with command(context, as_json, model) as run:
        mind = run.mind
        mind.load_model(run.progress)
        if not plain:
            mind.recall.warm_up(run.progress)
        chat_id = None
        if chat is not None:
            found = mind.chats.named(chat) if private or plain else mind.chats.create(chat)
            chat_id = found.id if found else None

        def stream(piece: str) -> None:
            if not run.as_json:
                write(piece, end="")

        def answer(message: str) -> None:
            _show(run, mind.ask(message, chat_id, private=private, plain=plain, on_text=stream))

        run.for_each(text, batch, answer)


def _show(run: Command, reply: "Reply") -> None:
    fields = {
        "reply": reply.text,
        "confidence": reply.confidence,
        "warning": reply.warning,
        "strategy": reply.strategy,
        "recalled": [asdict(memory) for memory in reply.recalled],
        "prompt": reply.prompt,
        "finish": reply.finish,
        "notice": reply.notice,
        "id": reply.id,
    }
    run.emit(fields, "")
    if not run.as_json:
        for memory in reply.recalled:
            say(f"Recalled {memory.kind} {memory.id}: {' '.join(memory.text.split())[:100]}")
        for message in filter(None, (reply.warning, reply.notice)):
            say(message)
