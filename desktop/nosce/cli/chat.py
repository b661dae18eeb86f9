"""``nosce ask``."""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import nosce
from nosce.cli.common import Batch, Command, Json, Model, command, say, write
from nosce.cli.forwarding import forward
from nosce.cli.profile import entry_fields
from nosce.engine import Message
from nosce.errors import NosceError
from nosce.instructions import clean_instructions

if TYPE_CHECKING:
    from nosce.chat import RatedClaim, Reply

_LONG_BACKLOG = 1_000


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
    instructions: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="For this chat, which keeps them. Empty clears them."),
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take the instructions from a preset.")
    ] = None,
    attach: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A file for this chat to read. It can be repeated."),
    ] = None,
    no_wait: Annotated[
        bool, typer.Option("--no-wait", help="Answer without first embedding a large import.")
    ] = False,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Answer a message."""
    forward(context)
    if instructions is not None and preset is not None:
        raise NosceError("Give either --instructions TEXT or --preset NAME.")
    instructions = instructions and clean_instructions(instructions)
    with command(context, as_json, model) as run:
        mind = run.mind
        if preset is not None:
            instructions = mind.presets.get(preset).text
        files = [nosce.Attachment.read(path, run.progress) for path in attach or ()]
        mind.model(run.progress)
        if not plain:
            if not no_wait and (behind := mind.recall.behind) > _LONG_BACKLOG:
                say(f"{behind:,} memories are to be embedded first. To skip that, give --no-wait.")
            (mind.recall.keep_up if no_wait else mind.recall.warm_up)(run.progress)
            mind.update_profile(run.progress)
        chat_id = None
        if chat is not None:
            found = mind.chats.named(chat) if private or plain else mind.chats.create(chat)
            chat_id = found.id if found else None

        unsaved: list[Message] = []
        sent = False

        def restart() -> None:
            if not run.as_json:
                write("")
                say("That is withdrawn. Instead:")

        def answer(message: str) -> None:
            nonlocal sent
            reply = mind.ask(
                message,
                chat_id,
                private=private,
                plain=plain,
                unsaved=unsaved,
                instructions=instructions,
                attach=() if sent else files,
                unsaved_files=files if unsaved else (),
                on_text=run.stream,
                on_restart=restart,
                on_progress=run.progress,
                cancel=run.cancel,
            )
            sent = chat is not None
            if chat is not None and (private or plain):
                unsaved.extend([Message("user", message), Message("assistant", reply.own_words)])
            _show(run, reply)

        run.for_each(text, batch, answer)
        if not (private or plain):
            mind.word_profile(run.cancel)


def _show(run: Command, reply: "Reply") -> None:
    fields = {
        "reply": reply.text,
        "confidence": reply.confidence,
        "warning": reply.warning,
        "strategy": reply.strategy,
        "recalled": [asdict(memory) for memory in reply.recalled],
        "prompt": reply.prompt,
        "claim": reply.badge and reply.badge.claim,
        "reason": reply.badge and reply.badge.reason,
        "provisional": bool(reply.badge and reply.badge.provisional),
        "drawn_from": [memory.id for memory in reply.drawn_from],
        "source": reply.source,
        "reasoning": reply.reasoning,
        "offer": reply.offer,
        "finish": reply.finish,
        "notice": reply.notice,
        "id": reply.id,
        "about": reply.about,
        "aids": list(reply.aids),
        "claims": [*map(_claim_fields, reply.claims)],
        "better_model": reply.better_model,
        "skill": reply.skill,
        "record": reply.record,
        "message_id": reply.question_id,
        "remembered": [*map(entry_fields, reply.news.remembered)],
        "replaced": [*map(entry_fields, reply.news.replaced)],
        "to_forget": list(reply.news.to_forget),
    }
    run.emit(fields, "")
    if not run.as_json:
        for remark in filter(None, [*_remarks(reply), *_news(run, reply)]):
            say(remark)


def _claim_fields(claim: "RatedClaim") -> dict[str, object]:
    names = ("text", "start", "end", "confidence", "provisional", "doubtful", "reason", "support")
    fields = {name: getattr(claim, name) for name in (*names, "passage")}
    return fields | {"source": claim.source_id, "key": list(claim.key)}


def _remarks(reply: "Reply") -> Iterator[str | None]:
    from nosce.chat import AID_WORDS, WHY_AIDS
    from nosce.chat.claims import in_words, tally
    from nosce.text import sentences

    if reply.finish == "length":
        yield "The reply reached its limit. To raise that: nosce settings max_reply_tokens NUMBER"
    if (badge := reply.badge) and badge.confidence is not None:
        reason = badge.reason
        for sentence in sentences.split(reply.warning or ""):  # The warning follows.
            reason = reason.replace(sentence, "")
        yield f"{in_words(badge.confidence, provisional=badge.provisional)}. {reason}".strip()
    if len(reply.claims) > 1:
        yield f"{tally(reply.claims)}."
    for number, claim in enumerate(reply.claims, 1):
        key = textwrap.wrap(claim.key_text, 60) or [""]
        said = f"Claim {number}, “{key[0]}{'…' * (len(key) > 1)}”: {claim.rating}"
        if claim.passage and not reply.drawn_from:
            yield f"{said} by “{' '.join(claim.passage.split())[:200]}”"
        elif len(reply.claims) > 1 or (claim.doubtful and reply.confidence is None):
            yield said
    if reply.id and (len(reply.claims) > 1 or any(claim.doubtful for claim in reply.claims)):
        yield f"To check a claim: nosce check {reply.id}" + " NUMBER" * (len(reply.claims) > 1)
    if reply.aids:
        yield " ".join([*(AID_WORDS[aid] for aid in dict.fromkeys(reply.aids)), WHY_AIDS])
    for memory in reply.recalled:
        if memory in reply.standing and memory not in reply.drawn_from:
            continue
        how = "From" if memory in reply.drawn_from else "Recalled"
        yield f"{how} {memory.kind} {memory.id}: {' '.join(memory.text.split())[:100]}"
    yield reply.warning
    yield reply.better_model and f"To ask that one: nosce ask --model {reply.better_model}"
    yield reply.notice
    yield reply.record
    yield reply.offer and f"{reply.offer} To test that now: nosce inquire --steps 1"


def _news(run: Command, reply: "Reply") -> Iterator[str]:
    news, id = reply.news, reply.question_id or ""
    yield from (f"Remembered: {entry.text}" for entry in news.remembered)
    yield from (f"In place of: {entry.text}" for entry in news.replaced)
    if news.to_forget:
        yield from (f"Set aside: {text}" for text in news.to_forget)
        for memory in run.mind.profile.retractions.reach(id):
            yield f"Would forget {memory.kind} {memory.id}: {' '.join(memory.text.split())[:100]}"
        yield f"To forget that: nosce profile forget {id}"
    if news.remembered or news.to_forget:
        yield f"To undo: nosce profile undo {id}"


def mark(
    context: typer.Context,
    reply_id: Annotated[str, typer.Argument(metavar="ID")],
    verdict: Annotated[Literal["right", "wrong", "clear"], typer.Argument(metavar="VERDICT")],
    claim: Annotated[
        int | None, typer.Option(metavar="NUMBER", min=1, help="Just this claim, counted from 1.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Mark a reply as right or wrong, which confidence learns from, or clear the mark."""
    with command(context, as_json) as run:
        right = None if verdict == "clear" else verdict == "right"
        run.mind.chats.mark(reply_id, right, claim and claim - 1)
        fields, part = ({"claim": claim}, f", claim {claim}") if claim else ({}, "")
        run.emit({"id": reply_id, "marked": right, **fields}, f"Reply {reply_id}{part}: {verdict}.")


def check(
    context: typer.Context,
    reply_id: Annotated[str, typer.Argument(metavar="ID")],
    number: Annotated[int, typer.Argument(metavar="[NUMBER]", min=1)] = 1,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Resample a reply's claim, counted from 1, and look for it in your documents."""
    with command(context, as_json, model) as run:
        reply, claim = run.mind.chats.claim(reply_id, number - 1)
        run.mind.model(run.progress)
        run.mind.recall.keep_up(run.progress)
        found = run.mind.check(reply, claim)
        evidence = [
            {"source": each.memory.id, "passage": each.passage, "supports": each.supports}
            for each in found.evidence
        ]
        lines = [f"“{claim.key_text}”: {found.summary}"]
        lines += [f"Document {each.memory.id}: {each.passage}" for each in found.evidence]
        counts = {"samples": found.samples, "agreed": found.agreed, "others": list(found.others)}
        run.emit({"claim": claim.text, **counts, "evidence": evidence}, "\n".join(lines))
