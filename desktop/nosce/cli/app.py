"""Gathers the commands, and turns every way of ending into an exit status."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from nosce import __version__
from nosce.cli import (
    card,
    care,
    chat,
    devices,
    exchange,
    inquiry,
    memory,
    models,
    presets,
    profile,
    report,
    serving,
)
from nosce.cli.common import Invocation, Json, Model, say, write
from nosce.errors import NosceError, explained
from nosce.logs import log_failure

app = typer.Typer(
    name="nosce", add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
app.command()(chat.ask)
app.command()(chat.mark)
app.command()(chat.check)
app.command("import")(exchange.import_)
app.command()(exchange.export)
app.command()(card.card)
app.command()(card.verdict)
app.command()(report.report)
app.command()(devices.devices)
app.command()(care.doctor)
app.command()(serving.serve)
app.command()(serving.mcp)
app.add_typer(inquiry.app)
app.add_typer(care.backups, name="backups")
app.add_typer(memory.app, name="memory")
app.add_typer(models.app, name="models")
app.add_typer(presets.app, name="presets")
app.add_typer(profile.app, name="profile")


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    model: Model = None,
    gpu_layers: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Layers to offload, for the command that follows."),
    ] = None,
    as_json: Json = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """An offline assistant that remembers you and tests itself. No command opens the window."""
    invocation: Invocation = context.obj
    invocation.model, invocation.as_json, invocation.gpu_layers = model, as_json, gpu_layers
    if version:
        write(f"nosce {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        if gpu_layers is not None:
            raise NosceError("--gpu-layers needs a command. For the window, use its Settings.")
        raise typer.Exit(invocation.open_window(model))


def run(arguments: Sequence[str], open_window: Callable[[str | None], int]) -> int:
    try:
        app(list(arguments), prog_name="nosce", obj=Invocation(open_window))
    except SystemExit as ending:
        return int(ending.code or 0)
    except Exception as error:
        log_failure(error)
        if os.environ.get("NOSCE_DEBUG"):
            raise
        say(f"nosce: {explained(error)}")
    finally:
        sys.stderr.flush()
    return 1
