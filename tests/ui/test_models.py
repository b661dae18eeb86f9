import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLabel, QMessageBox, QProgressBar, QPushButton

from nosce.weights import STARTER, Library, Machine
from support.headers import write_gguf
from support.hub import move_user, serving_as_the_hub
from support.links import share


@pytest.fixture
def user(tmp_path, monkeypatch):
    return move_user(monkeypatch, tmp_path / "user")


@pytest.fixture
def hub(user, tmp_path, monkeypatch):
    """It has one of the catalogue's models: the second best for a computer with 8 GB."""
    folder = write_gguf(tmp_path / "hub" / "Phi-Q4_K_M.gguf", size=100_000).parent
    write_gguf(folder / "Phi-Q8_0.gguf")
    with serving_as_the_hub(monkeypatch) as hub:
        hub.repositories = {"unsloth/Qwen3-4B-Instruct-2507-GGUF": folder, "maker/Phi": folder}
        yield hub


@pytest.fixture
def window(open_window, open_mind, user, tmp_path, monkeypatch):
    """With an empty library, on a computer with 8 GB."""
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(Library, "machine", lambda _: Machine(8_200_000_000, 10**11))
    return open_window(open_mind(model=None, wait_for_encoder=False))


def add(window, qtbot, source):
    window.show_view("Models")
    window.models.source.setText(str(source))
    qtbot.keyClick(window.models.source, Qt.Key.Key_Return)


def named(parent, name):
    buttons = parent.findChildren(QPushButton)
    return next((b for b in buttons if b.accessibleName() == name and b.isVisible()), None)


def installed(window):
    return [model.name for model in window.models.state.installed]


def test_a_view_that_needs_a_model_says_so(window, hub, click):
    window.show_view("Thoughts")
    assert "needs a working model" in window.no_model.text
    click(window.no_model.action)
    assert (window.view, window.no_model.text) == ("Models", "")


def test_the_welcome_offers_the_best_then_the_next_and_resumes(window, hub, click, until):
    welcome = window.welcome
    until(welcome.download.isEnabled)
    assert welcome.offer.entry.name == "qwen3.5-4b"
    assert not window.panel.step.isEnabled()
    click(welcome.download)
    until(lambda: named(welcome, "Download Qwen3 4B Instruct"))
    assert "HTTP 404" in welcome.notice.text

    hub.stall_at = 0.5
    click(welcome.download)
    until(lambda: welcome.progress.findChild(QProgressBar).value() == 500)
    click(welcome.progress.cancel)
    until(lambda: named(welcome, "Resume Qwen3 4B Instruct"))
    assert not welcome.notice.text

    hub.stall_at = None
    click(welcome.download)
    until(lambda: window.session.phase == "ready")
    assert window.session.model.name == "qwen3-4b"
    assert hub.starts == [0, window.session.model.size // 2]


def test_a_busy_hub_does_not_talk_the_welcome_down_to_a_weaker_model(window, hub, click, until):
    welcome, hub.listing_status = window.welcome, 429
    until(welcome.download.isEnabled)
    click(welcome.download)
    until(lambda: named(welcome, "Get Qwen3 4B Instruct") and welcome.download.isEnabled())
    assert welcome.offer.entry.name == "qwen3.5-4b"
    click(welcome.starter)
    until(lambda: "SmolLM2-360M" in welcome.notice.text)
    assert welcome.offer.entry.name == STARTER


def test_the_catalogue_says_what_fits_and_offers_the_next(window, hub, click, until):
    window.show_view("Models")
    until(lambda: named(window.models, "Download Qwen3.5 4B"))
    best = named(window.models, "Download Qwen3.5 4B")
    largest = named(window.models, "Download Qwen3 8B")
    assert "Recommended" in [each.text() for each in best.parent().findChildren(QLabel)]
    assert any("tight fit" in each.text() for each in largest.parent().findChildren(QLabel))
    click(best)
    until(lambda: named(window.models, "Get Qwen3 4B Instruct"))
    click(window.models.notice.action)
    until(lambda: installed(window) == ["qwen3-4b"])


def test_a_chosen_size_is_downloaded_and_an_unfinished_one_discarded(
    window, hub, qtbot, click, until
):
    hub.drop_at, hub.broken = 0.6, True
    window.models.quant.setCurrentText("Q8_0")
    add(window, qtbot, "maker/Phi")
    until(lambda: named(window.models, "Discard phi-q8_0"))
    click(named(window.models, "Discard phi-q8_0"))
    until(lambda: not window.models.state.unfinished)
    assert window.session.mind.library.unfinished() == []


def test_another_program_s_model_is_added_where_it_is(window, user, small_model, click, until):
    path = user / ".lmstudio/models/maker/Small/Small.gguf"
    path.parent.mkdir(parents=True)
    share(small_model.path, path)
    window.models.state.survey()
    until(window.welcome.found.isVisible)
    click(window.welcome.found)
    until(lambda: named(window.models, "Add small"))
    click(named(window.models, "Add small"))
    until(lambda: window.session.phase == "ready")
    assert window.session.model.path == path


def test_everything_in_one_drop_is_added_or_explained(window, hub, tmp_path, until):
    (tmp_path / "empty.gguf").touch()
    folder = write_gguf(tmp_path / "folder" / "one.gguf").parent
    paths = (tmp_path / "empty.gguf", folder, write_gguf(tmp_path / "two.gguf"))
    data = QMimeData()
    data.setUrls([*(QUrl.fromLocalFile(str(path)) for path in paths), QUrl(f"{hub.url}/maker/Phi")])
    event = QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier)
    assert window.drops.eventFilter(window, event)
    until(lambda: installed(window) == ["one", "phi-q4_k_m", "two"])
    assert "empty.gguf is empty" in window.models.notice.text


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
