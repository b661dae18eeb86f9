import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QProgressBar, QPushButton

from nosce.progress import Progress
from nosce.weights import STARTER


@pytest.fixture
def window(open_window, open_mind, tmp_path, monkeypatch):
    """With an empty library."""
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "models"))
    return open_window(open_mind(model=None, wait_for_encoder=False))


def add(window, qtbot, source):
    window.show_view("Models")
    window.models.source.setText(str(source))
    qtbot.keyClick(window.models.source, Qt.Key.Key_Return)


def named(parent, name):
    buttons = parent.findChildren(QPushButton)
    return next((b for b in buttons if b.accessibleName() == name and b.isVisible()), None)


def test_the_starter_is_offered_and_its_download_can_be_cancelled(window, click, until):
    asked = []

    def slow_download(source, quant, on_progress):
        asked.append(source)
        while True:
            on_progress(Progress("Downloading", 3_000_000_000, 6_000_000_000))
            time.sleep(0.01)

    window.session.mind.library.add = slow_download
    assert not window.panel.step.isEnabled()
    click(window.welcome.download)
    until(lambda: window.welcome.progress.findChild(QProgressBar).value() == 500)
    click(window.welcome.progress.cancel)
    until(window.welcome.download.isEnabled)
    assert asked == [STARTER]
    assert not window.welcome.notice.text


def test_a_file_is_added_used_and_removed(window, small_model, qtbot, click, until):
    add(window, qtbot, small_model.path)
    until(lambda: window.session.phase == "ready")
    assert window.session.model.sha256 == small_model.sha256
    assert window.panel.step.isEnabled()
    remove = f"Remove {window.session.model.name}"
    until(lambda: named(window.models, remove) and not window.models.state.busy)
    click(named(window.models, remove))
    box = window.findChild(QMessageBox)
    next(each for each in box.buttons() if each.text() == "Remove").click()
    until(lambda: window.session.phase == "missing")
    assert small_model.path.exists()


def test_a_bad_file_is_explained(window, tmp_path, qtbot, until):
    path = tmp_path / "empty.gguf"
    path.touch()
    add(window, qtbot, path)
    until(lambda: "empty.gguf" in window.models.notice.text)
    assert window.models.source.text() == str(path)


def test_an_unknown_model_at_the_start_is_explained(open_window, open_mind):
    window = open_window(open_mind(model="no-such-model"))
    assert window.welcome.isVisible()
    assert "no-such-model" in window.welcome.notice.text
