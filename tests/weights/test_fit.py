import pytest

from nosce.engine import Device
from nosce.weights import STARTER, Machine
from nosce.weights.fit import offers, this_machine

GIB = 2**30


def computer(memory, gpu=0, integrated=False, disk=100):
    # The system keeps a little of the memory to itself.
    return Machine(int(memory * GIB * 0.95), int(disk * GIB), gpu * GIB, integrated)


def recommended(*arguments, **options):
    found = [offer for offer in offers(*arguments, **options) if offer.recommended]
    return [(offer.entry.name, offer.fit) for offer in found]


@pytest.mark.parametrize(
    ("machine", "name", "fit"),
    [
        (computer(2), STARTER, "memory"),
        (computer(4), "qwen3-1.7b", "memory"),
        (computer(6), "qwen3-1.7b", "memory"),
        (computer(8), "qwen3-4b", "memory"),
        (computer(16), "qwen3-8b", "memory"),
        (computer(8, gpu=8), "qwen3-8b", "gpu"),
        (computer(8, gpu=4), "qwen3-8b", "shared"),
        (computer(8, gpu=6, integrated=True), "qwen3-4b", "gpu"),
        (computer(16, disk=2), "qwen3-1.7b", "memory"),
    ],
)
def test_the_best_that_fits_is_recommended(machine, name, fit):
    assert recommended(machine) == [(name, fit)]


def test_what_does_not_fit_says_why():
    assert [offer.fit for offer in offers(computer(6, disk=1))[:2]] == ["too-large", "no-disk"]
    assert offers(computer(8))[0].fit == "tight"
    assert recommended(computer(1)) == []


def test_a_long_context_takes_memory():
    assert recommended(computer(16), 32_768) == [("qwen3-4b", "memory")]


def test_what_is_on_the_disk_already_needs_no_room():
    cramped, best = computer(16, disk=2), [("qwen3-8b", "memory")]
    assert recommended(cramped, installed=["qwen3-8b"]) == best
    assert recommended(cramped, downloaded={"qwen3-8b": 4 * GIB}) == best


def test_an_integrated_gpu_adds_nothing_to_the_cards(monkeypatch, tmp_path):
    shared, card = (
        Device("GPU", "Vulkan", 8 * GIB, GIB, integrated) for integrated in (True, False)
    )
    for devices, expected in [((shared, card, card), (16, False)), ((shared,), (8, True))]:
        monkeypatch.setattr("nosce.engine.detect_devices", lambda devices=devices: devices)
        machine = this_machine(tmp_path / "not" / "yet")
        assert (machine.gpu_memory / GIB, machine.integrated) == expected
