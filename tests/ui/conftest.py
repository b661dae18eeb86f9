import threading

import pytest
from PySide6.QtCore import Qt

from nosce.ui.window import Window


def pytest_itemcollected(item):
    # The offscreen platform says this of a menu, and of any window that has a minimum size.
    item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support"))


@pytest.fixture
def until(qtbot):
    return lambda condition, seconds=30: qtbot.waitUntil(
        lambda: bool(condition()), timeout=seconds * 1000
    )


@pytest.fixture
def click(qtbot):
    def click(widget):
        assert widget.isVisible()
        assert widget.isEnabled()
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    return click


@pytest.fixture
def open_window(qtbot, open_mind, until):
    """Opens the same home again at each call, as a restart would."""
    opened = []

    def open_window(mind=None):
        window = Window(mind or open_mind(wait_for_encoder=False))
        opened.append(window)
        window.show()
        until(lambda: window.session.phase in ("ready", "missing", "failed"), 120)
        return window

    yield open_window
    for window in opened:
        window.close()
        window.deleteLater()


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def say(qtbot):
    def say(window, text):
        window.chat.composer.box.setPlainText(text)
        qtbot.keyClick(window.chat.composer.box, Qt.Key.Key_Return)

    return say


@pytest.fixture
def hold(engine):
    """``hold(wanted)`` makes the model wait after each piece of text, or each trial, so chosen."""
    generate, gate = engine.generate, threading.Event()

    def hold(wanted):
        def held(requests, *, on_text=None, on_done=None, cancel=None, **options):
            def pausing(callback, kind):
                def pause(position, value):
                    callback(position, value)
                    # A trial takes two requests: the reply, and the short answer that rates it.
                    due = kind == wanted and (kind == "text" or position % 2)
                    while due and not (cancel.is_set() or gate.wait(0.01)):
                        pass

                return callback and pause

            if not requests[0].grammar:
                on_text, on_done = pausing(on_text, "text"), pausing(on_done, "trial")
            return generate(requests, on_text=on_text, on_done=on_done, cancel=cancel, **options)

        engine.generate = held
        return gate

    return hold
