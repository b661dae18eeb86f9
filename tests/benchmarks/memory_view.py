"""Whether the Memory view stays smooth in a large home.

Usage: python tests/benchmarks/memory_view.py [SMALL LARGE]

It types a search and scrolls, and notes the longest that the window's thread was held up. Each
figure is in milliseconds, beside its ratio to the same in a small home. No model is loaded.
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from nosce.mind import Mind
from nosce.ui.memory import MemoryState, MemoryView
from nosce.ui.session import Session


def fill(mind, count):
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("abcdefghilmnoprstu", k=6)) for _ in range(20_000)]
    with mind.record.write():
        for _ in range(count):
            words = (vocabulary[int(20_000 ** rng.random()) - 1] for _ in range(20))
            mind.memories.add("I " + " ".join(words), "message", role="user")
    return vocabulary[0]


def timed(action):
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def measure(count):
    with tempfile.TemporaryDirectory() as home, Mind(Path(home)) as mind:
        commonest = fill(mind, count)
        session, stalls = Session(mind), []
        view = MemoryView(MemoryState(session))

        def settle(action):
            stalls.append(timed(action))
            while not session.background.idle:
                time.sleep(0.001)
                stalls.append(timed(QApplication.processEvents))

        view.resize(700, 690)
        settle(view.show)
        stalls.clear()
        search = view.browser.bar.search
        keys = [timed(lambda key=key: settle(lambda: search.insert(key))) for key in commonest]
        for _ in range(20):
            settle(view.browser.list.scrollToBottom)
        view.close()
        return {
            "longest stall": max(stalls),
            "slowest keystroke to results": max(keys),
        }


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    sizes = [int(each) for each in sys.argv[1:]] or [10_000, 100_000]
    small, large = map(measure, sizes)
    for name, value in large.items():
        print(
            f"{name}: {small[name]:.0f} ms, then {value:.0f} ms ({value / small[name]:.1f} times)"
        )
