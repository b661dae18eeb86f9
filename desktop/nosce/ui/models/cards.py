"""A card for each model: installed, half downloaded, in the catalogue or in another program."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QWidget

from nosce.engine import leaving_for
from nosce.memory import parts
from nosce.ui.models.state import ModelsState
from nosce.ui.widgets import Line, Part, button, column, frame, label, row, tooltip
from nosce.ui.words import size
from nosce.weights import Found, ModelFile, Offer, Unfinished


def installed_card(
    state: ModelsState, model: ModelFile, confirm: Callable[[ModelFile], None]
) -> QWidget:
    if model == state.session.model:
        use: QWidget = _toned("✓ In use", "strong", "good")
    else:
        use = button("Use", partial(state.use, model.name), name=f"Use {model.name}")
    remove = button("Remove", partial(confirm, model), name=f"Remove {model.name}")
    whence = "came with Nosce" if model.bundled else model.path.name
    text: list[Part] = [Line(model.name, "strong"), Line(f"{size(model.size)} · {whence}", "small")]
    if model.address:
        text[1] = label(leaving_for(model.address), "small", wrap=True)
    return _card(text, *([use] if model.bundled else [use, remove]), hint=str(model.path))


def unfinished_card(state: ModelsState, download: Unfinished) -> QWidget:
    name, resume = download.name, partial(state.add, download.source, download.quant)
    return _card(
        [Line(name, "strong"), Line(f"Unfinished · {size(download.size)} downloaded", "small")],
        button("Resume", resume, "", "download-simple", f"Resume {name}"),
        button("Discard", partial(state.discard, download), name=f"Discard {name}"),
    )


def offer_card(state: ModelsState, offer: Offer) -> QWidget:
    entry = offer.entry
    if offer.installed:
        action: QWidget = label("Installed", "muted")
    else:
        verb = "Resume" if state.partial(entry) else "Download"
        role = "primary" if offer.recommended else ""
        add = partial(state.add, entry.name)
        action = button(verb, add, role, "download-simple", f"{verb} {entry.title}")
    mark = _toned("Recommended" if offer.recommended else "", "section", "accent")
    title = row(label(entry.title, "strong"), mark, None, spacing=10)
    text: list[Part] = [title, label(entry.description, "small", wrap=True), *offer_facts(offer)]
    return _card(text, action, hint=entry.repository)


def part_card(state: ModelsState, part: parts.Part) -> QWidget:
    use = (
        "Tells whether a passage answers the question. Without it, that check goes by words."
        if part.name == parts.FINDER
        else "Lets Nosce recall by meaning, and learn about you."
    )
    title, facts = label(part.role.capitalize(), "strong"), f"{part.size} download · {part.name}"
    get = partial(state.parts.get, part)
    action = button("Download", get, "", "download-simple", f"Download the {part.role}")
    action.setEnabled(not state.parts.busy)
    return _card([title, label(use, "small", wrap=True), Line(facts, "small")], action)


def offer_facts(offer: Offer) -> list[QLabel]:
    entry = offer.entry
    needs = f"{size(offer.disk)} of disk" if offer.fit == "no-disk" else size(offer.memory)
    runs = offer.fits or offer.fit == "tight"
    tone = "good" if offer.fits and not offer.slow else "caution" if runs else "bad"
    return [
        label(f"{size(entry.download_bytes)} download · {entry.licence}", "small", wrap=True),
        _toned(f"{offer.verdict} · needs about {needs}", "small", tone, wrap=True),
    ]


def found_card(state: ModelsState, found: Found) -> QWidget:
    text: list[Part] = [
        Line(found.name, "strong"),
        Line(f"{found.program} · {size(found.size)}", "small"),
    ]
    if found.problem:
        problem = _toned(found.problem, "small", "caution", wrap=True)
        return _card([*text, problem], hint=str(found.path))
    add = button("Add", partial(state.add, str(found.path)), name=f"Add {found.name}")
    return _card(text, add, hint=str(found.path))


def _toned(text: str, role: str, tone: str, wrap: bool = False) -> QLabel:
    made = label(text, role, wrap=wrap)
    made.setProperty("tone", tone)
    return made


def _card(text: list[Part], *actions: QWidget, hint: str = "") -> QWidget:
    line = row(column(*text, spacing=3), *actions, spacing=12, margins=(16, 12, 16, 12))
    line.setStretch(0, 1)
    made = frame(line, "card")
    made.setToolTip(tooltip(hint))
    return made
