"""Other programs' folders, laid out as those programs lay them out."""

import hashlib
import json

import platformdirs
import pytest

from nosce.errors import NosceError
from support.headers import write_gguf


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text), encoding)


def pull(store, model, tag, **design):
    file = write_gguf(store / "blobs" / f"{model}-{tag}", **design)
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    layers = [
        {"mediaType": "application/vnd.ollama.image.template", "digest": "sha256:" + "0" * 64},
        {"mediaType": "application/vnd.ollama.image.model", "digest": f"sha256:{digest}"},
    ]
    write(store / "manifests/registry.ollama.ai/library" / model / tag, {"layers": layers})
    return file.rename(file.with_name(f"sha256-{digest}"))


def test_each_program_s_models_are_used_in_place_and_never_deleted(library, user):
    jan = platformdirs.user_data_path(roaming=True) / "Jan/data/llamacpp/models"
    cache = user / ".cache/huggingface/hub/models--maker--C-GGUF"
    link = cache / "snapshots/abc/C-Q8_0.gguf"
    link.parent.mkdir(parents=True)
    link.symlink_to(write_gguf(cache / "blobs/123"))
    held = {
        ("a-q4_0", "LM Studio"): write_gguf(user / ".lmstudio/models/maker/A-GGUF/A-Q4_0.gguf"),
        ("b-4b", "Jan"): write_gguf(jan / "B-4B/model.gguf"),
        ("c-q8_0", "Hub cache"): link,
        ("qwen3-8b-ollama", "Ollama"): pull(user / ".ollama/models", "qwen3", "8b"),
    }
    write_gguf(jan / "B-4B/mmproj.gguf", architecture="clip")
    assert {(each.name, each.program): each.path for each in library.found()} == held
    for (name, _), path in held.items():
        model = library.add(name)
        assert (model.name, model.path, model.owned) == (name, path, False)
    assert library.found() == []
    for name, _ in held:
        assert library.remove(name).path.exists()
    assert [library.add(str(path)).name for path in held.values()] == [name for name, _ in held]


def test_moved_folders_are_followed(library, user, tmp_path, monkeypatch):
    disk = tmp_path / "Другой диск"
    write(user / ".lmstudio-home-pointer", f"{disk / 'lm'}\r\n")
    write(disk / "lm/settings.json", {"downloadsFolder": str(disk / "a")}, "utf-8-sig")
    jan = platformdirs.user_data_path(roaming=True) / "Jan/settings.json"
    write(jan, {"data_folder": str(disk / "b")})
    monkeypatch.setenv("OLLAMA_MODELS", str(disk / "c"))
    monkeypatch.setenv("HF_HOME", str(disk / "d"))
    write_gguf(disk / "a/maker/A/a.gguf")
    write_gguf(disk / "b/llamacpp/models/maker/a/model.gguf")
    pull(disk / "c", "c", "latest")
    write_gguf(disk / "d/hub/models--maker--D/snapshots/abc/model.gguf")
    assert [each.name for each in library.found()] == ["a", "a-2", "c-ollama", "d"]


def test_what_cannot_be_used_says_why(library, user):
    store = user / ".ollama/models"
    pull(store, "old", "latest", template=None)
    pull(store, "nomic", "latest", architecture="nomic-bert")
    pull(store, "whole", "latest")
    whole, nomic, old = library.found()
    assert not whole.problem
    assert "an embedding model" in nomic.problem
    with pytest.raises(NosceError, match="Ollama keeps one beside it"):
        library.add(old.name)
    whole.path.write_bytes(whole.path.read_bytes()[:-4] + b"oops")
    with pytest.raises(NosceError, match="is damaged"):
        library.add(whole.name)


@pytest.mark.parametrize(
    "junk", ["", "{", "[]", '{"layers": 3, "downloadsFolder": 3}', '{"layers": [3, {}]}', "\0\0\0"]
)
def test_damage_in_other_programs_folders_hides_nothing_else(library, user, junk):
    models = user / ".lmstudio/models"
    good = write_gguf(models / "maker/A/a.gguf")
    for name in (".lmstudio-home-pointer", ".lmstudio/settings.json", ".ollama/models/manifests/x"):
        write(user / name, junk)
    pull(user / ".ollama/models", "gone", "latest").unlink()
    (models / "dangling.gguf").symlink_to(user / "nothing")
    (models / "loop").symlink_to(models)
    assert [each.path.resolve() for each in library.found()] == [good]
