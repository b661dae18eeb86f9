import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import psutil
import pytest

from nosce.errors import Cancelled
from nosce.memory import graphs
from nosce.memory.encoder import Encoder, EncoderFailed
from nosce.memory.encoder_files import encoder_folder
from nosce.paths import models_dir
from support.commands import linux_only
from support.links import share

WEIGHTS = b"weights" * 1000


@pytest.fixture
def hub(monkeypatch):
    """A stand-in for the hub on the loopback address, which notes what it is asked."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append(self.path)
            if "/tree/" in self.path:
                body = json.dumps([entry(path) for path in server.files]).encode()
            else:
                body = server.files.get(self.path.partition("/main/")[2], b"")
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha1(body).hexdigest())
            self.send_header("X-Repo-Commit", "0" * 40)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    def entry(path):
        size = len(server.files[path])
        lfs = {"oid": hashlib.sha256(WEIGHTS).hexdigest(), "size": size, "pointerSize": 1}
        listed = {"type": "file", "path": path, "size": size, "oid": "0"}
        return listed | ({"lfs": lfs} if path.endswith(".safetensors") else {})

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked = []
    server.files = {"modules.json": b"[]", "model.safetensors": WEIGHTS}
    server.files |= dict.fromkeys(["pytorch_model.bin", "onnx/config.json", "code.py"], b"x")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    yield server
    server.shutdown()
    server.server_close()


def fetch(folder):
    """In a new process, since the hub's client reads its address once, on import."""
    code = (
        "import sys, pathlib; from nosce.memory.encoder_files import fetch; "
        "fetch('test/encoder', pathlib.Path(sys.argv[1]), print)"
    )
    environment = {**os.environ, "HF_HOME": str(folder.with_name("cache"))}
    command = [sys.executable, "-c", code, folder]
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def test_a_download_is_verified_and_takes_only_what_is_needed(hub, tmp_path):
    folder = tmp_path / "encoder"
    hub.files["model.safetensors"] = WEIGHTS.upper()
    assert "model.safetensors arrived damaged" in fetch(folder).stderr
    assert not folder.exists()

    hub.files["model.safetensors"] = WEIGHTS
    assert "done=7002, total=7002" in fetch(folder).stdout
    assert {path.name for path in folder.glob("[!.]*")} == {"modules.json", "model.safetensors"}


def test_a_killed_worker_is_replaced_without_asking_the_hub(encoder, request):
    before = encoder.embed(["A blorf"])
    hub = request.getfixturevalue("hub")
    os.kill(encoder._worker.pid, signal.SIGTERM)
    np.testing.assert_allclose(encoder.embed(["A blorf"]), before, atol=1e-5)
    assert encoder.ready
    assert hub.asked == []


def test_an_idle_worker_leaves_the_cores_alone(encoder):
    encoder.embed(["A blorf is a purple fruit"] * 8)
    worker = psutil.Process(encoder._worker.pid)
    before = sum(worker.cpu_times()[:2])
    time.sleep(0.3)
    assert sum(worker.cpu_times()[:2]) - before < 0.05


def test_closing_interrupts_a_start(encoder):
    encoder.start()
    second = Encoder(models_dir())
    threading.Timer(0.2, second.close).start()
    with pytest.raises(Cancelled):
        second.start()
    with pytest.raises(Cancelled):
        second.embed(["x"])
    assert not second.ready


def test_missing_files_are_explained_with_the_remedy(encoder, tmp_path):
    encoder.start()
    folder = encoder_folder(tmp_path, Encoder.name)
    folder.mkdir(parents=True)
    for name in ("config.json", "modules.json"):
        shutil.copy(encoder_folder(models_dir(), Encoder.name) / name, folder)
    with pytest.raises(EncoderFailed, match=r"model\.safetensors.*delete .* to fetch them again"):
        Encoder(tmp_path).start()


def test_the_package_imports_nothing_heavy():
    heavy = "{'torch', 'lancedb', 'pyarrow', 'huggingface_hub', 'sentence_transformers'}"
    code = f"import sys, nosce.memory; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.fixture
def copy(encoder, tmp_path):
    """The encoder's folder, as a user's own."""
    encoder.start()
    source = encoder_folder(models_dir(), Encoder.name)
    return shutil.copytree(source, tmp_path / "e5-small-v2", copy_function=share)


def has_torch(encoder):
    return any(
        "libtorch" in each.path for each in psutil.Process(encoder._worker.pid).memory_maps()
    )


@linux_only
def test_a_graph_gives_the_same_vectors_without_torch_and_tells_nobody(copy, tmp_path, monkeypatch):
    texts = ["A blorf", " naïve 猫 ", "It is a purple fruit. " * 150, "Why?"]
    (tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    (damaged := graphs.place(tmp_path / "models", copy)).mkdir(parents=True)
    (damaged / "model.onnx").write_bytes(b"cut short")
    (tmp_path / "read-only").write_text("No folder can be made here.")
    vectors = {}
    for models in ("models", "read-only"):
        with closing(Encoder(tmp_path / models, str(copy))) as each:
            found = each.embed(texts)
            vectors[has_torch(each)] = found
    np.testing.assert_allclose(vectors[False], vectors[True], atol=1e-5)
    assert [*(tmp_path / "user").rglob("*onnxruntime*")] == []


def test_a_changed_encoder_gets_a_new_graph(copy, tmp_path):
    before = graphs.place(tmp_path, copy)
    (copy / "config_sentence_transformers.json").write_text("{}")
    assert graphs.place(tmp_path, copy) != before
