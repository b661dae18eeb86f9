"""``nosce memory``."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nosce.cli.common import Batch, Command, Json, Model, can_ask, command, confirm, say
from nosce.cli.forwarding import forward
from nosce.errors import NosceError

if TYPE_CHECKING:
    from nosce.memory import DocumentReport, Hit, Memory

app = typer.Typer(help="Inspect and change the memory.", rich_markup_mode=None)

Id = Annotated[str, typer.Argument(metavar="ID")]
Text = Annotated[str, typer.Argument(metavar="TEXT")]

_PAGE = 200
_BRIEF = 160
_ALIKE = 50
_DOCUMENT_OPENING = 200


def _line(memory: "Memory", whole: bool = False) -> str:
    from nosce.memory.types import noting_assistant

    text = memory.text
    if memory.kind == "document":
        cut = not whole and len(text) > _DOCUMENT_OPENING
        text = f"{text[:_DOCUMENT_OPENING]}…" if cut else text
        text = f"[{memory.speaker}] {text}" if memory.speaker else text
    elif name := noting_assistant(memory):
        text = f"[Another assistant: {name}] {text}"
    return f"{memory.id:>5}  {memory.kind:<8}  {memory.time[:10]}  {' '.join(text.split())}"


def _under_headings(hit: "Hit") -> str:
    return f"{' > '.join(hit.headings)}: {hit.passage}" if hit.headings else hit.passage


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
def list_(
    context: typer.Context,
    forgotten: Annotated[
        bool, typer.Option("--forgotten", help="List the forgotten ones instead.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List every memory, messages too, oldest first."""
    with command(context, as_json) as run:
        ids = run.mind.memories.ids(oldest_first=True, forgotten=forgotten)
        for start in range(0, len(ids), _PAGE):
            _show(run, *run.mind.memories.many(ids[start : start + _PAGE]))


@app.command()
def edit(context: typer.Context, memory_id: Id, text: Text, as_json: Json = False) -> None:
    """Replace a memory's text."""
    with command(context, as_json) as run:
        _show(run, run.mind.memories.edit(memory_id, text))


@app.command()
def history(context: typer.Context, memory_id: Id, as_json: Json = False) -> None:
    """List a memory's earlier wordings, oldest first."""
    with command(context, as_json) as run:
        revisions = run.mind.memories.history(memory_id)
        for revision in revisions:
            run.emit(asdict(revision), f"Until {revision.time}: {revision.text}")
        if not revisions:
            say("It has never been edited.")


@app.command()
def pin(
    context: typer.Context,
    memory_id: Id,
    off: Annotated[bool, typer.Option("--off", help="Unpin it.")] = False,
    as_json: Json = False,
) -> None:
    """Mark a memory as one to keep in mind."""
    with command(context, as_json) as run:
        _show(run, run.mind.memories.pin(memory_id, not off))


