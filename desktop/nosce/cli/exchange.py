"""``nosce import`` and ``nosce export``."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nosce.cli.common import Command, Force, Json, command, say
from nosce.errors import NosceError

if TYPE_CHECKING:
    from nosce.exchange import Report

Where = Annotated[Path, typer.Argument(metavar="PATH", readable=False)]


def _show(run: Command, report: "Report", verb: str) -> None:
    for problem in report.problems:
        say(problem)
    run.emit(asdict(report), report.summary(verb))


def import_(
    context: typer.Context,
    path: Where,
    no_index: Annotated[
        bool, typer.Option("--no-index", help="Leave the embedding until the next look-up.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Import chats, or a Nosce export, from a ZIP, folder or file.

    It reads ChatGPT, Claude and Open WebUI exports and Messages JSONL, and adds only what is new.
    """
    with command(context, as_json) as run:
        _show(run, run.mind.import_chats(path, run.progress), "Imported")
        if not no_index:
            run.mind.recall.warm_up(run.progress)
            if problem := run.mind.recall.problem:
                say(f"For now, recall goes by keywords alone. {problem}")


def export(
    context: typer.Context,
    path: Where,
    chat: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|ID",
            help="One chat: as Markdown if PATH ends in .md, else Messages JSONL.",
        ),
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="The chats alone, as Messages JSONL.")
    ] = False,
    forgotten: Annotated[
        bool, typer.Option("--forgotten", help="Include the forgotten memories, as forgotten.")
    ] = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Export everything, in a format that imports back whole. A .zip is compressed."""
    with command(context, as_json) as run:
        chat_id = None if chat is None else _chat_id(run, chat)
        report = run.mind.export(
            path, chat_id, run.progress, plain=plain, forgotten=forgotten, overwrite=force
        )
        _show(run, report, "Exported")
        if report.forgotten:
            say("To include what is forgotten, give --forgotten.")


def _chat_id(run: Command, wanted: str) -> str:
    """By name, then by id, then by title, since an imported chat has no name."""
    if named := run.mind.chats.named(wanted):
        return named.id
    chats = run.mind.chats.all()
    ids = [chat.id for chat in chats if chat.id == wanted] or [
        chat.id for chat in chats if chat.title.casefold() == wanted.casefold()
    ]
    if not ids:
        raise NosceError(f"No chat has the name, id or title {wanted!r}.")
    if len(ids) > 1:
        raise NosceError(f"Several chats have that title. Give an id: {', '.join(ids[:20])}.")
    return ids[0]
