import logging
import os
import signal
import subprocess
import sys

import psutil
import pytest

from nosce.workers import Worker, WorkerDied
from support.commands import linux_only


def test_a_worker_that_cannot_start_says_why():
    with pytest.raises(WorkerDied, match="No module named 'absent'"):
        Worker("test", "absent:serve").receive()


@linux_only
@pytest.mark.parametrize(
    ("name", "cause"),
    [("SIGKILL", "memory ran out"), ("SIGSEGV", "Segmentation"), ("SIGILL", "an instruction")],
)
def test_a_crash_is_named_to_the_caller_and_in_the_log(caplog, name, cause):
    worker = Worker("test", "nosce.memory.index_worker:serve")
    with caplog.at_level(logging.WARNING), pytest.raises(WorkerDied, match=cause):
        os.kill(worker.pid, getattr(signal, name)) or worker.receive()
    assert cause in caplog.text


def test_a_worker_that_is_closed_is_no_crash(caplog):
    worker = Worker("test", "nosce.memory.index_worker:serve")
    with pytest.raises(WorkerDied):
        worker.receive(0.1)
    assert caplog.text == ""


@pytest.mark.parametrize("stuck", [False, True] if sys.platform != "darwin" else [False])
def test_no_worker_outlives_a_killed_parent(small_model, stuck):
    script = (
        "import sys; from nosce.engine import LlamaEngine;"
        "engine = LlamaEngine(sys.argv[1]); print(engine.pid, flush=True); input()"
    )
    command = [sys.executable, "-c", script, small_model.path]
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        workers = parent.children(recursive=True)
        for worker in workers if stuck else ():
            worker.suspend()
        parent.kill()
    assert len(workers) >= 2  # Windows adds their consoles.
    _, alive = psutil.wait_procs(workers, timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
