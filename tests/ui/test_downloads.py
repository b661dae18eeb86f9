"""The window downloads nothing until it is agreed to. Downloading itself is tested in memory/."""

import threading

import pytest
from PySide6.QtWidgets import QPushButton

from nosce.errors import NosceError
from nosce.memory.encoder_files import encoder_folder
from nosce.memory.parts import ENCODER, FINDER
from nosce.mind import Mind
from nosce.paths import models_dir
from nosce.progress import Progress
from nosce.settings import change_settings
from support.hub import move_user, serving_as_the_hub
from support.links import share

TEXT = (
    "The Harbour Bridge was opened in 1932 after eight years of work. Its arch is made of steel, "
    "and spans 503 metres. The pylons at each end are faced with granite from Moruya. Trains, "
    "cars and bicycles all cross it every day."
)


@pytest.fixture
def hub(encoder, small_model, tmp_path, monkeypatch):
    """With an empty models folder. A part's download goes in ``parts``, and waits at ``go``."""
    real = models_dir()

    def download(name, folder, on_progress, role):
        hub.parts.append(name)
        while not hub.go.wait(0.01):
            on_progress(Progress("Downloading"))
        if hub.status:
            raise NosceError("There is no network.")
        share(encoder_folder(real, name), folder)

    move_user(monkeypatch, tmp_path / "user")
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr("nosce.memory.encoder_files._download", download)
    monkeypatch.setattr(encoder, "finder_problem", "")
    with serving_as_the_hub(monkeypatch) as hub:
        hub.parts, hub.go = [], threading.Event()
        yield hub


@pytest.fixture
def launch(hub, home, engine, open_window, until):
    def launch(model=None):
        mind = Mind(home, model, wait_for_encoder=False, make_engine=lambda *_: engine)
        window = open_window(mind)
        until(lambda: window.session.missing_encoder and window.session.background.idle)
        return window

    return launch


def named(parent, name):
    buttons = parent.findChildren(QPushButton)
    return next((b for b in buttons if b.accessibleName() == name and b.isVisible()), None)


@pytest.mark.parametrize("remembered", [None, "qwen3-4b"])
def test_a_first_launch_asks_for_nothing_and_the_welcome_agrees_to_both(
    hub, launch, home, remembered, click, until
):
    home.mkdir(exist_ok=True)
    change_settings(home, model=remembered)
    window = launch()
    welcome, downloads = window.welcome, window.models.state.parts
    until(lambda: welcome.download.isEnabled() and welcome.with_it.isVisible())
    assert "134 MB" in welcome.with_it.text()
    assert (hub.tokens, hub.parts, window.part_offer.text) == ([], [], "")
    click(welcome.download)
    until(lambda: hub.tokens and hub.parts == [ENCODER])
    click(downloads.progress.cancel)
    until(downloads.isHidden)
    assert window.session.missing_encoder


def test_chat_works_without_the_encoder_which_is_offered_until_it_arrives(
    hub, launch, small_model, say, click, until
):
    window = launch(str(small_model.path))
    offer, state = window.part_offer, window.chat.state
    until(offer.isVisible)
    assert "134 MB" in offer.action.text()
    assert "no memory encoder" in window.status.memory.text()
    assert (hub.tokens, hub.parts) == ([], [])

    click(offer.action)
    say(window, "My sister lives in Porto.")
    until(lambda: len(state.turns) == 2 and not state.busy)
    assert "not downloaded" in state.turns[1].reply.notice

    hub.status = 503
    hub.go.set()
    until(offer.isVisible)
    assert "no network" in window.models.state.parts.notice.text
    click(offer.dismiss)
    hub.status = None
    window.show_view("Models")
    until(lambda: named(window.models, "Download the memory encoder"))
    click(named(window.models, "Download the memory encoder"))
    until(lambda: window.session.recall.encoder._worker)  # It starts by itself.
    until(lambda: "1 message" in window.reading_offer.text)
    assert hub.parts == [ENCODER, ENCODER]
    assert not named(window.models, "Download the memory encoder")


@pytest.mark.parametrize("answer", ["action", "dismiss"])
def test_the_finder_is_offered_once_it_would_have_helped(
    hub, open_window, open_mind, small_model, engine, say, click, until, answer
):
    engine.reply = lambda _: "The bridge was opened in 1932."
    hub.go.set()
    window = open_window(open_mind(model=str(small_model.path), wait_for_encoder=False))
    offer = window.part_offer
    assert not offer.text
    say(window, f"{TEXT} When was the bridge opened?")
    until(offer.isVisible, 120)
    assert ("330 MB" in offer.action.text(), hub.parts) == (True, [])
    click(getattr(offer, answer))
    until(lambda: window.session.background.idle)
    assert hub.parts == [FINDER] * (answer == "action")
    later = type(offer)(window.session, window.models.state.parts)
    window.session.poll()
    assert (offer.text, later.text, window.notice.text) == ("", "", "")
