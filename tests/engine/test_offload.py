"""Fitting layers and falling back. tests/benchmarks/gpu_offload.py does it on a real back end."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import gguf
import pytest

from nosce.engine import (
    EngineOptions,
    LlamaEngine,
    Message,
    Request,
    Sampling,
    detect_devices,
    devices,
    forget_setbacks,
)
from nosce.engine.needs import measure
from nosce.engine.offload import split_that_fits
from nosce.engine.protocol import Load, Needs, Split
from nosce.errors import Cancelled, NosceError
from nosce.workers import WorkerDied, ask_once
from support.faulty_gpu import GPU, FaultyGpu
from support.tiny_models import BLOCKS, write_model

MIB = 1 << 20
STORY = Request((Message("user", "Go"),), 30, Sampling(1.0), "root ::= [a-zé]{40}", logprobs=True)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Nine layers, with the output layer."""
    return write_model(tmp_path_factory.mktemp("offload") / "tiny.gguf", repeats=4)


@pytest.fixture
def gpu(tmp_path, monkeypatch):
    return FaultyGpu(tmp_path, monkeypatch)


@pytest.fixture
def start(model, tmp_path):
    def start(path=model, **options):
        options = {"context": 256, "threads": 1, "setbacks": tmp_path / "gpu", **options}
        return closing(LlamaEngine(path, EngineOptions(**options)))

    return start


@pytest.fixture
def load(start):
    def load(**options):
        with start(**options) as engine:
            return engine.info

    return load


@pytest.mark.parametrize(
    ("cards", "layers"),
    [
        ([(0, False)], 0),
        ([(911, False)], 0),
        ([(912, False)], 1),
        ([(1012, True)], 2),
        ([(9000, False)], 4),
        ([(912, False), (712, False)], 3),
        ([(912, False), (9000, True)], 1),
    ],
)
def test_layers_fit_beside_the_buffers_and_some_headroom(cards, layers):
    needs = Needs((300 * MIB, 100 * MIB, 100 * MIB, 100 * MIB), buffers=100 * MIB)
    found = [replace(GPU, free=free * MIB, integrated=shared) for free, shared in cards]
    assert split_that_fits(needs, found) == Split(layers)


def test_a_layer_needs_its_weights_and_its_share_of_both_caches(model):
    sizes = {tensor.name: tensor.n_bytes for tensor in gguf.GGUFReader(model).tensors}
    weights = sum(size for name, size in sizes.items() if name.startswith("blk.0."))
    caches = (1024 + 1024) * (32 + 32) * 2  # Tokens, keys and values, bytes.
    needs = measure(Load(model, EngineOptions(context=1024)))
    assert needs.layers == (sizes["output.weight"], *[weights + caches] * 8)


@pytest.mark.parametrize(
    ("free", "split"),
    [
        (1262, Split(4)),
        (1261, Split(4, 1)),
        (1061, Split(4, 2)),
        (662, Split(4, 3)),
        (640, Split(2, 3)),
    ],
)
def test_a_mixtures_experts_are_the_last_to_get_room(free, split):
    sizes = [(90, 220, 220, 220), (0, 200, 200, 200)]
    layers, experts = (tuple(size * MIB for size in each) for each in sizes)
    assert split_that_fits(Needs(layers, 0, experts), [replace(GPU, free=free * MIB)]) == split


def test_a_mixture_that_does_not_fit_keeps_only_experts_on_the_cpu(gpu, start, tmp_path):
    path = write_model(tmp_path / "mixture.gguf", "qwen3moe", repeats=2)
    gpu.arrange(replace(GPU, free=513 * MIB))
    with start(path) as engine:
        assert engine.generate([STORY])[0].tokens == 30
        assert "5 of 5 layers" in engine.info.placement
        assert "The experts of 3 layers run on the CPU. All layers need" in engine.info.placement


