import shutil

import pytest

from nosce.weights import Library
from support.conversion import write_checkpoint
from support.hub import move_user, serving_as_the_hub


@pytest.fixture
def user(tmp_path, monkeypatch):
    return move_user(monkeypatch, tmp_path / "user")


@pytest.fixture
def hub(user, monkeypatch):
    with serving_as_the_hub(monkeypatch) as hub:
        yield hub


@pytest.fixture(scope="session")
def pristine_checkpoint(tmp_path_factory):
    return write_checkpoint(tmp_path_factory.mktemp("checkpoint") / "Tiny-Chat")


@pytest.fixture
def checkpoint(pristine_checkpoint, tmp_path):
    """A tiny safetensors model that the test may damage."""
    return shutil.copytree(pristine_checkpoint, tmp_path / "Tiny-Chat")


@pytest.fixture(scope="session")
def tiny_gguf_bytes(pristine_checkpoint, tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("library"))
    return library.add(str(pristine_checkpoint)).path.read_bytes()


@pytest.fixture
def tiny_gguf(tiny_gguf_bytes, tmp_path):
    path = tmp_path / "My Model.gguf"
    path.write_bytes(tiny_gguf_bytes)
    return path


@pytest.fixture
def library_folder(tmp_path):
    return tmp_path / "модели 模型 #1 100%"


@pytest.fixture
def library(library_folder):
    return Library(library_folder)


@pytest.fixture
def stored_files(library_folder):
    """What is in the library's folder, apart from its locks, hashes and unfinished downloads."""
    apart = {".locks", ".hashes", ".unfinished"}
    return lambda: sorted({p.name for p in library_folder.glob("*")} - apart)
