"""The wait for a first token after a message is typed into the window, against a bare model's."""

import random
import threading
import time

from chatting import FACTS, Watched
from peers import ratio
from windowing import Driven

from nosce.engine import LlamaEngine, Message, Priority, Request
from nosce.engine.protocol import EngineOptions

KEY_SECONDS = 0.2  # 60 words a minute.
SECONDS_BEFORE_ENTER = (KEY_SECONDS, 1.0)


def bare_wait(engine, text):
    """The message alone, in a model that is loaded and has read its system message."""
    cancel, heard, started = threading.Event(), [], time.perf_counter()

    def hear(*_):
        heard.append(time.perf_counter())
        cancel.set()

    request = Request((Message("system", "You are a helpful assistant."), Message("user", text)))
    engine.generate([request], priority=Priority.CHAT, on_text=hear, cancel=cancel)
    return heard[0] - started


def first_tokens(bench):
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    def idle(seconds):
        from PySide6.QtCore import QEventLoop, QTimer

        events = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), events.quit)
        events.exec()

    def typed_wait(text, before_enter):
        driven.chat.open(None)
        box = driven.window.focusWidget()
        for letter in text:
            idle(KEY_SECONDS * rng.lognormvariate(-0.1, 0.45))
            QTest.keyClicks(box, letter)
        idle(before_enter)
        heard.clear()
        started = time.perf_counter()
        QTest.keyClick(box, Qt.Key.Key_Return)
        driven.wait(lambda: not driven.chat.busy and driven.window.session.background.idle)
        reply, done = driven.chat.turns[-1].reply, mind.engine.last
        assert reply.recalled
        print(f"{done.prompt_tokens} tokens, {done.prompt_tokens - done.cached_tokens} of them new")
        mind.chats.delete(driven.chat.chat_id)
        return heard[0] - started

    rng = random.Random(0)
    bare = LlamaEngine(bench.model, EngineOptions(threads=bench.threads))
    bare_wait(bare, "Hello.")
    with bench.home() as home:
        mind = bench.nosce(home, wait_for_encoder=False, make_engine=Watched)
        mind.change_settings(max_reply_tokens=16)
        driven = Driven(mind)
        heard = driven.heard
        for fact in FACTS:
            driven.say(fact)
        print(f"{len(mind.profile.all())} entries in the profile")
        for pause in SECONDS_BEFORE_ENTER:
            pairs = [(typed_wait(text, pause), bare_wait(bare, text)) for text in FACTS.values()]
            ratio(f"Enter after {pause} s, against a bare model", *zip(*pairs, strict=True), "s")
        driven.window.close()
    bare.close()
