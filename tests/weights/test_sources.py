"""Downloads, from a hub on the loopback interface."""

import hashlib
import json
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from nosce.errors import Cancelled, NosceError
from support.conversion import edit_json

REPOSITORY, COMMIT, WEIGHTS = "maker/Tiny-Chat", "c" * 40, "model.safetensors"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        body = self._answer()
        if self.path.endswith(WEIGHTS):
            self.server.weight_downloads += 1
            self.server.send_weights(self.wfile, body)
        else:
            self.wfile.write(body)

    def _answer(self):
        status, body = 200, b""
        if self.path == f"/api/models/{REPOSITORY}":
            files = [{"rfilename": path.name} for path in self.server.folder.iterdir()]
            body = json.dumps({"id": REPOSITORY, "sha": COMMIT, "siblings": files}).encode()
        elif self.path.startswith(f"/{REPOSITORY}/resolve/{COMMIT}/"):
            body = (self.server.folder / self.path.rpartition("/")[2]).read_bytes()
        else:
            status = 404
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(checkpoint, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.weight_downloads = checkpoint, 0
        server.send_weights = lambda out, body: out.write(body)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hf" / "hub"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for name in ("HF_TOKEN", "HF_HUB_OFFLINE"):
            monkeypatch.delenv(name, raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def pause_halfway(resume):
    def send(out, body):
        out.write(body[: len(body) // 2])
        resume.wait(60)
        out.write(body[len(body) // 2 :])

    return send


def test_a_download_reports_bytes_and_keeps_only_the_gguf(
    hub, library, tiny_gguf_bytes, stored_files, tmp_path
):
    size = (hub.folder / WEIGHTS).stat().st_size
    resume = threading.Event()
    hub.send_weights = pause_halfway(resume)

    def watch(progress):
        if (progress.stage, progress.done, progress.total) == ("Downloading", size // 2, size):
            resume.set()

    model = library.add(REPOSITORY, on_progress=watch)
    assert resume.is_set()
    assert model.path.read_bytes() == tiny_gguf_bytes
    assert stored_files() == [model.path.name, "tiny-chat.json"]
    assert not list((tmp_path / "hf").rglob("*.safetensors"))

    model.path.touch()
    assert library.add(REPOSITORY) == model
    assert hub.weight_downloads == 1


def test_a_stalled_download_can_be_cancelled(hub, library, stored_files):
    hub.send_weights = lambda out, body: (out.write(body[:10]), time.sleep(60))

    def cancel(progress):
        if progress.stage == "Downloading":
            raise Cancelled

    with pytest.raises(Cancelled):
        library.add(REPOSITORY, on_progress=cancel)
    assert stored_files() == []


@pytest.mark.parametrize(
    ("send", "cause"),
    [
        (lambda out, body: out.write(body[:1000]), "connection to the hub failed"),
        (lambda out, body: out.write(body[:-4] + b"oops"), "arrived damaged"),
    ],
    ids=["dropped", "altered"],
)
def test_a_bad_download_is_named_and_leaves_nothing(hub, library, stored_files, send, cause):
    hub.send_weights = send
    with pytest.raises(NosceError, match=cause):
        library.add(REPOSITORY)
    assert stored_files() == []


def test_an_unknown_repository_is_named(hub, library):
    with pytest.raises(NosceError, match="maker/absent: the hub has no such model"):
        library.add("maker/absent")


def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(hub, library):
    edit_json(hub.folder / "tokenizer.json", normalizer={"type": "Lowercase"})
    with pytest.raises(NosceError, match="its tokenizer"):
        library.add(REPOSITORY)
    assert hub.weight_downloads == 0


@pytest.mark.parametrize("offline", ["0", "1"])
def test_files_in_the_hub_cache_are_reused_and_kept(hub, library, tmp_path, monkeypatch, offline):
    cached = tmp_path / "hf" / "hub" / "models--maker--Tiny-Chat"
    snapshot = shutil.copytree(hub.folder, cached / "snapshots" / COMMIT)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(COMMIT)
    monkeypatch.setenv("HF_HUB_OFFLINE", offline)
    library.remove(library.add(REPOSITORY).name)
    assert hub.weight_downloads == 0
    assert (snapshot / WEIGHTS).exists()