@pytest.mark.parametrize("architecture", BLOCKS)
def test_the_estimate_is_what_a_real_load_allocates(architecture, tmp_path, gpu):
    path = write_model(tmp_path / "tiny.gguf", architecture, repeats=8, context=8192)
    load = Load(path, EngineOptions(context=8192))
    real = ask_once("test", "support.faulty_gpu:allocated", load, 60)
    assert sum(measure(load).layers) == pytest.approx(real, rel=0.1)


def test_a_layer_that_predicts_further_tokens_counts_and_takes_no_room(tmp_path, start):
    def describe(writer):
        writer.add_block_count(3)
        writer.add_head_count_kv(1)
        writer.add_nextn_predict_layers(1)

    path = write_model(tmp_path / "tiny.gguf", describe=describe)
    output, unloaded, *blocks = measure(Load(path, EngineOptions(256))).layers
    assert (bool(output), unloaded, [*map(bool, blocks)]) == (True, 0, [True, True])
    with start(path) as engine:
        assert engine.info.layers == 4


def test_a_recurrent_state_is_counted(tmp_path):
    path = write_model(tmp_path / "tiny.gguf", "mamba")
    tensors = gguf.GGUFReader(path).tensors
    weights = sum(tensor.n_bytes for tensor in tensors if tensor.name.startswith("blk.0."))
    assert measure(Load(path, EngineOptions())).layers[1] > weights


@pytest.mark.parametrize("target", ["absent:probe", "support.faulty_gpu:hang"])
def test_a_probe_that_dies_or_hangs_finds_no_gpu(gpu, monkeypatch, target):
    monkeypatch.setattr(devices, "_PROBE", target)
    monkeypatch.setattr(devices, "_PROBE_SECONDS", 0.5)
    assert detect_devices.__wrapped__() == ()


def test_the_real_probe_answers_and_leaves_the_cpu_out():
    found = ask_once("probe", devices._PROBE, None, 120)
    assert [device for device in found if device.backend == "CPU"] == []


def test_as_many_as_fit_unless_the_user_says_otherwise(gpu, load):
    gpu.arrange(replace(GPU, free=513 * MIB))
    fitted = load()
    assert (fitted.layers_offloaded, fitted.fell_back) == (
        5,
        False,
    )  # The output layer, and four of 214 kB.
    assert "5 of 9 layers" in fitted.placement
    assert "GB is free" in fitted.placement
    assert load(gpu_layers=99).shortfall == load(gpu_layers=0).shortfall == ""
    assert gpu.starts() == [5, 9, None]


@pytest.mark.parametrize(("fault", "cause"), [("load_dies", "was lost"), ("load_fails", "memory")])
def test_a_failed_load_is_tried_with_less_and_that_is_remembered(gpu, load, caplog, fault, cause):
    gpu.arrange(**{fault: 7})
    for starts in [9, 6], [6]:
        info = load()
        assert (gpu.starts(), info.layers_offloaded, info.fell_back) == (starts, 6, True)
        assert cause in info.shortfall
        assert caplog.messages.pop() == info.placement


def test_the_last_resort_is_the_cpu_until_the_user_tries_again(gpu, load, tmp_path):
    gpu.arrange(load_dies=1)
    assert load().device == "CPU"
    assert load().placement.startswith("The model runs on the CPU. The GPU failed")
    assert gpu.starts() == [9, 6, 3, None, None]
    gpu.arrange()
    forget_setbacks(tmp_path / "gpu")
    assert load().layers_offloaded == 9


def test_a_changed_setting_or_device_starts_afresh(gpu, load):
    gpu.arrange(load_fails=7)
    load()
    load(context=512)
    gpu.arrange(replace(GPU, name="Another"))
    load(context=512)
    assert gpu.starts() == [9, 6, 9, 6, 9]


def test_a_driver_that_crashes_on_sight_is_left_alone_until_it_is_mended(gpu, load):
    gpu.arrange(driver_dies=0)
    assert load().fell_back
    gpu.arrange()
    assert not load().fell_back
    assert gpu.starts() == [None, 9]


