import os
import subprocess
import sys

import pytest

from nosce.engine.cores import Threads, used_by_others


class Machine:
    def __init__(self, most, cores):
        self.now = self.used = 0
        self.threads = Threads(most, cores, lambda: self.used, lambda: self.now)

    def run(self, seconds, load):
        self.now += seconds
        self.used += seconds * load
        return self.threads


@pytest.mark.parametrize(
    ("most", "cores", "load", "count"),
    [
        (2, 2, 0.3, 2),
        (2, 2, 0.7, 1),
        (2, 2, 2, 1),
        (4, 8, 4, 4),
        (4, 8, 6, 2),
        (16, 8, 0, 16),
        (2, 2, -0.8, 2),
    ],
)
def test_threads_give_way_only_for_cores_that_are_taken(most, cores, load, count):
    assert Machine(most, cores).run(1, load).count() == count


def test_threads_come_back_when_the_other_program_ends():
    machine = Machine(4, 4)
    assert [machine.run(1, load).count() for load in (2, 2, 0)] == [2, 2, 4]


def test_a_moment_is_too_short_to_judge_by():
    assert Machine(4, 4).run(0.05, 3).count() == 4


def test_work_during_a_rest_does_not_count():
    machine = Machine(4, 4)
    machine.run(2, 3).wake()
    assert machine.run(0.5, 0).count() == 4


@pytest.mark.parametrize(("rest", "count"), [(1, 2), (60, 4)])
def test_a_busy_machine_is_remembered_over_a_short_rest_only(rest, count):
    machine = Machine(4, 4)
    machine.run(1, 2).count()
    machine.run(rest, 0).wake()
    assert machine.threads.count() == count


@pytest.mark.skipif(hasattr(os, "nice") and os.nice(0) > 0, reason="Its priority is low.")
def test_another_programs_work_is_seen():
    before = used_by_others()
    work = "import time\nwhile time.process_time() < 0.5: sum(range(10_000))"
    subprocess.run([sys.executable, "-c", work], check=True)
    assert used_by_others() - before > 0.2
