"""``nosce models``."""

from typing import TYPE_CHECKING, Annotated

import typer

from nosce.cli.common import Command, Json, command, say

if TYPE_CHECKING:
    from nosce.weights import ModelFile

app = typer.Typer(help="Add, choose and remove models.", rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME")]


def _show(run: Command, model: "ModelFile", note: str) -> None:
    run.emit(
        {"name": model.name, "path": str(model.path), "size": model.size, "sha256": model.sha256},
        f"{model.name}  {model.size / 1e6:,.0f} MB  {model.path}  {note}".rstrip(),
    )


@app.command()
def add(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="SOURCE")],
    quant: Annotated[
        str | None, typer.Option(metavar="Q", help="The quantization, such as Q4_K_M.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Add a catalogue entry, a GGUF file, or a Llama safetensors model (hub name or folder)."""
    with command(context, as_json) as run:
        _show(run, run.mind.add_model(source, quant, run.progress), "added")


@app.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List the installed models."""
    from nosce.mind import NoModel

    with command(context, as_json) as run:
        installed = run.mind.library.installed()
        for model in installed:
            _show(run, model, "in use" if model.name == run.mind.settings.model else "")
        if not installed:
            say(str(NoModel()))


@app.command()
def use(context: typer.Context, name: Name, as_json: Json = False) -> None:
    """Make a model the one that Nosce starts with."""
    with command(context, as_json) as run:
        _show(run, run.mind.use_model(name, run.progress), "in use")


@app.command()
def remove(context: typer.Context, name: Name, as_json: Json = False) -> None:
    """Remove a model. Its file is deleted only if Nosce made it, and its beliefs are kept."""
    with command(context, as_json) as run:
        _show(run, run.mind.remove_model(name), "removed")
