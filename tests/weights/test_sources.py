"""Safetensors downloads, from a hub on the loopback interface."""

import shutil

import pytest

from nosce.errors import Cancelled, NosceError
from support.conversion import edit_json
from support.hub import COMMIT

REPOSITORY, WEIGHTS = "maker/Tiny-Chat", "model.safetensors"


@pytest.fixture
def hub(hub, checkpoint):
    hub.repositories[REPOSITORY] = checkpoint
    return hub


@pytest.mark.parametrize("lists_sizes", [True, False])
def test_a_download_reports_bytes_and_keeps_only_the_gguf(
    hub, library, checkpoint, tiny_gguf_bytes, stored_files, user, lists_sizes
):
    size = (checkpoint / WEIGHTS).stat().st_size
    hub.stall_at, hub.lists_sizes = 0.5, lists_sizes

    def watch(progress):
        if (progress.stage, progress.done, progress.total) == ("Downloading", size // 2, size):
            hub.resume.set()

    model = library.add(REPOSITORY, on_progress=watch)
    assert hub.resume.is_set()
    assert model.path.read_bytes() == tiny_gguf_bytes
    assert stored_files() == [model.path.name, "tiny-chat.json"]
    assert library.unfinished() == list(user.rglob("*.safetensors")) == []

    model.path.touch()
    assert library.add(REPOSITORY) == model
    assert hub.starts == [0]


def test_a_stalled_download_can_be_cancelled_and_resumed(hub, library, tiny_gguf_bytes):
    hub.stall_at = 0.5

    def cancel(progress):
        if progress.stage == "Downloading":
            raise Cancelled

    with pytest.raises(Cancelled):
        library.add(REPOSITORY, on_progress=cancel)
    [download] = library.unfinished()
    hub.stall_at = None
    assert library.add(download.source, download.quant).path.read_bytes() == tiny_gguf_bytes
    assert hub.starts == [0, download.size]


def test_a_damaged_download_is_named_and_leaves_nothing(hub, library, stored_files):
    hub.alter = lambda body: body[:-4] + b"oops"
    with pytest.raises(NosceError, match="arrived damaged"):
        library.add(REPOSITORY)
    assert stored_files() == library.unfinished() == []


def test_an_unknown_repository_is_named(hub, library):
    with pytest.raises(NosceError, match="maker/absent: the hub has no such model"):
        library.add("maker/absent")


def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(hub, library, checkpoint):
    edit_json(checkpoint / "tokenizer.json", normalizer={"type": "Lowercase"})
    with pytest.raises(NosceError, match="its tokenizer"):
        library.add(REPOSITORY)
    assert hub.starts == []


@pytest.mark.parametrize("offline", ["0", "1"])
def test_files_in_the_hub_cache_are_reused_and_kept(
    hub, library, checkpoint, user, monkeypatch, offline
):
    cached = user / ".cache" / "huggingface" / "hub" / "models--maker--Tiny-Chat"
    snapshot = shutil.copytree(checkpoint, cached / "snapshots" / COMMIT)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(COMMIT)
    monkeypatch.setenv("HF_HUB_OFFLINE", offline)
    library.remove(library.add(REPOSITORY).name)
    assert hub.starts == []
    assert (snapshot / WEIGHTS).exists()
