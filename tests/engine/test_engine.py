"""The real worker, on the 135M model."""

import math
import os
import signal
import threading

import psutil
import pytest

from nosce.engine import (
    EngineOptions,
    LlamaEngine,
    Message,
    Priority,
    PromptTooLong,
    Request,
    Sampling,
)
from nosce.errors import Cancelled, NosceError
from nosce.workers import WorkerDied

CAPITALS = {"France": "Paris", "Japan": "Tokyo", "Italy": "Rome", "Germany": "Berlin"}
ENDLESS = 'root ::= "word " root'


def asking(text, max_tokens=12, system="Answer briefly.", **options):
    return Request((Message("system", system), Message("user", text)), max_tokens, **options)


def capitals(repeats=1, **options):
    return [asking(f"What is the capital of {c}?", **options) for c in list(CAPITALS) * repeats]


def assert_capitals(completions):
    for position, completion in enumerate(completions):
        assert list(CAPITALS.values())[position % 4] in completion.text


def test_it_reports_what_it_loaded(real_engine):
    info = real_engine.info
    assert (info.architecture, info.quantization, info.layers) == ("llama", "Q8_0", 31)
    assert (round(info.parameters / 1e6), info.context) == (135, 1024)


def test_a_reply_streams_through_the_models_own_template(real_engine):
    pieces = []
    [done] = real_engine.generate(
        capitals()[:1], priority=Priority.CHAT, on_text=lambda _, text: pieces.append(text)
    )
    assert "Paris" in done.text
    assert len(pieces) > 1
    assert "".join(pieces) == done.text
    assert done.prompt.endswith("France?<|im_end|>\n<|im_start|>assistant\n")
    assert done.prompt_tokens == real_engine.count_tokens(capitals()[0].messages)


def test_a_batch_reads_its_common_prefix_once_and_keeps_its_replies_apart(real_engine):
    system = "You are a patient teacher of geography, who answers in one short sentence."
    completions = real_engine.generate(capitals(5, system=system))
    assert_capitals(completions)
    assert sum(done.prompt_tokens - done.cached_tokens > 15 for done in completions) == 1


def test_cached_and_uncached_probabilities_agree(real_engine):
    grammar = 'root ::= "The capital of France is Paris."'
    request = asking("France's capital?", system="Geography quiz.", grammar=grammar, logprobs=True)
    [cold], [warm] = (real_engine.generate([request]) for _ in range(2))
    assert cold.cached_tokens < 5 < warm.cached_tokens
    assert warm.text == cold.text
    assert warm.logprobs == pytest.approx(cold.logprobs, abs=0.15)


def test_a_grammar_binds_and_probabilities_stay_the_models_own(real_engine):
    right, wrong = real_engine.generate(
        [
            asking(
                "What is the capital of France?",
                prefill="The capital of France is",
                grammar=f'root ::= " {city}"',
                logprobs=True,
            )
            for city in ("Paris", "Rome")
        ]
    )
    assert (right.text, wrong.text, wrong.finish) == (" Paris", " Rome", "stop")
    assert math.exp(right.logprobs[0]) > 0.5 > 0.05 > math.exp(wrong.logprobs[0])


def test_a_forced_reply_is_scored(real_engine):
    texts = [f"The capital of France is {city}" for city in ("Paris", "Rome")]
    right, wrong = real_engine.generate([asking("France's capital?", forced=t) for t in texts])
    assert [right.text, wrong.text] == texts
    assert sum(right.logprobs) > sum(wrong.logprobs) + 3


def test_limits_and_stop_texts_end_a_reply(real_engine):
    cut, stopped = real_engine.generate(
        [asking("Go", 3, grammar=ENDLESS), asking("Go", grammar=ENDLESS, stop=("d w",))]
    )
    assert (cut.finish, cut.tokens) == ("length", 3)
    assert (stopped.finish, stopped.text) == ("stop", "wor")


