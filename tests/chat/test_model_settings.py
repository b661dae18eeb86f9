"""What a model's own ways mean for chat: its makers' sampling, and its reasoning."""

from dataclasses import replace

from nosce.engine import Sampling
from nosce.mind import Mind
from nosce.weights import catalogue, recommended_sampling
from support.tiny_models import ALWAYS_THINKS, write_model


def test_chat_samples_as_recommended_but_for_what_the_user_has_set(mind, engine):
    engine.info = replace(engine.info, sampling=Sampling(0.7, top_k=20, top_p=0.8))
    mind.ask("Write a poem.")
    assert engine.requests[0].sampling == engine.info.sampling
    engine.requests.clear()
    mind.change_settings(temperature=0)
    mind.ask("Write another poem.")
    assert engine.requests[0].sampling == Sampling(0, top_k=20, top_p=0.8)
    engine.requests.clear()
    mind.change_settings(temperature=0.9)
    list(mind.inquire(1, hypothesis="I can add two 3-digit numbers"))
    assert {each.sampling.temperature for each in engine.requests if not each.grammar} == {0}


def test_a_catalogue_model_has_its_makers_advice(small_model):
    entry = next(each for each in catalogue() if each.name == "qwen3-8b")
    model = replace(small_model, source=f"{entry.repository}/{entry.file}")
    assert dict(recommended_sampling(model))["top_k"] == 20


def test_reasoning_that_never_ends_leaves_room_for_the_reply(home, encoder, tmp_path):
    follows = {"<think>": "a", "a": "a", "\n": "1", "1": "2", "2": "</s>"}
    path = write_model(tmp_path / "tiny.gguf", template=ALWAYS_THINKS, follows=follows)
    with Mind(home, str(path), encoder=encoder) as mind:
        mind.change_settings(max_reply_tokens=16, threads=1, thinking=True)
        reply = mind.ask("Write a number.")
    assert (reply.text, set(reply.reasoning)) == ("12", {"a"})
    assert len(reply.reasoning) > 16