@app.command()
def forget(
    context: typer.Context,
    memory_id: Id,
    erase: Annotated[
        bool, typer.Option("--erase", help="Also remove it from the disk. This cannot be undone.")
    ] = False,
    preview: Annotated[
        bool, typer.Option("--dry-run", "--preview", help="List what would go, and change nothing.")
    ] = False,
    also: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Take this one too. It may be repeated.")
    ] = None,
    alike: Annotated[
        bool, typer.Option("--alike", help="Take all those that merely look alike too.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Erase without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Take a memory, and what came of it, out of every future prompt.

    Those that merely look alike are listed, and stay. At a terminal, it asks before erasing.
    """
    with command(context, as_json) as run:
        memories, ids = run.mind.memories, [memory_id, *(also or [])]
        reached = memories.reach(*ids, to_erase=erase)
        others = memories.alike(ids, reached, to_erase=erase)
        if alike and others:
            ids, others = [*ids, *(memory.id for memory in others)], []
            reached = memories.reach(*ids, to_erase=erase)
        asking = erase and not (preview or yes) and can_ask()
        if asking:
            say("\n".join(["These would be erased, from the backups too:", *map(_brief, reached)]))
            _list_alike(others)
            if not confirm(f"Erase {len(reached):,} for good?"):
                raise NosceError("Nothing was erased.")
        if not preview:
            reached = (
                memories.erase(*ids, on_progress=run.progress) if erase else memories.forget(*ids)
            )
        if asking and not run.as_json:
            say(f"Erased {len(reached):,}.")
            return
        first, *rest = reached
        if preview and not run.as_json:
            say("These would go:")
        run.emit(asdict(first) | {"alike": [memory.id for memory in others]}, _line(first))
        _show(run, *rest)
        _list_alike(others, done=not preview)


def _brief(memory: "Memory") -> str:
    line = _line(memory)
    return line if len(line) <= _BRIEF else f"{line[: _BRIEF - 1]}…"


def _list_alike(others: list["Memory"], *, done: bool = False) -> None:
    if others:
        more = [f"And {len(others) - _ALIKE:,} more."] * (len(others) > _ALIKE)
        how = "run this again on their ids" if done else "give --alike, or --also ID"
        lead = f"These only look alike, and stay. To take them too, {how}:"
        say("\n".join([lead, *map(_brief, others[:_ALIKE]), *more]))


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
    forward(context)
    with command(context, as_json) as run:

        def look_up(query: str) -> None:
            if not run.mind.recall.ready:
                run.mind.recall.warm_up(run.progress)
            hits = run.mind.recall.search(query, k)
            found = [
                asdict(hit.memory)
                | {"score": hit.score, "passage": hit.passage, "headings": hit.headings}
                for hit in hits
            ]
            shown = (replace(hit.memory, text=_under_headings(hit)) for hit in hits)
            lines = [_line(memory, whole=True) for memory in shown] or ["Nothing found."]
            run.emit({"query": query, "hits": found}, "\n".join([query] * bool(batch) + lines))

        run.for_each(text, batch, look_up)
        if run.mind.recall.problem:
            say(f"Only keywords were used. {run.mind.recall.problem}")


@app.command()
def seed(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="PATH")],
    as_json: Json = False,
) -> None:
    """Remember a file or a folder: text, PDF, DOCX, ODT, RTF, EPUB, HTML, XLSX, CSV or code.

    Seeding a folder again follows its renames, edits and deletions.
    """
    from nosce.memory import add_documents

    with command(context, as_json) as run:
        _report(run, add_documents(run.mind.memories, path, run.progress))


@app.command()
def refresh(context: typer.Context, as_json: Json = False) -> None:
    """Seed again each folder that has been seeded."""
    from nosce.memory import refresh_folders

    with command(context, as_json) as run:
        _report(run, refresh_folders(run.mind.memories, run.progress))


@app.command()
def folders(
    context: typer.Context,
    drop: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Refresh it no more. Its documents stay.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the folders that refresh reads."""
    from nosce.memory.folders import drop_folder, known_folders
    from nosce.memory.stored_files import printable

    with command(context, as_json) as run:
        if drop is not None:
            drop_folder(run.mind.record, drop)
        paths = [printable(str(folder)) for folder in known_folders(run.mind.record)]
        for path in paths:
            run.emit({"path": path}, path)
        if not paths:
            say("There are no seeded folders.")


def _report(run: Command, report: "DocumentReport") -> None:
    if report.failed:
        raise NosceError("\n".join(report.skipped))
    for remark in report.remarks:
        say(remark)
    counts = {"added": len(report.added), "replaced": len(report.replaced)}
    counts |= {"unchanged": report.unchanged, "skipped": len(report.skipped)}
    rarer = {name: len(getattr(report, name)) for name in ("moved", "removed", "restored")}
    if_any = {
        name: value for name, value in (rarer | {"left_out": report.left_out}).items() if value
    }
    run.emit(counts | if_any, report.summary)


@app.command()
def encoder(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME|FOLDER]")] = None,
    as_json: Json = False,
) -> None:
    """Show the encoder, or change to another sentence-transformers model."""
    from nosce.memory import encoder_name, use_encoder

    with command(context, as_json) as run:
        if name is not None:
            use_encoder(run.mind.record, run.mind.recall, name, run.progress)
        chosen = encoder_name(run.mind.record)
        run.emit({"name": chosen}, chosen)


@app.command()
def learn(
    context: typer.Context,
    restore: Annotated[
        bool, typer.Option("--restore", help="Go back to the shipped weights.")
    ] = False,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Tune recall on your chats. The result is kept only if it does better."""
    with command(context, as_json, model) as run:
        if restore:
            run.mind.recall.restore_shipped()
            run.emit({"adopted": False}, "Recall uses the shipped weights.")
        else:
            run.mind.model(run.progress)
            learning = run.mind.recall.learn(run.mind.engine, run.progress)
            run.emit(asdict(learning) | {"summary": learning.summary}, learning.summary)
