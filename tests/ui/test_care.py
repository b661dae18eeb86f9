"""What the window does when a worker, the disk or the data fails, and when it is launched twice."""

import os
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QLabel, QTextEdit, QWidget

from nosce.mind import Mind
from nosce.settings import load_settings
from nosce.ui import run_window
from nosce.ui.care.backups import BackupsDialog
from nosce.ui.care.checkup import CheckUp
from nosce.ui.care.rescue import Rescue
from nosce.ui.instance import Instance
from nosce.ui.saved import Saved
from nosce.ui.sidebar import VIEWS
from nosce.ui.window import Window
from support.commands import linux_only
from support.hostile import MARKUP


@pytest.fixture
def launch(qapp, open_mind, monkeypatch):
    """Runs the real entry point. Each step is a kind of window, and what to do once it shows."""

    def launch(*steps):
        left = list(steps)

        def act():
            shown = (each for each in qapp.topLevelWidgets() if each.isVisible())
            if left and (found := next((w for w in shown if isinstance(w, left[0][0])), None)):
                left.pop(0)[1](found)

        monkeypatch.setattr("nosce.ui.app.Mind", lambda *_, **options: open_mind(**options))
        timer = QTimer(interval=20)
        timer.timeout.connect(act)
        timer.start()
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        status = run_window(None)
        timer.stop()
        for number, handler in handlers.items():
            signal.signal(number, handler)
        assert not left
        return status

    return launch


def facts(home):
    with Mind(home) as mind:
        return [memory.text for memory in mind.memories.browse(kinds=["fact"])]


@pytest.fixture
def backed_up(home):
    with Mind(home) as mind:
        mind.memories.add("Before")
        mind.backups.take(mind.record)
        mind.memories.add("After")


def test_damaged_settings_can_be_set_aside(launch, home):
    home.mkdir()
    (home / "settings.json").write_text("{")
    seen = []
    assert launch((Rescue, lambda box: seen.append(box.problem.text()) or box.reject())) == 1
    assert "settings.json" in seen[0]
    assert launch((Rescue, lambda box: box.reset.click()), (Window, Window.close)) == 0
    assert load_settings(home).theme == "system"


def test_a_damaged_record_can_be_restored_at_the_start(launch, home, backed_up):
    (home / "record.sqlite").write_bytes(b"rubbish" * 999)
    assert launch((Rescue, lambda box: box.backups.restore.click()), (Window, Window.close)) == 0
    assert facts(home) == ["Before"]


def test_the_window_restores_a_backup_and_reopens(launch, home, backed_up):
    launch(
        (Window, lambda window: window.file_menu.backups.trigger()),
        (BackupsDialog, lambda dialog: dialog.backups.restore.click()),
        (Window, Window.close),
    )
    assert facts(home) == ["Before"]


def test_a_restore_keeps_text_unsent_in_a_chat_that_it_undoes(open_window):
    window = open_window()
    mind = window.session.mind
    backup = mind.backups.take(mind.record)
    window.chat.state.open(mind.chats.add_question(None, "Hello", None).chat_id)
    window.chat.composer.box.setPlainText("Half a thought")
    window.close()
    mind.backups.restore(backup)
    assert open_window().chat.composer.box.toPlainText() == "Half a thought"


def test_the_window_backs_up_by_itself_and_on_request(window, click, until):
    backups = window.session.mind.backups
    window.keeper.back_up()
    until(backups.all)
    window.file_menu.backups.trigger()
    dialog = window.findChild(BackupsDialog)
    click(dialog.take)
    until(lambda: len(dialog.backups.rows.items) == 2)
    assert [each.reason for each in backups.all()] == ["manual", "daily"]


