"""Requests, as OpenAI's API has them. Any option that is not here is refused by name."""

import re
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from nosce.serve.refusals import Refusal, unsupported

T = TypeVar("T", bound=Struct)

Penalty = Annotated[float, Meta(ge=-2, le=2)]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Stop = Annotated[str, Meta(max_length=1000)]

# These say who is asking, and ask for nothing.
_LABELS = ("user", "metadata", "safety_identifier", "prompt_cache_key")
# Clients send these values unasked, and they are what Nosce does anyway.
_AS_IT_IS: dict[str, tuple[object, ...]] = {
    "n": (1,),
    "logprobs": (False,),
    "top_logprobs": (0,),
    "logit_bias": ({},),
    "store": (False,),
    "modalities": (["text"],),
    "service_tier": ("auto", "default"),
}


class Part(Struct):
    type: str
    text: str = ""


class Called(Struct):
    name: str
    arguments: str = "{}"


class Call(Struct):
    function: Called
    id: str = ""


class Turn(Struct):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[Part] | None = None
    name: str | None = None
    tool_calls: list[Call] | None = None
    tool_call_id: str | None = None


class Function(Struct):
    name: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.:-]{1,128}$")]
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None


class Tool(Struct):
    type: Literal["function"]
    function: Function


class Schema(Struct):
    schema: dict[str, Any] = {}
    description: str | None = None


class Format(Struct):
    type: Literal["text", "json_object", "json_schema"] = "text"
    json_schema: Schema | None = None


class Streaming(Struct):
    include_usage: bool = False


class Chat(Struct):
    messages: Annotated[list[Turn], Meta(min_length=1)]
    model: str = ""
    stream: bool = False
    stream_options: Streaming = msgspec.field(default_factory=Streaming)
    max_tokens: Count | None = None
    max_completion_tokens: Count | None = None
    stop: Stop | Annotated[list[Stop], Meta(max_length=16)] = []
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    top_p: Share | None = None
    top_k: Annotated[int, Meta(ge=-1, le=2**31 - 1)] | None = None
    min_p: Share | None = None
    repeat_penalty: Annotated[float, Meta(gt=0, le=10)] | None = None
    frequency_penalty: Penalty | None = None
    presence_penalty: Penalty | None = None
    seed: int | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh"] | None = None
    response_format: Format = msgspec.field(default_factory=Format)
    tools: Annotated[list[Tool], Meta(max_length=128)] = []
    tool_choice: Literal["none", "auto", "required"] | Tool = "auto"
    parallel_tool_calls: bool = True


class Embedding(Struct):
    input: str | Annotated[list[str], Meta(min_length=1, max_length=2048)]
    model: str = ""
    encoding_format: Literal["float", "base64"] = "float"
    dimensions: int | None = None


def parse(body: bytes, kind: type[T]) -> T:
    try:
        given = msgspec.json.decode(body, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"The request is not a JSON object in UTF-8: {error}.") from None
    given = {name: value for name, value in given.items() if value is not None}
    for name, value in given.items():
        if name not in (*kind.__struct_fields__, *_LABELS) and value not in _AS_IT_IS.get(name, ()):
            raise unsupported(name)
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        places = re.findall(r"`\$\.([^`]+)`", str(error)) or re.findall("`([^`]+)`", str(error))
        raise Refusal(f"{str(error).replace('`$.', '`')}.", [None, *places][-1]) from None
