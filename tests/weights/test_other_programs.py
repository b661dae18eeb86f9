"""Other programs' folders, laid out as those programs lay them out."""

import hashlib
import json
import os
import sqlite3
from contextlib import closing

import platformdirs
import pytest

from nosce.errors import NosceError
from support.headers import write_gguf
from support.links import needs_links, share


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
    share(write_gguf(cache / "blobs/123"), link)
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
    "design",
    [
        {"architecture": "gptoss"},
        {"architecture": "gemma3", "more": ["v.patch_embedding.weight"], "template": None},
        {"architecture": "gemma3", "gemma3__rope__global__freq_base": 1},
        {"architecture": "gemma3n", "more": ["per_layer_token_embd.weight"]},
        {"architecture": "gemma4", "more": ["a.conv1d.0.weight"]},
        {"architecture": "gemma4", "tokenizer__ggml__model": "llama"},
        {"architecture": "qwen35", "more": ["blk.0.ssm_dt"]},
        {"architecture": "mistral3", "more": ["mm.norm.weight"]},
        {"architecture": "lfm2", "more": ["output_norm.weight"]},
    ],
)
def test_a_file_that_only_ollama_loads_says_so(library, user, design):
    pull(user / ".ollama/models", "own", "latest", **design)
    pull(
        user / ".ollama/models",
        "plain",
        "1b",
        architecture=design["architecture"].replace("gptoss", "gpt-oss"),
    )
    plain, own = library.found()
    assert (plain.name, plain.problem) == ("plain-1b-ollama", "")
    with pytest.raises(NosceError, match="laid out in Ollama's own way"):
        library.add(own.name)


@needs_links
def test_ollama_s_newer_manifests_come_first_and_may_list_others(library, user):
    store = user / ".ollama/models"
    older, newer = store / "manifests/registry.ollama.ai/library", store / "manifests-v2/ollama.com"

    def as_blob(tag, **design):
        weights, manifest = pull(store, "m", tag, **design), older / "m" / tag
        digest = hashlib.sha256(manifest.read_bytes()).hexdigest()
        return weights, manifest.rename(store / f"blobs/sha256-{digest}"), f"sha256:{digest}"

    (a, blob, _), (b, _, digest) = as_blob("a"), as_blob("b")
    runners = [
        {"runner": "mlx", "digest": "sha256:" + "1" * 64},
        {"runner": "ggml", "digest": as_blob("c", architecture="gptoss")[2]},
        {"runner": "llamacpp", "digest": digest},
    ]
    write(newer / "library/m/listed", {"manifests": runners})
    (newer / "library/m/linked").symlink_to(blob)
    pull(store, "m", "linked")
    found = {each.name: each.path for each in library.found()}
    assert found == {"m-linked-ollama": a, "m-listed-ollama": b}


def test_the_folder_chosen_in_ollama_s_app_is_followed(library, user, tmp_path):
    home = platformdirs.user_data_path() / "Ollama"
    home.mkdir(parents=True)
    blob = pull(tmp_path / "Другой диск", "m", "latest")
    with closing(sqlite3.connect(home / "db.sqlite", isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("CREATE TABLE settings (id INTEGER PRIMARY KEY, models TEXT)")
        db.execute("INSERT INTO settings VALUES (1, ?)", [str(blob.parents[1])])
        assert [each.path for each in library.found()] == [blob]
    assert [each.path for each in library.found()] == [blob]
    assert [file.name for file in home.iterdir()] == ["db.sqlite"]


@pytest.mark.parametrize(
    "junk",
    [
        "",
        "{",
        "[]",
        '{"manifests": [3, {"digest": 3}]}',
        '{"layers": 3, "downloadsFolder": 3}',
        '{"layers": [3, {}]}',
        "\0\0\0",
    ],
)
def test_damage_in_other_programs_folders_hides_nothing_else(library, user, junk):
    models = user / ".lmstudio/models"
    good = write_gguf(models / "maker/A/a.gguf")
    for name in (".lmstudio-home-pointer", ".lmstudio/settings.json", ".ollama/models/manifests/x"):
        write(user / name, junk)
    write(user / ".ollama/db.sqlite", junk)
    pull(user / ".ollama/models", "gone", "latest").unlink()
    if os.name != "nt":
        (models / "dangling.gguf").symlink_to(user / "nothing")
        (models / "loop").symlink_to(models)
    assert [each.path.resolve() for each in library.found()] == [good]
