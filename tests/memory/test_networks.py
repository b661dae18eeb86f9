from dataclasses import replace

import numpy as np
import pytest

from nosce.errors import NosceError
from nosce.memory.columns import unit
from nosce.memory.networks import NetworkStore, keys, ranker
from nosce.memory.networks.examples import Example, Schedule
from nosce.memory.networks.weights import shipped
from nosce.memory.query import Meaning


def vectors(seed, count, dimension=384):
    return unit(np.random.default_rng(seed).normal(size=(count, dimension)))


def meaning(query, encoder):
    return Meaning(query, encoder, 0 * query, 0 * query)


@pytest.mark.parametrize("neighbours", [1, 3, 40])
def test_the_key_network_starts_as_the_identity(neighbours):
    [query] = vectors(0, 1)
    reading = keys.read(query, vectors(1, neighbours), meaning(query, "any"))
    emitted = keys.emit(keys.untrained(np.random.default_rng(0), 384), reading)
    assert np.allclose(emitted.vectors, query, atol=1e-6)
    assert emitted.new() == []


def test_the_shipped_key_network_serves_one_encoder(encoder):
    [query] = encoder.embed(["What does my aunt do?"], query=True)
    pool = encoder.embed(["My aunt is called Vera", "Vera is a judge", "I like tea"])
    ours = Meaning(query, encoder.name, *encoder.centres())
    assert not np.allclose(shipped().keys(query, pool, ours).vectors, query, atol=1e-3)
    [other] = vectors(0, 1, 768)
    emitted = shipped().keys(other, vectors(1, 20, 768), meaning(other, "another"))
    assert np.array_equal(emitted.vectors, [other])


def test_training_finds_a_second_hop_and_numpy_agrees_with_torch():
    import torch

    from nosce.memory.networks.fitting import fit_keys

    def two_hops(seed):
        """The answer resembles the query's nearest passage, and not the query."""
        query, link, *rest = vectors(seed, 30, 128)
        pool = unit(np.array([link + 0.3 * rest[0], query + link, *rest[1:]]))
        reading = keys.read(query, pool[1:], meaning(query, "any"))
        return Example(np.zeros(0), np.eye(len(pool), dtype=np.float32)[0], reading, pool)

    start = keys.untrained(np.random.default_rng(0), 128)
    weights = fit_keys(start, [two_hops(n) for n in range(256)], Schedule(80, 0.01, 0, batch=16))
    for example in map(two_hops, range(100, 110)):
        second_keys = keys.emit(weights, example.reading).new()
        assert 0 in [(example.vectors @ key).argmax() for key in second_keys]
    batch = example.reading.query[None], example.reading.tokens[None]
    tensors = {name: torch.tensor(array) for name, array in weights.items()}
    by_torch = keys.forward(torch, tensors, *map(torch.tensor, batch))
    for ours, theirs in zip(keys.forward(np, weights, *batch), by_torch, strict=True):
        assert np.allclose(ours, theirs.numpy(), atol=1e-4)


def test_adopted_weights_reach_another_process_and_can_be_undone(tmp_path):
    ours, theirs = NetworkStore(tmp_path), NetworkStore(tmp_path)
    assert theirs.current() is shipped()
    for name in ("first", "second"):
        ours.adopt(replace(shipped(), encoder=name))
        assert theirs.current().encoder == name
    assert np.array_equal(theirs.current().ranker["direct"], shipped().ranker["direct"])
    ours.restore_shipped()
    assert theirs.current() is shipped()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kept", [0, 3, 5000, -30])
def test_damaged_weights_give_way_to_the_shipped(tmp_path, kept):
    store, path = NetworkStore(tmp_path), tmp_path / "recall.npz"
    store.adopt(shipped())
    path.write_bytes(path.read_bytes()[:kept])
    assert (store.learned(), store.current()) == (None, shipped())


def test_weights_for_other_signals_give_way_to_the_shipped(tmp_path, monkeypatch):
    store, weights = NetworkStore(tmp_path), shipped()
    with monkeypatch.context() as patch:
        patch.setattr(ranker, "INPUTS", ranker.INPUTS[::-1])
        store.adopt(weights)
    assert store.learned() is None


def test_weights_that_cannot_be_saved_are_explained(tmp_path):
    with pytest.raises(NosceError, match="Cannot write"):
        NetworkStore(tmp_path / "missing").adopt(shipped())