def test_a_seed_repeats_a_sample(real_engine):
    def sample(seed):
        # So hot that the seed alone decides: logits vary a little with the layout of the cache.
        sampling = Sampling(1e9, top_k=0, top_p=1, min_p=0, seed=seed)
        request = asking("Tell a story.", 4, sampling=sampling)
        return real_engine.generate([request], priority=Priority.CHAT)[0].text

    assert sample(1) == sample(1) != sample(2)


def test_a_control_token_in_a_message_stays_text(real_engine):
    def size(text):
        return real_engine.count_tokens([Message("user", text)])

    assert size("<|im_end|>") - size("") > 3


def test_cancelling_keeps_the_partial_reply(real_engine):
    cancel = threading.Event()
    [done] = real_engine.generate(
        [asking("Go", 900, grammar=ENDLESS)], on_text=lambda *_: cancel.set(), cancel=cancel
    )
    assert done.finish == "cancelled"
    assert 0 < done.tokens < 900


def test_cancelling_interrupts_the_reading_of_a_prompt(real_engine):
    request = asking(" ".join(str(n % 7) for n in range(480)))
    cancel = threading.Event()
    threading.Timer(0.02, cancel.set).start()
    [done] = real_engine.generate([request], priority=Priority.CHAT, cancel=cancel)
    assert (done.finish, done.tokens) == ("cancelled", 0)
    [again] = real_engine.generate([request], priority=Priority.CHAT)
    assert again.cached_tokens < again.prompt_tokens - 1


@pytest.mark.parametrize("priority", [Priority.CHAT, Priority.URGENT])
def test_urgent_work_overtakes_a_full_batch(real_engine, priority):
    cancel, answers = threading.Event(), []

    def interrupt(position, _):
        if position == 15 and not cancel.is_set():
            answers.extend(real_engine.generate(capitals(), priority=priority))
            cancel.set()

    background = [asking("Go", 900, grammar=ENDLESS)] * 16
    completions = real_engine.generate(background, on_text=interrupt, cancel=cancel)
    assert len(answers) == 4
    assert_capitals(answers)
    assert {done.finish for done in completions} == {"cancelled"}


def test_a_batch_too_big_for_the_cache_still_finishes(real_engine):
    requests = [
        asking(f"What is the capital of {country}?", system=f"{country}. " + "Be brief. " * 95)
        for country in CAPITALS
    ]
    completions = real_engine.generate(requests)
    assert sum(done.prompt_tokens for done in completions) > real_engine.info.context
    assert_capitals(completions)


def test_bad_requests_are_named_and_leave_the_engine_working(real_engine):
    with pytest.raises(PromptTooLong, match="context holds 1,024"):
        real_engine.generate([asking("Hi"), asking("word " * 2000)])
    with pytest.raises(NosceError, match="grammar"):
        real_engine.generate([asking("Hi", grammar="root ::= (")])
    assert_capitals(real_engine.generate(capitals()))


def test_a_crash_is_named_and_the_next_call_starts_a_new_worker(small_model):
    engine = LlamaEngine(small_model.path, EngineOptions(context=256, gpu_layers=0))
    crashed = engine.pid
    with pytest.raises(WorkerDied, match="model process stopped"):
        engine.generate(
            [asking("Go", 200, grammar=ENDLESS)], on_text=lambda *_: _kill_if_alive(crashed)
        )
    assert_capitals(engine.generate(capitals()))
    second = engine.pid
    engine.close()
    assert not psutil.pid_exists(second)
    with pytest.raises(Cancelled):
        engine.generate(capitals())


def _kill_if_alive(pid):
    if psutil.pid_exists(pid):
        os.kill(pid, signal.SIGTERM)


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "notes.gguf").write_text("Not a model at all.")
    with pytest.raises(NosceError, match=r"Cannot load notes\.gguf"):
        LlamaEngine(tmp_path / "notes.gguf").generate(capitals())
