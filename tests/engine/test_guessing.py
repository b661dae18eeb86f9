import random
from contextlib import closing

import pytest

from nosce.engine import EngineOptions, LlamaEngine, Message, Priority, Request, Sampling
from nosce.engine.guessing import MOST_ROWS, Copier, Costs, Guess, HitRates
from support.tiny_models import write_model


def costing(*seconds):
    costs = Costs()
    for rows, each in enumerate(seconds, 1):
        costs.learn(rows, each)
    return costs


def guess(*chances):
    return Guess([0] * len(chances), chances)


def test_the_guess_is_what_followed_the_longest_match():
    tokens = [*b"the cat sat; a rat ran; the cat"]
    assert bytes(Copier().guess(tokens, 4, HitRates()).tokens) == b" sat"
    assert Copier().guess([*b"abc"], 4, HitRates()).tokens == []


def test_hit_rates_are_learnt_from_guesses_that_were_never_run():
    rng, cycle = random.Random(0), [*range(9)] * 30
    chances = []
    for text in cycle, rng.choices(range(9), k=270):
        copier, rates = Copier(), HitRates()
        for length in range(1, len(text)):
            copier.guess(text[:length], 1, rates)
        chances += rates.chances(8 if text is cycle else 2, 1)
    assert chances[0] > 0.99
    assert chances[1] < 0.3


@pytest.mark.parametrize(
    ("seconds", "chances", "taken"),
    [
        ((1, 1.1, 1.2, 1.3), (0.9, 0.8, 0.7), 3),
        ((1, 1.9, 2.8, 1.6), (0.9, 0.8, 0.7), 3),
        ((1, 1.9, 2.8), (0.9, 0.8, 0.7), 3),
        ((1, 1.9, 2.8, 1.4), (0.9, 0, 0), 3),
        ((1, 2, 3, 4), (0.9, 0.8, 0.7), 0),
        ((1, 1.3, 1.6, 1.9), (0.6, 0.2, 0.15), 1),
        ((), (0.9, 0.8, 0.7), 0),
    ],
)
def test_it_guesses_only_as_far_as_that_pays(seconds, chances, taken):
    assert costing(*seconds).worthwhile([guess(*chances)]) == [taken]


def test_a_batch_gives_its_spare_rows_to_the_surest():
    costs = costing(*[1] * MOST_ROWS)
    others = [guess()] * (MOST_ROWS - 5)
    assert costs.worthwhile([guess(0.5, 0.2), guess(0.9, 0.8), *others])[:2] == [1, 2]


def test_a_size_that_was_slow_long_ago_is_tried_again():
    costs = costing(1, 9)
    assert costs.worthwhile([guess(0.9)]) == [0]
    for _ in range(1200):
        costs.learn(1, 1)
    assert costs.worthwhile([guess(0.9)]) == [1]


def test_a_seeded_reply_and_its_probabilities_are_the_same_without_guesses(tmp_path):
    follows = dict(zip(":abcdef", "abcdefa", strict=True))
    path = write_model(tmp_path / "tiny.gguf", follows=follows)
    hot = [Sampling(9, 3, 1, 0, 1.001, seed) for seed in range(3)]
    requests = [Request((Message("user", "abcdef"),), 200, each, logprobs=True) for each in hot]
    found = []
    for guesses in True, False:
        with closing(LlamaEngine(path, EngineOptions(512, threads=1, guesses=guesses))) as engine:
            done = engine.generate(requests[:1], priority=Priority.CHAT) + engine.generate(requests)
            found.append([(each.text, each.logprobs, each.offsets) for each in done])
    assert found[0] == found[1]
    assert len({text for text, _, _ in found[0]}) == 3
