"""The window: its start, the tokens that reach it, and how long it ever stands still."""

import itertools
import os
import re
import subprocess
import sys
import time

from chatting import Watched
from peers import ratio

from nosce.inquiry.tasks.base import vocabulary
from support.scripted import ScriptedEngine

ROUNDS, TOKENS, LAUNCHES = 15, 96, 9
STREAMED, RATE = 10_000, 100
# It ends once a key that is pressed in the window has been taken and drawn.
DRIVER = """
import os
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

def run(*_):
    [window] = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
    while not window.windowHandle().isExposed():
        QApplication.processEvents()
    box = window.focusWidget()
    if box:
        press = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier, "a")
        QApplication.sendEvent(box, press)
        assert box.toPlainText() == "a"
    QApplication.processEvents()
    window.repaint()
    print("usable", flush=True)
    os._exit(0)

QApplication.exec = run
"""
EMPTY = "app, window = QApplication([]), QWidget(); window.resize(1280, 720); window.show(); run()"
NOSCE = "from nosce.__main__ import main; main()"
MARKDOWN = """## Part {n}

Some **bold** words, some `code`, and a sentence about {words} that runs on for a while.

1. A first point about {words}
2. A second, with *emphasis*

```python
def part_{n}(items):
    return [item * {n} for item in items if item > 0]
```

| Name | Value |
|---|---|
| {words} | {n} |

"""


def launch(bench):
    def seconds(program):
        started = time.perf_counter()
        command = [sys.executable, "-c", DRIVER + program]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            assert process.stdout.readline() == b"usable\n"
            taken = time.perf_counter() - started
        time.sleep(1)  # For its workers to end.
        return taken

    with bench.home() as home:
        bench.nosce(home).close()
        environment = os.environ | {"NOSCE_HOME": str(home), "NOSCE_MODEL": str(bench.model)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        _, *pairs = [(seconds(NOSCE), seconds(EMPTY)) for _ in range(LAUNCHES + 1)]
    ratio("Usable, against an empty window", *zip(*pairs, strict=True), "s")


class Driven:
    """The real window, in this process. ``heard`` has the times at which a reply's text grew."""

    def __init__(self, mind):
        from PySide6.QtWidgets import QApplication

        from nosce.ui.window import Window

        self.app = QApplication.instance() or QApplication([])
        self.window = Window(mind)
        self.window.show()
        self.chat, session = self.window.chat.state, self.window.session
        self.heard, self._shown = [], ""
        self.chat.streamed.connect(self._hear)
        self.wait(lambda: session.recall and session.recall.ready and session.background.idle)

    def _hear(self):
        before, self._shown = self._shown, self.chat.exchange.answer if self.chat.exchange else ""
        if self._shown not in ("", before):
            self.heard.append(time.perf_counter())

    def wait(self, condition):
        from PySide6.QtCore import QEventLoop, QTimer

        events, timer = QEventLoop(), QTimer(interval=100)
        timer.timeout.connect(lambda: condition() and events.quit())
        timer.start()
        events.exec()

    def say(self, text):
        self.chat.open(None)
        self.chat.draft = text
        self.chat.send()
        self.wait(lambda: not self.chat.busy and self.window.session.background.idle)


def tokens_per_second(bench):
    ours, theirs = [], []
    with bench.home() as home:
        mind = bench.nosce(home, wait_for_encoder=False, make_engine=Watched)
        mind.change_settings(max_reply_tokens=TOKENS)
        driven = Driven(mind)
        heard = driven.heard
        for topic in vocabulary("topic")[: ROUNDS + 1]:
            heard.clear()
            setting = ", ".join(vocabulary("word")[:150])
            driven.say(f"Here are some words: {setting}. Write a long story about {topic}.")
            done = mind.engine.last
            ours.append((done.tokens - 1) / (heard[-1] - heard[0]))
            theirs.append(bench.llama_bench(done.prompt_tokens, done.tokens))
            print(f"{done.tokens} tokens at a depth of {done.prompt_tokens}", flush=True)
        driven.window.close()
    ratio("Into the window, against llama-bench", ours[1:], theirs[1:], "tokens/s")


class Streaming(ScriptedEngine):
    def generate(self, requests, *, on_text=None, **options):
        started, count = time.perf_counter(), itertools.count(1)

        def paced(position, piece):
            time.sleep(max(0, started + next(count) / RATE - time.perf_counter()))
            on_text(position, piece)

        return super().generate(requests, on_text=on_text and paced, **options)


def longest_stall(bench):
    from PySide6.QtCore import Qt, QTimer

    words = itertools.cycle(vocabulary("topic"))
    text = "".join(MARKDOWN.format(n=n, words=next(words)) for n in range(STREAMED // 40))
    model, ticks = Streaming(), []
    model.reply = lambda _: "".join(re.findall(r"\s*\S+", text)[:STREAMED])
    with bench.home() as home:
        driven = Driven(bench.nosce(home, wait_for_encoder=False, make_engine=lambda *_: model))
        timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        driven.say("Write a long report.")
        driven.window.close()
    gaps = sorted((b - a, a - ticks[0]) for a, b in itertools.pairwise(ticks))
    print(f"{STREAMED} tokens in {ticks[-1] - ticks[0]:.0f} s. The longest stalls:")
    print(", ".join(f"{1000 * gap:.0f} ms at {when:.0f} s" for gap, when in gaps[:-6:-1]))
