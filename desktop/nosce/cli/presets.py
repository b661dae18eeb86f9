"""``nosce presets``."""

from dataclasses import asdict
from typing import Annotated

import typer

from nosce.cli.common import Json, command, say
from nosce.errors import NosceError

app = typer.Typer(help="Keep instructions under a name, for any chat.", rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME")]


@app.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List the presets, with their instructions."""
    with command(context, as_json) as run:
        presets = run.mind.presets.all()
        for preset in presets:
            run.emit(asdict(preset), f"{preset.name}: {' '.join(preset.text.split())}")
        if not presets:
            say("There are no presets. To make one: nosce presets save NAME TEXT")


@app.command()
def save(
    context: typer.Context,
    name: Name,
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite a preset of this name.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Save instructions. To apply them: nosce ask --preset NAME"""
    from nosce.chat import PresetExists

    with command(context, as_json) as run:
        try:
            preset = run.mind.presets.save(name, text, replace=replace)
        except PresetExists as error:
            raise NosceError(f"{error} To overwrite it, add --replace.") from error
        run.emit(asdict(preset), f"Saved {preset.name}.")


@app.command()
def remove(context: typer.Context, name: Name, as_json: Json = False) -> None:
    """Delete a preset. Chats that were given it keep their instructions."""
    with command(context, as_json) as run:
        preset = run.mind.presets.remove(name)
        run.emit(asdict(preset), f"Removed {preset.name}.")
