import json

import pytest

from nosce.cli import run
from nosce.weights import STARTER, Library, Machine
from support.headers import write_gguf
from support.hub import move_user, serving_as_the_hub


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "models"))
    return move_user(monkeypatch, tmp_path / "user")


@pytest.fixture
def models(user, capsys):
    def models(*arguments):
        status = run(["models", *arguments, "--json"], open_window=None)
        printed = capsys.readouterr()
        return status, list(map(json.loads, printed.out.splitlines())), printed.err

    return models


def test_the_catalogue_says_what_fits(models, monkeypatch):
    monkeypatch.setattr(Library, "machine", lambda _: Machine(8_200_000_000, 10**11))
    _, entries, messages = models("catalogue")
    by_name = {entry["name"]: entry for entry in entries}
    assert [entry["name"] for entry in entries if entry["recommended"]] == ["qwen3.5-4b"]
    assert (by_name["qwen3-8b"]["fits"], by_name["phi-4-mini"]["licence"]) == (False, "MIT")
    assert "weak" in by_name[STARTER]["description"]
    assert "8.2 GB of memory" in messages


def test_a_found_model_is_added_by_name_and_its_file_stays(models, user):
    path = write_gguf(user / ".lmstudio/models/maker/A/A.gguf")
    _, [found], _ = models("found")
    assert (found["program"], found["path"], found["problem"]) == ("LM Studio", str(path), None)
    assert models("add", found["name"])[1] == models("remove", found["name"])[1]
    assert path.exists()


def test_an_unfinished_download_is_mentioned_and_can_be_removed(models, tmp_path, monkeypatch):
    with serving_as_the_hub(monkeypatch) as hub:
        hub.repositories["a/B"] = write_gguf(tmp_path / "b" / "B-Q8_0.gguf").parent
        hub.drop_at, hub.broken = 0.6, True
        status, _, messages = models("add", "a/B", "--quant", "Q8_0")
    assert status == 1
    assert "carries on" in messages
    assert "To resume: nosce models add a/B --quant Q8_0" in models("list")[2]
    assert models("remove", "b-q8_0")[0] == 0
    assert "unfinished" not in models("list")[2]
