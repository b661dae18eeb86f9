import subprocess
import sys

import psutil
import pytest

from nosce.workers import Worker, WorkerDied


def test_a_worker_that_cannot_start_says_why():
    with pytest.raises(WorkerDied, match="No module named 'absent'"):
        Worker("test", "absent:serve").receive()


def test_a_worker_does_not_outlive_a_killed_parent(small_model):
    script = (
        "import sys; from nosce.engine import LlamaEngine;"
        "engine = LlamaEngine(sys.argv[1]); print(engine.pid, flush=True); input()"
    )
    command = [sys.executable, "-c", script, small_model.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    _, alive = psutil.wait_procs([worker], timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
