"""A hub, or any web server, on the loopback interface, with the faults that real ones have."""

import contextlib
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "c" * 40
PAGE = b"<!DOCTYPE html><title>Sign in</title>"


class Hub(ThreadingHTTPServer):
    """``repositories`` maps names to folders. Their files are also at ``/files/NAME``.

    The faults apply to weights alone, apart from ``listing_status`` and ``listing_body``.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}
        self.starts = []
        """The byte that each download of weights asked to start from."""
        self.tokens = []
        self.refuses_tokens = False
        self.limits = []
        """Each is the ``RateLimit`` of one request that is refused as too many, or None."""
        self.listing_status, self.listing_body, self.lists_sizes = 200, None, True
        self.status, self.redirect_to = None, None
        self.honours_range, self.tags = True, True
        self.alter = lambda body: body
        self.drop_at = self.stall_at = None
        """A share of the file. A connection is dropped there once, or every time if ``broken``."""
        self.broken = False
        self.resume = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.resume.set()
        self.shutdown()
        self.server_close()


@contextlib.contextmanager
def serving_as_the_hub(monkeypatch):
    with Hub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for name in ("HF_TOKEN", "HF_HUB_OFFLINE"):
            monkeypatch.delenv(name, raising=False)
        yield hub


def move_user(monkeypatch, folder):
    """Make ``folder`` the user's, so that no other program's real models are found."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in ("APPDATA", "LOCAL_APPDATA"):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(folder / name))
    for kind in ("CACHE", "CONFIG", "DATA"):
        monkeypatch.delenv(f"XDG_{kind}_HOME", raising=False)
    for name in ("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "OLLAMA_MODELS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("nosce.weights.other_programs._OLLAMA_SERVICES", ())
    return folder


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        hub.tokens.append(self.headers.get("Authorization"))
        if hub.refuses_tokens and hub.tokens[-1]:
            cause = {"X-Error-Message": "Invalid credentials in Authorization header"}
            return self._answer(401, b"", cause)
        if hub.limits and (limit := hub.limits.pop(0)):
            return self._answer(429, b"", {"RateLimit": limit})
        files = [folder / path.removeprefix("/files/") for folder in hub.repositories.values()]
        if found := re.fullmatch(r"/api/models/([^/]+/[^/]+)(/revision/v1)?", path):
            return self._list(found[1])
        if found := re.fullmatch(rf"/([^/]+/[^/]+)/resolve/{COMMIT}/(.+)", path):
            files = [hub.repositories[found[1]] / found[2]]
        elif not path.startswith("/files/"):
            files = []
        if file := next((file for file in files if file.is_file()), None):
            return self._send_file(file)
        return self._answer(404)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass

    def _list(self, repository):
        hub, siblings = self.server, []
        if repository not in hub.repositories or hub.listing_status != 200:
            return self._answer(404 if hub.listing_status == 200 else hub.listing_status)
        folder = hub.repositories[repository]
        for file in filter(lambda path: path.is_file(), folder.rglob("*")):
            siblings.append({"rfilename": file.relative_to(folder).as_posix()})
            if hub.lists_sizes:
                body = file.read_bytes()
                lfs = {"size": len(body), "sha256": _sha256(body), "pointerSize": 130}
                siblings[-1] |= {"size": len(body), "lfs": lfs if _weights(file) else None}
        listing = {"id": repository, "sha": COMMIT, "siblings": siblings}
        return self._answer(200, hub.listing_body or json.dumps(listing).encode())

    def _send_file(self, file):
        hub, body = self.server, file.read_bytes()
        headers = {"ETag": f'"{_sha256(body)}"'} if hub.tags else {}
        if self.command == "HEAD" or not _weights(file):
            return self._answer(200, body, headers)
        if hub.redirect_to:
            return self._answer(302, b"", {"Location": f"{hub.redirect_to}/files/{file.name}"})
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0")))
        hub.starts.append(start)
        if hub.status:
            return self._answer(hub.status, b"", {"Retry-After": "90"})
        body, start = hub.alter(body), start if hub.honours_range else 0
        if start >= len(body) > 0:
            return self._answer(416)
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        self._head(206 if start else 200, len(body) - start, headers)
        share = hub.drop_at or hub.stall_at
        middle = max(start, int(len(body) * share)) if share else start
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body[start:middle])
            if hub.drop_at:
                hub.drop_at = hub.drop_at if hub.broken else None
                return None
            if hub.stall_at:
                hub.resume.wait(60)
            self.wfile.write(body[middle:])
        return None

    def _answer(self, status, body=b"", headers=None):
        self._head(status, len(body), headers or {})
        if self.command == "GET":
            self.wfile.write(body)

    def _head(self, status, length, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(length)}).items():
            self.send_header(name, value)
        self.end_headers()


def _weights(file):
    return file.suffix in (".gguf", ".safetensors")


def _sha256(body):
    return hashlib.sha256(body).hexdigest()
