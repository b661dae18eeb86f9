"""Whether the Inquiry view stays smooth after a long run, and what its report costs.

Usage: python tests/benchmarks/inquiry_view.py [SMALL LARGE]

The iterations are made up, with 16 trials each, and no model is loaded. A stall is the longest that
the window's thread was held up. Times are this process's CPU time, over all its threads, so other
programs do not count. Each figure is beside its ratio to the same in a small home.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from nosce.inquiry.report import Study
from nosce.inquiry.report.page import write_report
from nosce.mind import Mind
from nosce.ui.inquiry import InquiryState, InquiryView
from nosce.ui.session import Session
from nosce.ui.theme import apply_theme

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.history import History, owner_of


def timed(action):
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


def measure(mind, history):
    session, figures = Session(mind), {}
    session.beliefs = history.beliefs
    view = InquiryView(InquiryState(session))

    def stall(action):
        stalls, quiet_rounds = [timed(action)], 0
        while quiet_rounds < 20:
            time.sleep(0.001)
            stalls.append(timed(QApplication.processEvents))
            quiet_rounds = quiet_rounds + 1 if session.background.idle else 0
        return max(stalls)

    view.resize(700, 690)
    figures["opening the timeline, ms"] = timed(lambda: stall(view.show))
    bar = view.timeline.verticalScrollBar()
    frames = [
        timed(lambda n=n: (bar.setValue(bar.maximum() * n // 100), QApplication.processEvents()))
        for n in range(1, 101)
    ]
    figures["median frame while scrolling, ms"] = statistics.median(frames)
    history.fill(1, seed=1)
    figures["stall as an iteration arrives, ms"] = stall(session.record_changed.emit)
    figures["stall while searching, ms"] = max(
        stall(lambda key=key: view.search.insert(key)) for key in "numbers"
    )
    figures["stall on the pages of figures, ms"] = max(
        stall(lambda n=n: view.tabs.setCurrentIndex(n)) for n in range(2, view.tabs.count())
    )
    view.close()
    study, page = Study(mind.record, mind.memories, mind.library), mind.home / "report.html"
    figures["writing the report, ms"] = timed(lambda: write_report(study, history.owner, page))
    figures["size of the report, kB"] = page.stat().st_size / 1000
    return figures


def after(iterations):
    with tempfile.TemporaryDirectory() as home, Mind(Path(home)) as mind:
        history = History(mind.record, owner_of("a"))
        history.fill(iterations, 16)
        return measure(mind, history)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    apply_theme("light")
    small, large = map(after, [int(each) for each in sys.argv[1:]] or [100, 10_000])
    for name, value in large.items():
        print(f"{name}: {small[name]:.0f}, then {value:.0f} ({value / small[name]:.1f} times)")
