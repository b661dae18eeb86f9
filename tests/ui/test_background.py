import threading

import pytest

from nosce.errors import Cancelled
from nosce.progress import Progress
from nosce.ui.background import Background


@pytest.fixture
def background(qapp):
    background = Background()
    yield background
    background.cancel_all()
    assert background.join(5)


def test_work_runs_elsewhere_and_reports_on_this_thread(background, until):
    seen = []
    background.run(
        lambda _: threading.get_ident(), lambda there: seen.extend([there, threading.get_ident()])
    )
    until(lambda: seen)
    assert seen[0] != seen[1] == threading.get_ident()


def test_only_the_newest_request_is_delivered(background, until):
    ran, delivered = [], []
    for number in range(5):
        background.latest("key", lambda _, n=number: ran.append(n) or n, delivered.append)
    until(lambda: background.idle)
    assert (ran, delivered) == ([0, 4], [4])


def test_a_cancelled_job_stops_at_its_next_report(background, until):
    def forever(job):
        while True:
            job.cancel.wait(0.01)
            job.progress()(Progress("Working"))

    errors = []
    background.run(forever, failed=errors.append).cancel.set()
    until(lambda: errors)
    assert isinstance(errors[0], Cancelled)


def test_a_fault_becomes_a_message(background, qtbot):
    with qtbot.waitSignal(background.failed) as failure:
        background.run(lambda _: 1 / 0)
    assert "ZeroDivisionError" in failure.args[0]
