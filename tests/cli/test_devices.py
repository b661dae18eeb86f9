import json
from dataclasses import asdict

import pytest

from nosce.cli import run
from support.faulty_gpu import GPU, FaultyGpu
from support.tiny_models import write_model


@pytest.fixture
def nosce(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "models"))
    model = write_model(tmp_path / "tiny.gguf", follows={":": "k", "k": "</s>"})

    def nosce(*arguments):
        status = run(["--json", "--model", str(model), *arguments], open_window=None)
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return nosce


def test_the_gpus_are_listed(nosce, monkeypatch):
    monkeypatch.setattr("nosce.engine.detect_devices", lambda: (GPU,))
    assert nosce("devices") == (0, [asdict(GPU)], "")
    monkeypatch.setattr("nosce.engine.detect_devices", tuple)
    _, listed, said = nosce("devices")
    assert (listed, said.startswith("No GPU")) == ([], True)


def test_a_fall_back_is_said_and_can_be_undone(nosce, tmp_path, monkeypatch):
    gpu = FaultyGpu(tmp_path, monkeypatch)
    gpu.arrange(load_dies=3)
    status, [answer], said = nosce("ask", "--plain", "Hi")
    assert (status, answer["reply"]) == (0, "k")
    assert "Test GPU runs 2 of 3 layers" in said
    assert "message: gpu.cpp:7: The device was lost" in said
    gpu.arrange()
    assert nosce("devices", "--load")[1][0]["fell_back"]
    assert nosce("devices", "--retry")[1][0]["layers_offloaded"] == 3
    assert nosce("--gpu-layers", "1", "devices", "--load")[1][0]["layers_offloaded"] == 1


def test_layers_without_a_command_are_refused(nosce):
    status, _, said = nosce("--gpu-layers", "1")
    assert (status, "Settings" in said) == (1, True)
