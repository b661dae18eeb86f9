"""``nosce constitution``."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nosce.cli.common import Command, Json, Model, command, say
from nosce.errors import NosceError
from nosce.textfiles import read_text

if TYPE_CHECKING:
    from nosce.inquiry.constitution import Version

app = typer.Typer(help="Read and change the text that heads every proposal.", rich_markup_mode=None)

Number = Annotated[int | None, typer.Argument(metavar="[VERSION]")]


def _show(run: Command, version: "Version") -> None:
    run.emit(asdict(version), version.text)


def _show_diff(run: Command, old: str, new: str, waiting: bool) -> None:
    from nosce.inquiry.constitution import diff

    lines = [f"{mark} {sentence}" for mark, sentence in diff(old, new)]
    run.emit({"text": new, "diff": lines, "waiting": waiting}, "\n".join(lines))
    if waiting:
        say("This awaits you: nosce constitution accept, or nosce constitution reject")


def _show_version(run: Command, number: int | None = None) -> None:
    """Against the one before it. By default, the latest."""
    constitution = run.mind.constitution
    new = constitution.versions()[-1] if number is None else constitution.version(number)
    _show_diff(run, constitution.version(max(1, new.number - 1)).text, new.text, False)


@app.command()
def show(context: typer.Context, number: Number = None, as_json: Json = False) -> None:
    """Print the constitution, or an earlier version."""
    with command(context, as_json) as run:
        constitution = run.mind.constitution
        _show(run, constitution.versions()[-1] if number is None else constitution.version(number))
        if constitution.proposed():
            say("A rewrite awaits you: nosce constitution diff")


@app.command()
def edit(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]")] = None,
    file: Annotated[
        Path | None, typer.Option("--file", metavar="FILE", help="Read the text from a file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Replace it. The old text stays in the history."""
    if (text is None) == (file is None):
        raise NosceError("Give either a text or --file FILE.")
    with command(context, as_json) as run:
        _show(run, run.mind.constitution.edit(read_text(file) if file else text or ""))


@app.command()
def history(context: typer.Context, as_json: Json = False) -> None:
    """List its versions, oldest first."""
    with command(context, as_json) as run:
        for each in run.mind.constitution.versions():
            day, text = (each.time or "shipped")[:10], " ".join(each.text.split())
            run.emit(asdict(each), f"{each.number:>3}  {each.author:<5}  {day:<10}  {text}")


@app.command()
def restore(
    context: typer.Context,
    number: Annotated[int, typer.Argument(metavar="VERSION")],
    as_json: Json = False,
) -> None:
    """Go back to a version. Version 1 is the shipped text."""
    with command(context, as_json) as run:
        _show(run, run.mind.constitution.edit(run.mind.constitution.version(number).text))


@app.command("diff")
def diff_(context: typer.Context, number: Number = None, as_json: Json = False) -> None:
    """Show what the waiting rewrite would change; or else what a version, or the latest, did."""
    with command(context, as_json) as run:
        if number is None and (waiting := run.mind.constitution.proposed()):
            _show_diff(run, run.mind.constitution.text(), waiting, True)
        else:
            _show_version(run, number)


@app.command()
def propose(context: typer.Context, model: Model = None, as_json: Json = False) -> None:
    """Ask the model for a rewrite, from what it has learnt."""
    with command(context, as_json, model) as run:
        run.mind.load_model(run.progress)
        if run.mind.rewrite_constitution() is None:
            raise NosceError("The model had no new idea this time. Try again.")
        if waiting := run.mind.constitution.proposed():
            _show_diff(run, run.mind.constitution.text(), waiting, True)
        else:
            _show_version(run)


@app.command()
def accept(context: typer.Context, as_json: Json = False) -> None:
    """Adopt the waiting rewrite. To allow all in advance: nosce settings allow_rewrites true"""
    with command(context, as_json) as run:
        _show(run, run.mind.constitution.accept())


@app.command()
def reject(context: typer.Context, as_json: Json = False) -> None:
    """Drop the waiting rewrite."""
    with command(context, as_json) as run:
        run.mind.constitution.reject()
        _show(run, run.mind.constitution.versions()[-1])
