"""``nosce profile``."""

from typing import TYPE_CHECKING, Annotated

import typer

from nosce.cli.common import Command, Json, command, say
from nosce.errors import NosceError

if TYPE_CHECKING:
    from nosce.chat import Entry

app = typer.Typer(rich_markup_mode=None)

Id = Annotated[str, typer.Argument(metavar="ID")]
Text = Annotated[str, typer.Argument(metavar="TEXT")]


def entry_fields(entry: "Entry") -> dict[str, object]:
    names = ("id", "text", "time", "quote", "wish", "pinned", "standing", "replaced_by")
    return {name: getattr(entry, name) for name in names} | {"source": entry.source.id}


def _show(run: Command, *entries: "Entry") -> None:
    for entry in entries:
        marks = ["pinned"] * entry.pinned + [entry.standing] * (entry.standing != "held")
        about = ", ".join([*marks, f"from memory {entry.source.id}"])
        line = f"{entry.id:>5}  {entry.time[:10]}  {' '.join(entry.text.split())}  ({about})"
        run.emit(entry_fields(entry), line)


@app.callback(invoke_without_command=True)
def profile(
    context: typer.Context,
    everything: Annotated[
        bool, typer.Option("--all", help="Also what is proposed, replaced or retracted.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List or change "About you", which every chat's prompt holds."""
    context.obj.as_json |= as_json
    if context.invoked_subcommand:
        return
    with command(context, as_json) as run:
        profile = run.mind.profile
        run.mind.update_profile(run.progress)
        _show(run, *(entries := profile.all() if everything else profile.entries()))
        if not entries:
            say("It is empty. Tell it of yourself in a chat, or: nosce profile add TEXT")
        if not run.mind.settings.learn_profile:
            say("Learning is off. To switch it on: nosce profile on")
        elif unread := len(profile.unread()):
            say(f"Earlier messages not yet read: {unread:,}. To read them: nosce profile read")


@app.command()
def add(
    context: typer.Context,
    text: Text,
    wish: Annotated[bool, typer.Option("--wish", help="It says how replies are to be.")] = False,
    as_json: Json = False,
) -> None:
    """Add an entry in your own words, such as "I live in Bergen"."""
    with command(context, as_json) as run:
        _show(run, run.mind.profile.add(text, wish=wish))


@app.command()
def edit(context: typer.Context, id: Id, text: Text, as_json: Json = False) -> None:
    """Reword an entry."""
    with command(context, as_json) as run:
        _show(run, run.mind.profile.edit(id, text))


@app.command()
def move(
    context: typer.Context,
    id: Id,
    place: Annotated[int, typer.Argument(metavar="PLACE", min=1)],
    as_json: Json = False,
) -> None:
    """Put an entry at a place in the list, from 1. Pinned ones stay first."""
    with command(context, as_json) as run:
        run.mind.profile.move(id, place - 1)
        _show(run, *run.mind.profile.entries())


@app.command()
def pin(
    context: typer.Context,
    id: Id,
    off: Annotated[bool, typer.Option("--off", help="Unpin it.")] = False,
    as_json: Json = False,
) -> None:
    """Keep an entry first, and never replace it."""
    with command(context, as_json) as run:
        run.mind.profile.pin(id, not off)
        _show(run, *run.mind.profile.entries())


@app.command()
def remove(context: typer.Context, id: Id, as_json: Json = False) -> None:
    """Take an entry out. The message that it came from stays in memory."""
    with command(context, as_json) as run:
        entry = run.mind.profile.remove(id)
        source = f"To forget its source too: nosce memory forget {entry.source.id}"
        run.emit(entry_fields(entry), f"Removed. {source}")


@app.command()
def undo(context: typer.Context, id: Id, as_json: Json = False) -> None:
    """Undo what the message with this id did to the profile, or its request to forget."""
    with command(context, as_json) as run:
        profile = run.mind.profile
        news = profile.news(id)
        if not (news.remembered or news.to_forget):
            raise NosceError(
                f"No message with the id {id!r} has changed the profile. An entry's message is "
                "the number after “from memory” in: nosce profile"
            )
        profile.undo(id)
        if news.to_forget:
            profile.retractions.keep(id)
        _show(run, *profile.entries())


@app.command()
def forget(context: typer.Context, id: Id, as_json: Json = False) -> None:
    """Forget what the message with this id asked to have forgotten."""
    with command(context, as_json) as run:
        for memory in run.mind.profile.forget(id):
            opening = " ".join(memory.text.split())[:100]
            run.emit({"id": memory.id, "text": memory.text}, f"Forgot {memory.id}: {opening}")


@app.command()
def read(context: typer.Context, as_json: Json = False) -> None:
    """Read earlier and imported chats, and propose entries for your review."""
    with command(context, as_json) as run:
        _show(run, *(proposed := run.mind.read_chats_for_profile(run.progress)))
        review = (
            "To take them: nosce profile accept ID, or --all. To drop one: nosce profile remove"
        )
        say(f"{review} ID" if proposed else "Nothing new was found.")


@app.command()
def accept(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All that is proposed.")] = False,
    as_json: Json = False,
) -> None:
    """Take in proposed entries, or bring back replaced or retracted ones."""
    if bool(ids) == everything:
        raise NosceError("Give either the ids of entries or --all.")
    with command(context, as_json) as run:
        profile = run.mind.profile
        ids = ids or [entry.id for entry in profile.all() if entry.standing == "proposed"]
        if not ids:
            say("Nothing awaits your review. To look for more: nosce profile read")
        profile.restore(*ids)
        _show(run, *(entry for entry in profile.entries() if entry.id in ids))


@app.command()
def on(context: typer.Context, as_json: Json = False) -> None:
    """Learn from what you say in chats."""
    _switch(context, as_json, True, "On.")


@app.command()
def off(context: typer.Context, as_json: Json = False) -> None:
    """Stop learning. Prompts still hold what is there, until you remove it."""
    _switch(context, as_json, False, "Off. To see what it still holds: nosce profile")


def _switch(context: typer.Context, as_json: bool, on: bool, text: str) -> None:
    with command(context, as_json) as run:
        run.mind.change_settings(learn_profile=on)
        run.emit({"learn_profile": on}, text)
