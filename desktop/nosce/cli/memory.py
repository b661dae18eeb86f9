"""``nosce memory``."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nosce.cli.common import Batch, Command, Json, command

if TYPE_CHECKING:
    from nosce.memory import Memory

app = typer.Typer(help="Inspect and change the memory.", rich_markup_mode=None)

Id = Annotated[str, typer.Argument(metavar="ID")]
Text = Annotated[str, typer.Argument(metavar="TEXT")]


def _line(memory: "Memory") -> str:
    return f"{memory.id:>5}  {memory.kind:<8}  {memory.time[:10]}  {' '.join(memory.text.split())}"


def _show(run: Command, *memories: "Memory") -> None:
    for memory in memories:
        run.emit(asdict(memory), _line(memory))


@app.command()
def add(
    context: typer.Context,
    text: Text,
    kind: Annotated[
        Literal["fact", "self"], typer.Option(help="A fact, or a statement about the assistant.")
    ] = "fact",
    as_json: Json = False,
) -> None:
    """Remember a text."""
    with command(context, as_json) as run:
        _show(run, run.mind.memories.add(text, kind))


@app.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List every memory, messages too, oldest first."""
    with command(context, as_json) as run:
        _show(run, *run.mind.memories.browse(oldest_first=True))


@app.command()
def edit(context: typer.Context, memory_id: Id, text: Text, as_json: Json = False) -> None:
    """Replace a memory's text."""
    with command(context, as_json) as run:
        _show(run, run.mind.memories.edit(memory_id, text))


@app.command()
def forget(context: typer.Context, memory_id: Id, as_json: Json = False) -> None:
    """Take a memory out of every future prompt."""
    with command(context, as_json) as run:
        _show(run, *run.mind.memories.forget(memory_id))


@app.command()
def restore(context: typer.Context, memory_id: Id, as_json: Json = False) -> None:
    """Undo a forget."""
    with command(context, as_json) as run:
        _show(run, *run.mind.memories.restore(memory_id))


@app.command()
def search(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]")] = None,
    batch: Batch = None,
    k: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many hits.")] = 10,
    as_json: Json = False,
) -> None:
    """Find the memories that best match a text."""
    with command(context, as_json) as run:

        def look_up(query: str) -> None:
            if not run.mind.recall.ready:
                run.mind.recall.warm_up(run.progress)
            hits = run.mind.recall.search(query, k)
            found = [asdict(hit.memory) | {"score": hit.score} for hit in hits]
            lines = [_line(hit.memory) for hit in hits] or ["Nothing found."]
            run.emit({"query": query, "hits": found}, "\n".join([query] * bool(batch) + lines))

        run.for_each(text, batch, look_up)
