"""Tests the Linux bundles in a bare Debian root: no Python, no network, an ordinary user."""

import hashlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bundler.smoke import Installed, expect
from launcher.shell import Command, cache_dir, output_of, run, say

_SUITE = "bookworm"
_USER, _HOME = "1000", "/home/Пользователь 用户 #1 100%"
_ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": _HOME}
# The mounts and the empty network belong to the command's own namespaces, and end with it.
_ENTER = """
for each in proc sys dev tmp/.X11-unix; do mount --rbind "/$each" "$0/$each" || exit; done
exec chroot "$@"
"""
_REPLY_SECONDS = 180


def test(deb: Path, archive: Path, packages: list[str], model: Path | None) -> None:
    with tempfile.TemporaryDirectory(prefix="nosce-") as folder, _display() as display:
        root = Path(folder, "root")
        run(["cp", "-a", _bare_root(packages), root], "The root could not be copied.")
        expect(not any(root.glob("usr/bin/python*")), "the root has Python")
        home = root / _HOME.lstrip("/")
        for each in (home, root / "tmp/.X11-unix"):
            each.mkdir(parents=True)
        os.chown(home, int(_USER), int(_USER))
        for each in filter(None, (deb, archive, model)):
            Path(shutil.copy(each, root / "media")).chmod(0o644)
        environment = {**_ENVIRONMENT, "DISPLAY": display}

        def inside(user: str, *command: str) -> Command:
            private = ["unshare", "--mount", "--net", "sh", "-c", _ENTER]
            return [*private, root, f"--userspec={user}:{user}", root, *command]

        def do(user: str, *command: str) -> None:
            done = subprocess.run(inside(user, *command), env=environment)
            expect(not done.returncode, f"`{' '.join(command)}` failed")

        say("Testing the .deb")
        do("0", "dpkg", "--install", f"/media/{deb.name}")
        nosce = Installed(inside(_USER, "nosce"), environment)
        nosce.use(model and f"/media/{model.name}")
        _chat_in_the_window(nosce)
        memories = nosce.run("memory", "list")
        do("0", "dpkg", "--purge", "nosce")
        expect(not (root / "opt/nosce").exists(), "uninstalling left files in /opt")

        say("Testing the portable archive, on the data that uninstalling left")
        do(_USER, "tar", "-xf", f"/media/{archive.name}", "-C", _HOME)
        do(_USER, f"{_HOME}/nosce/add-to-menu.sh")
        nosce = Installed(inside(_USER, f"{_HOME}/.local/bin/nosce"), environment)
        expect(nosce.run("memory", "list") == memories, "uninstalling changed the user's data")
        nosce.run("doctor")


def _chat_in_the_window(nosce: Installed) -> None:
    def xdotool(*arguments: str) -> str | None:
        return output_of(["env", f"DISPLAY={nosce.environment['DISPLAY']}", "xdotool", *arguments])

    def messages() -> int:
        return sum(each["kind"] == "message" for each in nosce.run("memory", "list"))

    before, find = messages(), ("search", "--onlyvisible", "--name", "^Nosce$")
    with nosce.window(lambda: xdotool(*find)):
        xdotool(*find, "windowfocus", "--sync")
        xdotool("type", "Say hello.")
        deadline = time.monotonic() + _REPLY_SECONDS
        while messages() < before + 2:
            expect(time.monotonic() < deadline, "a message typed in the window got no reply")
            xdotool("key", "Return")  # It is not taken until the model has been found.
            time.sleep(10)


def _bare_root(packages: list[str]) -> Path:
    """The least Debian that has ``packages``. It is fetched once, and kept in the cache."""
    wanted = ",".join([*packages, "xz-utils"])
    root = cache_dir() / "roots" / f"{_SUITE}-{hashlib.sha256(wanted.encode()).hexdigest()[:16]}"
    if not root.is_dir():
        say(f"Fetching a bare Debian {_SUITE}")
        draft = root.with_suffix(".partial")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        fetch: Command = ["debootstrap", "--variant=minbase", f"--include={wanted}", _SUITE, draft]
        run(["unshare", "--mount", *fetch], f"debootstrap failed. Its log is under {draft}.")
        draft.rename(root)
    return root


@contextmanager
def _display() -> Iterator[str]:
    """An X server outside the root, so that its libraries cannot stand in for missing ones."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            number = server.stdout.readline().strip() if server.stdout else ""
            expect(number, "Xvfb did not start")
            yield f":{number}"
        finally:
            server.terminate()
