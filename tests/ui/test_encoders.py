"""The multilingual encoder's offer. The change itself is tested in memory/."""

import threading

import pytest

from nosce import chat, memory
from nosce.errors import NosceError
from nosce.progress import Progress
from nosce.ui import encoders


@pytest.fixture
def change(monkeypatch):
    """Stands in for the download and the fitting. It waits at ``go``, and notes its ``steps``."""

    class Change:
        name, go, steps = memory.Encoder.name, threading.Event(), []

    def use_encoder(record, recall, name, on_progress):
        Change.go.wait(30)
        on_progress(Progress("Downloading"))
        Change.name = name
        Change.steps.append(name)
        return name

    def reader_of(recall, on_progress):
        if encoders._changing.locked():
            Change.steps.append("reader")

    monkeypatch.setattr(memory, "use_encoder", use_encoder)
    monkeypatch.setattr(memory, "encoder_name", lambda _: Change.name)
    monkeypatch.setattr(chat.Reader, "of", reader_of)
    monkeypatch.setattr("nosce.ui.session.Session._warm_up", lambda _: None)
    return Change


def test_settings_changes_it_cancels_and_goes_back(change, window, click, until):
    window.show_view("Settings")
    row, switch = window.settings.languages, window.encoder_switch
    until(row.multilingual.isEnabled)
    assert "485 MB" in row.about.text()
    click(row.multilingual)
    assert not row.multilingual.isEnabled()
    until(encoders._changing.locked)
    with pytest.raises(NosceError, match="already being changed"):
        encoders.change_encoder(window.session.mind, "another", print)
    click(switch.progress.cancel)
    change.go.set()
    until(row.multilingual.isEnabled)
    assert (switch.notice.text, change.steps) == (encoders.UNCHANGED, [])
    click(row.multilingual)
    until(lambda: row.back.isVisible() and row.back.isEnabled())
    click(row.back)
    until(lambda: row.multilingual.isVisible() and not switch.busy)
    assert change.steps == [encoders.MULTILINGUAL, "reader", memory.Encoder.name, "reader"]


@pytest.mark.parametrize("answer", ["action", "dismiss"])
def test_another_language_gets_the_offer_until_it_is_answered(
    change, open_window, monkeypatch, click, until, answer
):
    monkeypatch.setattr(encoders, "system_is_english", lambda: False)
    change.go.set()
    window = open_window()
    offer = window.multilingual_offer
    until(offer.isVisible)
    click(getattr(offer, answer))
    until(lambda: window.session.background.idle)
    assert not offer.isVisible()
    assert (change.name == encoders.MULTILINGUAL) == (answer == "action")
    change.name = memory.Encoder.name
    later = encoders.MultilingualOffer(window.session, window.encoder_switch)
    window.encoder_switch.found.emit()
    assert later.isHidden()
