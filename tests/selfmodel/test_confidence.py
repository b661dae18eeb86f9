import numpy as np
import pytest

from nosce.selfmodel.confidence import Example, Predictor
from nosce.selfmodel.forms import TaskTest

SIGNALS = {"fluency": 0.8, "short": 0.5, "short_key": 0.5, "agreement": 1.0, "empty": 0.0}


def examples(rate_at, count=1500):
    rng = np.random.default_rng(0)
    return [
        Example("", SIGNALS | {"key": key}, rng.random() < rate_at(key))
        for key in rng.random(count)
    ]


@pytest.mark.parametrize("rate_at", [lambda key: key, lambda key: 0.2], ids=["honest", "blind"])
def test_it_learns_what_a_models_probabilities_are_worth(rate_at):
    predictor = Predictor(examples(rate_at))
    for key in (0.2, 0.5, 0.9):
        estimate = predictor.estimate("Who?", SIGNALS | {"key": key})
        assert estimate.chance == pytest.approx(rate_at(key), abs=0.07)
        assert not estimate.provisional


def test_a_blind_spot_lowers_confidence_on_similar_questions_only():
    sure = SIGNALS | {"key": 0.95}
    letters = TaskTest("letters", {}, "direct")
    blind = [
        Example(f'How many letters are in the word "w{n}"?', sure, False, letters)
        for n in range(30)
    ]
    predictor = Predictor(examples(lambda key: key) + blind)
    alike = predictor.estimate('How many letters are in the word "owl"?', sure)
    other = predictor.estimate('What is the opposite of the word "owl"?', sure)
    assert (alike.similar, alike.right, other.similar) == (30, 0, 0)
    assert alike.chance < 0.3 < 0.8 < other.chance
