"""``nosce models``."""

import shlex
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nosce.cli.common import Command, Json, command, say
from nosce.engine import leaving_for

if TYPE_CHECKING:
    from nosce.weights import ModelFile

app = typer.Typer(help="Add, choose and remove models.", rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME")]


def _size(number_of_bytes: int) -> str:
    return f"{number_of_bytes / 1e6:,.0f} MB"


def _show(run: Command, model: "ModelFile", note: str) -> None:
    run.emit(
        {
            "name": model.name,
            "path": str(model.path),
            "size": model.size,
            "sha256": model.sha256,
            "owned": model.owned,
            "address": model.address or None,
        },
        f"{model.name}  {_size(model.size)}  {model.address or model.path}  {note}".rstrip(),
    )
    if model.address and note == "in use":
        say(leaving_for(model.address))


@app.command()
def add(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="SOURCE")],
    quant: Annotated[
        str | None,
        typer.Option(
            metavar="Q", help="The quantization to download or convert to, such as Q4_K_M."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Add a catalogue entry, a hub name (owner/model[:Q]), a link, a file or a folder.

    A name that `found` lists works too. An interrupted download carries on where it stopped.
    """
    with command(context, as_json) as run:
        _show(run, run.mind.add_model(source, quant, run.progress), "added")


@app.command()
def connect(
    context: typer.Context,
    address: Annotated[str, typer.Argument(metavar="ADDRESS")],
    key: Annotated[
        str | None,
        typer.Option("--key", metavar="KEY", envvar="NOSCE_SERVER_KEY", help="If it wants one."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Add and use the model that a llama-server runs. Prompts then leave this computer."""
    with command(context, as_json) as run:
        _show(run, run.mind.connect_model(address, key), "in use")


@app.command()
def catalogue(context: typer.Context, as_json: Json = False) -> None:
    """List the models that can be fetched by name, and how each fits this computer."""
    with command(context, as_json) as run:
        library = run.mind.library
        say(f"This computer has {library.machine()}.")
        for offer in library.offers(run.mind.settings.context):
            entry = offer.entry
            fields = {
                "name": entry.name,
                "title": entry.title,
                "repository": entry.repository,
                "description": entry.description,
                "size": entry.download_bytes,
                "licence": entry.licence,
                "memory": offer.memory,
                "disk": offer.disk,
                "fit": offer.fit,
                "fits": offer.fits,
                "speed": round(offer.speed, 1),
                "slow": offer.slow,
                "recommended": offer.recommended,
                "installed": offer.installed,
            }
            marks = "".join(f"  ({mark})" for mark in ("recommended", "installed") if fields[mark])
            run.emit(
                fields,
                f"{entry.name:<15} {_size(entry.download_bytes):>9} to fetch  {entry.licence:<11} "
                f"{offer.verdict}{marks}\n    {entry.description}",
            )


@app.command()
def fetch(
    context: typer.Context,
    which: Annotated[Literal["encoder", "finder"], typer.Argument(metavar="encoder|finder")],
    as_json: Json = False,
) -> None:
    """Download the memory encoder (134 MB by default) or the answer finder (330 MB)."""
    from nosce.memory import encoder_name
    from nosce.memory.parts import FINDER, Part
    from nosce.paths import models_dir

    with command(context, as_json) as run:
        part = Part(FINDER if which == "finder" else encoder_name(run.mind.record), models_dir())
        fields = {"name": part.name, "path": str(part.folder), "downloaded": part.missing}
        part.fetch(run.progress)
        outcome = "downloaded" if fields["downloaded"] else "already here"
        run.emit(fields, f"{part.name}  {part.folder}  {outcome}")


@app.command()
def found(context: typer.Context, as_json: Json = False) -> None:
    """List the models in LM Studio, Ollama, Jan and the hub's cache that are not added yet."""
    with command(context, as_json) as run:
        models = run.mind.library.found()
        for model in models:
            run.emit(
                asdict(model) | {"path": str(model.path), "problem": model.problem or None},
                f"{model.name}  {_size(model.size)}  {model.program}  {model.path}"
                + (f"\n    {model.problem}" if model.problem else ""),
            )
        if not models:
            say("LM Studio, Ollama, Jan and the hub's cache hold no model that is not added yet.")
        elif not models[0].problem:
            say(f"To use one where it is: nosce models add {models[0].name}")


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
        for each in run.mind.library.unfinished():
            again = shlex.join([each.source, *(["--quant", each.quant] if each.quant else [])])
            say(f"{each.name} is unfinished at {_size(each.size)}.")
            say(f"To resume: nosce models add {again}")


@app.command()
def use(context: typer.Context, name: Name, as_json: Json = False) -> None:
    """Make a model the one that Nosce starts with."""
    with command(context, as_json) as run:
        _show(run, run.mind.use_model(name, run.progress), "in use")


@app.command()
def remove(context: typer.Context, name: Name, as_json: Json = False) -> None:
    """Remove a model or an unfinished download. Only files that Nosce fetched or made are deleted.

    The model's beliefs are kept.
    """
    with command(context, as_json) as run:
        discarded = run.mind.library.discard(name)
        for each in discarded:
            fields = {"name": each.name, "path": str(each.path), "size": each.size}
            run.emit(fields, f"{each.name}  {_size(each.size)}  unfinished download discarded")
        if not discarded:
            model = run.mind.remove_model(name)
            gone = model.owned or model.address
            _show(run, model, "removed" if gone else "removed; the file stays")
