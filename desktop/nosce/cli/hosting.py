"""Runs the commands that ``forwarding`` hands over, on the mind of a window or server."""

import contextlib
import hmac
import json
import os
import secrets
import threading
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any

import psutil

from nosce.cli import chat, memory
from nosce.cli.common import CALLER, Caller
from nosce.cli.forwarding import HOSTS, receive, send, surroundings
from nosce.errors import Cancelled, NosceError, explained
from nosce.logs import log_failure
from nosce.mind import Mind
from nosce.private_files import write_private

_COMMANDS: dict[str, Any] = {"ask": chat.ask, "search": memory.search}
_CLOSING_SECONDS = 5


class Host:
    """If it cannot listen, commands go on starting their own workers.

    Each side shows a key of its own, since another program may get the address after a crash.
    """

    def __init__(self, mind: Mind) -> None:
        self._mind, self._keys = mind, (secrets.token_hex(16), secrets.token_hex(16))
        self._note = mind.home / HOSTS / f"{os.getpid()}.json"
        self._running: dict[threading.Thread, threading.Event] = {}
        self._closed = False
        self._address: Any = None
        with contextlib.suppress(OSError):
            for note in self._note.parent.glob("*.json"):
                if note.stem.isdecimal() and not psutil.pid_exists(int(note.stem)):
                    note.unlink(missing_ok=True)
            listener = Listener(backlog=16)
            self._address = listener.address
            threading.Thread(target=self._listen, args=(listener,), daemon=True).start()
            write_private(self._note, json.dumps([self._address, self._keys]).encode())

    def close(self) -> None:
        """Commands that are under way are stopped, and keep what they have."""
        self._closed = True
        with contextlib.suppress(OSError):
            self._note.unlink(missing_ok=True)
            if self._address:
                Client(self._address).close()  # It wakes the listener.
        for thread, cancel in self._running.copy().items():
            cancel.set()
            thread.join(_CLOSING_SECONDS)

    def _listen(self, listener: Listener) -> None:
        with contextlib.suppress(OSError), listener:
            while (link := listener.accept()) and not self._closed:
                threading.Thread(target=self._attend, args=(link,), daemon=True).start()

    def _attend(self, link: Connection) -> None:
        with link, contextlib.suppress(OSError, EOFError, ValueError, TypeError):
            link.send_bytes(self._keys[0].encode())
            key, (around, name, options, model, folder) = receive(link)
            fits = hmac.compare_digest(key, self._keys[1]) and around == surroundings()
            fits = fits and self._can_run(name, model, Path(folder))
            send(link, fits)
            if fits:
                cancel = threading.Event()
                thread = threading.Thread(target=self._run, args=(link, name, options, cancel))
                thread.daemon, self._running[thread] = True, cancel
                thread.start()
                with contextlib.suppress(OSError, EOFError):
                    link.recv_bytes()  # The command sends no more, so this returns when it is gone.
                cancel.set()
                thread.join()
                del self._running[thread]

    def _can_run(self, name: str, model: str | None, folder: Path) -> bool:
        """Only where the command would have done the same by itself."""
        mind = self._mind
        with contextlib.suppress(NosceError):
            if self._closed or mind.recall.encoder.part.missing or not mind.reread_settings():
                return False
            if name != "ask":
                return name in _COMMANDS
            used = mind.model() if mind.loaded else None
            if used and (wanted := model or mind.settings.model):
                return (
                    wanted.lower() == used.name
                    or (folder / wanted).resolve() == used.path.resolve()
                )
            return bool(used and used == mind.library.default())
        return False

    def _run(
        self, link: Connection, name: str, options: dict[str, Any], cancel: threading.Event
    ) -> None:
        def tell(kind: str, text: str) -> None:
            with contextlib.suppress(OSError):
                send(link, [kind, text])

        CALLER.set(Caller(self._mind, tell, cancel))
        options["batch"] = options["batch"] and Path(options["batch"])
        if options.get("attach"):
            options["attach"] = [*map(Path, options["attach"])]
        try:
            _COMMANDS[name](None, **options)
            if cancel.is_set():
                raise Cancelled("The window or server that was answering has closed.")
        except Exception as error:
            log_failure(error)
            tell("end", str(explained(error)))
        else:
            tell("end", "")
