"""The routes, through OpenAI's own client."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openai
import pytest

from nosce.engine import Priority
from nosce.serve import work

PERU = "What is the capital of Peru?"
PICTURE = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}


def dump(mind):
    tables = mind.record.all("SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name: [*map(tuple, mind.record.all(f"SELECT * FROM {name}"))] for (name,) in tables}


def test_models_lists_the_chat_model_and_the_encoder(client, encoder):
    assert [each.id for each in client.models.list()] == ["smollm2-135m", encoder.name]
    assert client.models.retrieve(encoder.name).owned_by == "nosce"
    with pytest.raises(openai.NotFoundError, match="no model called gpt-9"):
        client.models.retrieve("gpt-9")


def test_a_completion_carries_its_confidence_and_claims(chat, engine):
    engine.reply = lambda _: "The capital of Peru is Lima."
    done = chat(PERU)
    [choice], [claim] = done.choices, done.nosce["claims"]
    assert (choice.message.content, choice.finish_reason) == (engine.reply(0), "stop")
    assert choice.message.content[claim["start"] : claim["end"]] == claim["text"]
    assert 0 < done.nosce["confidence"] < 1
    assert (done.model, done.usage.completion_tokens) == ("smollm2-135m", 6)


def test_a_stream_ends_with_the_findings_and_then_the_usage(chat, engine):
    engine.reply = lambda _: "The capital of Peru is Lima."
    *pieces, last, usage = chat(PERU, stream=True, stream_options={"include_usage": True})
    assert pieces[0].choices[0].delta.role == "assistant"
    assert "".join(each.choices[0].delta.content for each in pieces) == engine.reply(0)
    assert (last.choices[0].finish_reason, len(last.nosce["claims"])) == ("stop", 1)
    assert (usage.choices, usage.usage.completion_tokens) == ([], 6)


def test_the_turns_and_options_reach_the_model(chat, engine):
    system = {"role": "developer", "content": [{"type": "text", "text": "Be a pirate."}]}
    options = {"temperature": 0.5, "top_p": 0.7, "seed": 3, "presence_penalty": 1}
    chat(system, "Hi", {"role": "assistant", "content": "Arr"}, "Go on", stop="x", **options)
    request = engine.requests[0]
    assert request.messages[0].content.endswith("Be a pirate.")
    assert [each.content for each in request.messages[1:]] == ["Hi", "Arr", "Go on"]
    assert {name: getattr(request.sampling, name) for name in options} == options
    assert request.stop == ("x",)


@pytest.mark.parametrize(
    ("options", "param"),
    [
        ({"n": 2}, "n"),
        ({"logprobs": True}, "logprobs"),
        ({"logit_bias": {"5": 1}}, "logit_bias"),
        ({"store": True}, "store"),
        ({"extra_body": {"mirostat": 2}}, "mirostat"),
        ({"reasoning_effort": "high"}, "reasoning_effort"),
        ({"temperature": 9}, "temperature"),
        ({"max_tokens": 0, "stream": True}, "max_tokens"),
        ({"tool_choice": "required", "stream": True}, "tool_choice"),
    ],
)
def test_an_option_that_it_cannot_honour_is_refused_by_name(chat, engine, options, param):
    with pytest.raises(openai.BadRequestError, match=param) as refused:
        chat("Hi", **options)
    assert (refused.value.param, refused.value.type) == (param, "invalid_request_error")
    assert engine.requests == []


def test_no_message_is_dropped_in_silence(chat):
    with pytest.raises(openai.BadRequestError, match="image_url"):
        chat(PICTURE)
    with pytest.raises(openai.BadRequestError) as refused:
        chat("word " * 5000, {"role": "assistant", "content": "Yes"}, "And?")
    assert refused.value.code == "context_length_exceeded"


@pytest.mark.parametrize("message", ["What is my cat called?", "What are you good at?"])
def test_memory_is_seen_only_once_allowed_and_nothing_is_stored(chat, mind, engine, message):
    mind.change_settings(instructions="Call me Skipper.")
    mind.ask("My cat is called Felix.")
    list(mind.inquire(1, hypothesis="I can add two 2-digit numbers", seed=0))
    mind.recall.sync()
    before = dump(mind)
    engine.requests.clear()
    answer = chat(message).model_dump_json()
    for secret in ("Felix", "Skipper", "2-digit"):
        assert secret not in f"{engine.requests}{answer}"
    mind.change_settings(serve_memory=True)
    [recalled] = chat("What is my cat called?").nosce["recalled"][:1]
    assert (recalled["text"], recalled["by"]) == ("My cat is called Felix.", "user")
    chat("My dog is called Rex. Forget my cat.")
    assert dump(mind) == before


def test_a_client_that_leaves_cancels_its_reply(chat, engine):
    generate, cancelled = engine.generate, threading.Event()

    def endless(requests, *, on_text, cancel, priority, **options):
        assert priority > Priority.CHAT
        on_text(0, "Once upon a time, ")
        if cancel.wait(30):
            cancelled.set()
        return generate(requests, cancel=cancel)

    engine.generate = endless
    with chat("Tell a story.", stream=True) as stream:
        assert next(stream).choices[0].delta.content.startswith("Once")
    assert cancelled.wait(30)


def test_the_queue_is_limited_and_no_client_gets_anothers_text(chat, engine, monkeypatch):
    monkeypatch.setattr(work, "MOST_WAITING", 0)
    arrived, go = threading.Semaphore(0), threading.Event()

    def echo(request):
        arrived.release()
        go.wait(30)
        return request.messages[-1].content

    engine.reply, texts = echo, [f"Write a poem about {n} geese." for n in range(work.AT_ONCE)]
    with ThreadPoolExecutor(len(texts)) as clients:
        replies = clients.map(chat, texts)
        assert all(arrived.acquire(timeout=60) for _ in texts)
        with pytest.raises(openai.RateLimitError):
            chat("One too many")
        go.set()
        assert [each.choices[0].message.content for each in replies] == texts


@pytest.mark.parametrize("options", [{}, {"encoding_format": "float"}])
def test_embeddings_are_the_encoders(client, encoder, options):
    texts = [f"Text number {number}" for number in range(10)]
    done = client.embeddings.create(model="any", input=texts, **options)
    vectors = [each.embedding for each in done.data]
    assert np.allclose(vectors, encoder.embed(texts, query=True), atol=1e-5)
    assert done.usage.prompt_tokens == 70


def test_embeddings_are_never_cut(client):
    with pytest.raises(openai.BadRequestError, match="Input 1 is longer"):
        client.embeddings.create(model="any", input=["Short", "a " * 600])
    with pytest.raises(openai.BadRequestError, match="dimensions"):
        client.embeddings.create(model="any", input="Short", dimensions=64)