def test_a_bad_file_is_not_retried(gpu, load, model, tmp_path):
    (tmp_path / "short.gguf").write_bytes(model.read_bytes()[:-9000])
    with pytest.raises(NosceError, match=r"Cannot load short\.gguf"):
        load(path=tmp_path / "short.gguf")
    with pytest.raises(NosceError, match="chat template cannot be read"):
        load(path=write_model(tmp_path / "odd.gguf", template="{% if %}"))
    assert gpu.starts() == [3]
    assert not list(tmp_path.glob("gpu/*.json"))


def test_a_load_that_fails_on_the_cpu_too_is_not_held_against_the_gpu(gpu, load):
    gpu.arrange(load_dies=0)
    with pytest.raises(WorkerDied):
        load(gpu_layers=1)
    gpu.arrange()
    load(gpu_layers=1)
    assert gpu.starts() == [1, None, 1]


def test_a_sampled_reply_goes_on_where_a_crash_left_it(gpu, start, load):
    gpu.arrange(decode_dies=6)
    shown, ends = {0: "", 1: ""}, []

    def show(position, text):
        shown[position] += text

    with start() as engine:
        requests = [replace(STORY, max_tokens=2), STORY]
        completions = engine.generate(requests, on_text=show, on_done=lambda n, _: ends.append(n))
        assert [done.text for done in completions] == [shown[0], shown[1]]
        assert (ends, completions[1].tokens, len(completions[1].logprobs)) == ([0, 1], 30, 30)
        assert (engine.loaded.layers_offloaded, engine.loaded.fell_back) == (3, True)
    load()
    assert gpu.starts() == [9, 6, 3, 3]


def test_one_failure_counts_once_however_many_calls_it_hits(gpu, start):
    gpu.arrange(decode_fails=9)
    with start() as engine, ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: engine.generate([STORY])[0].tokens, range(3)))
    assert (replies, gpu.starts()) == ([30] * 3, [9, 6])


def test_a_call_that_dies_on_the_cpu_too_fails_and_is_not_held_against_the_gpu(gpu, start, load):
    gpu.arrange(decode_dies=0)
    with start(gpu_layers=1) as engine, pytest.raises(WorkerDied, match="was lost"):
        engine.generate([STORY])
    assert load(gpu_layers=1).layers_offloaded == 1


def wait_for_a_start(gpu):
    while not gpu.started:
        time.sleep(0.05)


def test_being_killed_during_a_load_counts_as_a_failure(gpu, load, model, tmp_path):
    gpu.arrange(load_hangs=9)
    script = (
        "import sys, pathlib; from nosce.engine import *; from nosce.engine import client;"
        "client._WORKER = 'support.faulty_gpu:serve';"
        "LlamaEngine(sys.argv[1], EngineOptions(256, None, 1, pathlib.Path(sys.argv[2]))).info"
    )
    with subprocess.Popen([sys.executable, "-c", script, model, tmp_path / "gpu"]) as app:
        try:
            wait_for_a_start(gpu)
            gpu.arrange()
            assert not load().fell_back  # The other is still loading.
        finally:
            app.kill()
    info = load()
    assert (info.layers_offloaded, info.fell_back) == (6, True)
    assert "stopped while the model was loading" in info.shortfall


def test_closing_during_a_load_does_not(gpu, start, load):
    gpu.arrange(load_hangs=9)
    with start() as engine:
        threading.Thread(target=lambda: (wait_for_a_start(gpu), engine.close())).start()
        with pytest.raises(Cancelled):
            engine.count_tokens([])
    gpu.arrange()
    assert load().layers_offloaded == 9


def test_a_damaged_or_unwritable_note_does_not_stop_a_load(gpu, load, tmp_path):
    gpu.arrange(load_fails=9)
    (tmp_path / "file").touch()
    assert load(setbacks=tmp_path / "file" / "gpu").layers_offloaded == 6
    load()
    gpu.arrange()
    next(tmp_path.glob("gpu/*.json")).write_bytes(b"[1, ")
    assert load().layers_offloaded == 9
