"""No connection and no look-up of a name, by any process, as the kernel sees it.

The same run proves that awkward paths work: the code, the data and the models all lie under one.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

from nosce.paths import asset, models_dir
from support.commands import linux_only, nosce, objects

pytestmark = linux_only

AWKWARD = "мои 记忆 #1 %20 100%"
# A socket's address, a resolver's files, or a local service that would resolve for it.
REACHING_OUT = re.compile(
    r"\b(connect|sendto|sendmsg|sendmmsg)\(.*(AF_INET|resolve|avahi)"
    r'|open.*"/etc/(resolv\.conf|hosts)"'
)


def tracing(log):
    calls = "connect,sendto,sendmsg,sendmmsg,execve,open,openat"
    return ["strace", "--follow-forks", "--seccomp-bpf", "-s", "200", "-e", calls, "-Ao", log]


def attempts(log):
    return list(filter(REACHING_OUT.search, log.read_text(errors="replace").splitlines()))


def test_the_trace_would_show_a_connection_by_a_grandchild(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = (
            f"import socket; socket.create_connection(('localhost', {server.getsockname()[1]}))"
        )
        command = ["sh", "-c", '"$0" -c "$1"; true', sys.executable, script]
        subprocess.run([*tracing(tmp_path / "log"), *command], check=True)
    seen = "\n".join(attempts(tmp_path / "log"))
    assert "connect(" in seen
    assert "/etc/hosts" in seen or "/etc/resolv.conf" in seen


def test_all_ordinary_work_stays_on_this_computer(tmp_path, small_model, encoder):
    encoder.start()
    folder, log = tmp_path / AWKWARD, tmp_path / "log"
    for part in ("desktop", "resources", "models"):
        shutil.copytree(asset(part), folder / "app" / part)
    shutil.copytree(
        models_dir() / "encoders", folder / "models" / "encoders", copy_function=os.symlink
    )
    model = Path(shutil.copy(small_model.path, folder / "модель #1 %41.gguf"))
    environment = {
        "PYTHONPATH": os.pathsep.join([str(folder / "app" / "desktop"), str(asset("tests"))]),
        "NOSCE_HOME": str(folder / "home"),
        "NOSCE_MODELS": str(folder / "models"),
        "NOSCE_MODEL": str(model),
    }
    tour = [*tracing(log), sys.executable, "-m", "support.tour", folder]
    done = subprocess.run(tour, env=os.environ | environment, capture_output=True, timeout=600)
    assert done.returncode == 0, done.stderr.decode()
    assert b"Cannot open file" not in done.stderr  # What Qt says of an icon that it cannot find.

    def command(*arguments):
        return objects(nosce(*arguments, "--json", through=tracing(log), environment=environment))

    assert command("models", "add", model)
    assert command("import", "--no-index", folder / "all.zip")[0]["skipped"] == 0
    assert command("ask", "--plain", "Hello")[0]["reply"]
    assert command("backups", "restore", command("backups", "take")[0]["name"])

    traced = log.read_text(errors="replace")
    for worker in ("engine.worker", "engine.sandbox", "encoder_worker", "index_worker"):
        assert f"{worker}:serve" in traced
    assert "100%/app/resources/styles/window.qss" in traced
    assert attempts(log) == []
    assert "Zanzibar" not in (folder / "home" / "logs" / "nosce.log").read_text()
