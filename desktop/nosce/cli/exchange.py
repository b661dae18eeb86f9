"""``nosce import`` and ``nosce export``."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nosce.cli.common import Command, Json, command, say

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
