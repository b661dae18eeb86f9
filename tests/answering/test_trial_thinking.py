"""The Thinking setting, from the mind to the requests of trials."""

import pytest

from nosce.answering import trial_version
from nosce.mind import Mind
from support.tiny_models import ALWAYS_THINKS, write_model

CLAIM = "I can add two 2-digit numbers"


@pytest.fixture
def thinker(tmp_path, monkeypatch):
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "models"))
    follows = {"<think>": "h", "h": "m", "m": "m", "\n": "7", "7": "</s>"}
    return str(write_model(tmp_path / "thinker.gguf", template=ALWAYS_THINKS, follows=follows))


def test_trials_think_only_with_the_setting_on_and_their_beliefs_are_kept_apart(
    open_mind, engine, thinker
):
    mind = open_mind(model=thinker)
    [plain] = mind.inquire(1, hypothesis=CLAIM)
    assert mind.beliefs.owner == f"{mind.model().sha256}:{trial_version()}"
    assert not any(request.thinking for request in engine.requests)

    mind.change_settings(thinking=True)
    assert mind.beliefs.about(plain.belief.hypothesis) is None
    [thought] = mind.inquire(1, hypothesis=CLAIM)
    budgets = [request.thinking_budget for request in engine.requests if request.thinking]
    assert budgets == [256] * len(thought.trials)
    assert thought.belief.id != plain.belief.id

    mind.change_settings(thinking=False)
    assert mind.beliefs.about(plain.belief.hypothesis).tally == plain.belief.tally


def test_a_model_with_no_thinking_mode_is_unaffected(mind, engine):
    owner = mind.beliefs.owner
    mind.change_settings(thinking=True)
    list(mind.inquire(1, hypothesis=CLAIM))
    assert mind.beliefs.owner == owner
    assert not any(request.thinking for request in engine.requests)


def test_a_model_that_would_think_for_ever_is_graded_on_its_answer(home, encoder, thinker):
    with Mind(home, thinker, encoder=encoder) as mind:
        mind.change_settings(thinking=True, threads=1)
        [iteration] = mind.inquire(1, hypothesis=CLAIM)
    assert {(trial.reply, trial.passed) for trial in iteration.trials} == {("7", False)}
