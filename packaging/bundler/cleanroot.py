"""Tests the Linux bundles in a bare Debian root: no Python, no network, an ordinary user."""

import hashlib
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from bundler.layout import ROOT
from bundler.smoke import Installed, expect
from launcher.shell import Command, cache_dir, output_of, run, say

_SUITE = "bookworm"
_USER, _HOME = "1000", "/home/Пользователь 用户 #1 100%"
_ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": _HOME}
# The mounts and the empty network belong to the command's own namespaces, and end with it.
_ENTER = """
for each in proc sys dev tmp/.X11-unix; do mount --rbind "/$each" "$0/$each" || exit; done
ip link set lo up || exit
exec chroot "$@"
"""
_REPLY_SECONDS = 180
_KEPT = (
    "id, kind, text, forgotten FROM memories WHERE kind != 'belief'",
    "id, title FROM chats",
    "id, owner, memory_id FROM beliefs",
    "id, prompt, reply, passed FROM trials",
)


def test(deb: Path, archive: Path, packages: list[str], model: Path | None) -> None:
    with tempfile.TemporaryDirectory(prefix="nosce-") as folder, display() as screen:
        root = Path(folder, "root")
        run(["cp", "-a", _bare_root(packages), root], "The root could not be copied.")
        expect(not any(root.glob("usr/bin/python*")), "the root has Python")
        home = root / _HOME.lstrip("/")
        for each in (home, root / "tmp/.X11-unix"):
            each.mkdir(parents=True)
        for each in filter(None, (deb, archive, model)):
            Path(shutil.copy(each, root / "media")).chmod(0o644)
        environment = {**_ENVIRONMENT, "DISPLAY": screen}

        def inside(user: str, *command: str) -> Command:
            private = ["unshare", "--mount", "--net", "sh", "-c", _ENTER]
            return [*private, root, f"--userspec={user}:{user}", root, *command]

        def do(user: str, *command: str) -> None:
            done = subprocess.run(inside(user, *command), env=environment)
            expect(not done.returncode, f"`{' '.join(command)}` failed")

        def installed(program: str) -> Installed:
            return Installed(
                inside(_USER, program),
                environment,
                root / "media",
                lambda path: f"/{path.relative_to(root)}",
                lambda pid: ["nsenter", f"--target={pid}", "--net"],
            )

        say("Testing the .deb, over the data of the last release")
        released = _released_home(home / ".local/share/nosce/home")
        run(["chown", "-R", f"{_USER}:{_USER}", home], "The home could not be handed over.")
        do("0", "dpkg", "--install", f"/media/{deb.name}")
        nosce = installed("nosce")
        nosce.use(model and f"/media/{model.name}")
        chat_in_the_window(nosce, nosce.command)
        kept = _contents(home / ".local/share/nosce/home")
        expect(released <= kept, f"the release's data lost {released - kept}")
        memories = nosce.run("memory", "list")
        do("0", "dpkg", "--purge", "nosce")
        expect(not (root / "opt/nosce").exists(), "uninstalling left files in /opt")

        say("Testing the portable archive, on the data that uninstalling left")
        do(_USER, "tar", "-xf", f"/media/{archive.name}", "-C", _HOME)
        do(_USER, f"{_HOME}/nosce/add-to-menu.sh")
        nosce = installed(f"{_HOME}/.local/bin/nosce")
        expect(nosce.run("memory", "list") == memories, "uninstalling changed the user's data")
        nosce.run("doctor")


def _released_home(home: Path) -> set[tuple[object, ...]]:
    shutil.unpack_archive(ROOT / "tests/record/homes/format-5.zip", home)
    return _contents(home)


def _contents(home: Path) -> set[tuple[object, ...]]:
    """It reads a copy, since SQLite would leave root's own files beside the record."""
    with tempfile.TemporaryDirectory() as folder:
        for file in home.glob("record.sqlite*"):
            shutil.copy(file, folder)
        with closing(sqlite3.connect(Path(folder, "record.sqlite"))) as db:
            return {row for kept in _KEPT for row in db.execute(f"SELECT {kept}")}


def chat_in_the_window(nosce: Installed, program: Command) -> None:
    def xdotool(*arguments: str) -> str | None:
        return output_of(["env", f"DISPLAY={nosce.environment['DISPLAY']}", "xdotool", *arguments])

    def messages() -> int:
        return sum(each["kind"] == "message" for each in nosce.run("memory", "list"))

    before, find = messages(), ("search", "--onlyvisible", "--name", "^Nosce$")
    with replace(nosce, command=program).window(lambda: xdotool(*find)):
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
def display() -> Iterator[str]:
    """An X server outside the root, so that its libraries cannot stand in for missing ones."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            number = server.stdout.readline().strip() if server.stdout else ""
            expect(number, "Xvfb did not start")
            yield f":{number}"
        finally:
            server.terminate()