def test_a_second_launch_raises_the_first_window(launch, until):
    def launch_again(window):
        window.showMinimized()
        with subprocess.Popen([sys.executable, "-m", "nosce"], stderr=subprocess.PIPE) as second:
            try:
                until(lambda: second.poll() is not None)
                seen.extend([second.returncode, second.stderr.read(), window.isMinimized()])
            finally:
                second.kill()
                window.close()

    seen = []
    launch((Window, launch_again))
    assert (seen[0], b"already open" in seen[1], seen[2]) == (0, True, False)


def test_a_window_that_has_gone_is_no_obstacle(home):
    first = Instance(home)
    assert first.claim()
    (home / "window.wanted").touch()
    first.release()
    second = Instance(home)
    assert second.claim()
    assert not second.wanted()


def test_the_check_up_is_in_the_help_menu(window, until):
    next(each for each in window.help_menu.actions() if "Check-up" in each.text()).trigger()
    dialog = window.findChild(CheckUp)
    until(lambda: dialog.summary.text() == "Everything works.", 120)
    assert len(dialog.checks) == 7


@linux_only
def test_the_window_outlives_each_workers_crash_and_recovers(
    open_window, home, encoder, small_model, say, until
):
    mind = Mind(home, small_model.name, wait_for_encoder=False, encoder=encoder)
    mind.change_settings(max_reply_tokens=16)
    window = open_window(mind)
    until(lambda: window.session.background.idle, 120)
    crashes = {
        mind.engine.pid: (signal.SIGSEGV, "model process stopped (Segmentation fault)"),
        encoder._worker.pid: (signal.SIGILL, "encoder process stopped (Illegal instruction"),
    }
    for child in psutil.Process().children():
        if "index_worker" in " ".join(child.cmdline()):
            crashes[child.pid] = (signal.SIGKILL, "index process stopped (Killed")
    assert len(crashes) == 3
    for pid, (number, said) in crashes.items():
        os.kill(pid, number)
        until(partial(lambda said: said in window.notice.text, said))
    say(window, "Hello again")
    until(lambda: len(window.chat.state.turns) == 2 and mind.recall.ready, 120)
    assert mind.recall.search("greeting", 1)
    assert mind.recall.problem is None


def test_unsent_text_reaches_the_disk_while_the_window_is_open(window, home, say, until):
    window.chat.composer.box.setPlainText("Half a thought")
    until(lambda: Saved(home).drafts() == {"new": "Half a thought"})
    say(window, "A whole thought")
    until(lambda: Saved(home).drafts() == {})


def test_unsent_text_that_cannot_be_saved_is_not_dropped_in_silence(window, home, click):
    (home / "window.ini").unlink(missing_ok=True)
    (home / "window.ini").mkdir()
    window.chat.composer.box.setPlainText("Half a thought")
    assert not window.close()
    click(window.notice.action)
    assert QApplication.clipboard().text() == "Half a thought"
    assert window.close()


def test_markup_is_shown_as_text_in_every_view(window, engine, say, until):
    mind = window.session.mind
    engine.reply, engine.inventions = lambda _: MARKUP, [f" write {MARKUP} well."]
    mind.memories.add(MARKUP, speaker=MARKUP, source=MARKUP)
    mind.constitution.edit(MARKUP)
    list(mind.inquire(1, hypothesis=f"I can write {MARKUP}"))
    list(mind.inquire(1))
    say(window, MARKUP)
    until(lambda: len(window.chat.state.turns) == 2)
    window.notice.warn(MARKUP)
    for view in VIEWS:
        window.show_view(view)
        until(lambda: window.session.background.idle)
    labels = [each for each in window.findChildren(QLabel) if "<h1>" in each.text()]
    assert len(labels) >= 2
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}
    documents = [each.document() for each in window.findChildren(QTextEdit)]
    assert any("<h1>Big</h1>" in each.toPlainText() for each in documents)
    for tip in (each.toolTip() for each in window.findChildren(QWidget)):
        documents.append(QTextDocument())
        documents[-1].setHtml(tip)
    assert not [each for each in documents if "<h1" in each.toHtml() or "<img" in each.toHtml()]
