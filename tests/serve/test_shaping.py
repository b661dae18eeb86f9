"""JSON replies, tool calls and stop texts, with the real model and its grammars."""

import json
from typing import Literal

import openai
import pydantic
import pytest

from nosce.mind import Mind

CITY = {"type": "object", "properties": {"city": {"enum": ["Lima", "Oslo"]}}, "required": ["city"]}
TOOLS = [
    {"type": "function", "function": {"name": "weather", "parameters": CITY}},
    {"type": "function", "function": {"name": "time"}},
]
WEATHER = {"type": "function", "function": {"name": "weather"}}


class Pet(pydantic.BaseModel):
    kind: Literal["cat", 'a "dog"']
    tame: bool | None


class Owner(pydantic.BaseModel):
    pet: Pet


@pytest.fixture
def mind(home, encoder, real_engine, small_model, monkeypatch):
    monkeypatch.setattr(real_engine, "close", lambda: None)
    with Mind(home, small_model.name, encoder=encoder, make_engine=lambda *_: real_engine) as mind:
        mind.change_settings(max_reply_tokens=60, temperature=0)
        yield mind


def test_a_reply_ends_at_a_stop_text_or_its_limit(chat):
    done = chat("Count from one to twenty.", max_tokens=8)
    [whole] = done.choices
    assert (whole.finish_reason, done.usage.completion_tokens) == ("length", 8)
    assert done.usage.total_tokens > 20
    [cut] = chat("Count from one to twenty.", stop=[" "]).choices
    assert (cut.finish_reason, cut.message.content) == ("stop", whole.message.content.split()[0])


def test_a_reply_fits_its_schema_and_is_not_rated(client):
    messages = [{"role": "user", "content": "I have a tame cat."}]
    done = client.chat.completions.parse(model="any", messages=messages, response_format=Owner)
    assert isinstance(done.choices[0].message.parsed.pet, Pet)
    assert done.nosce["confidence"] is None


def test_a_json_object_begins_as_one(chat):
    done = chat("Say hello.", response_format={"type": "json_object"}, max_tokens=4)
    assert done.choices[0].message.content.startswith("{")
    assert '"type"' not in done.choices[0].message.content


@pytest.mark.parametrize(
    ("schema", "cause"),
    [({"type": "integer", "minimum": 3}, "minimum"), ({"$ref": "#/none"}, "into a grammar")],
)
def test_a_schema_that_cannot_be_enforced_is_refused(chat, schema, cause):
    form = {"type": "json_schema", "json_schema": {"name": "x", "schema": schema}}
    with pytest.raises(openai.BadRequestError, match=cause):
        chat("A number, please.", response_format=form)


def test_a_tool_is_called_and_its_result_is_read(chat):
    question = "What is the weather in Lima?"
    [choice] = chat(question, tools=TOOLS, tool_choice=WEATHER).choices
    [call] = choice.message.tool_calls
    assert (choice.finish_reason, choice.message.content) == ("tool_calls", None)
    assert json.loads(call.function.arguments)["city"] in ("Lima", "Oslo")
    result = {"role": "tool", "tool_call_id": call.id, "content": "Foggy, 17 degrees"}
    turns = (question, choice.message.model_dump(), result)
    with_result = chat(*turns, tools=TOOLS, tool_choice="none", max_tokens=1).usage.prompt_tokens
    assert with_result > chat(question, max_tokens=1).usage.prompt_tokens + 20


def test_a_streamed_call_is_put_together_by_the_client(client):
    messages = [{"role": "user", "content": "What time is it?"}]
    options = {"tools": TOOLS, "tool_choice": "required", "parallel_tool_calls": False}
    with client.chat.completions.stream(model="any", messages=messages, **options) as stream:
        message = stream.get_final_completion().choices[0].message
    [call] = message.tool_calls
    assert call.function.name in ("weather", "time")
    assert not message.content
