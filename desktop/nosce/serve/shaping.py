"""Tool calls and JSON replies. A grammar holds any model to one form, whatever its template."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nosce.errors import NosceError
from nosce.paths import asset_text
from nosce.serve import schemas, wire
from nosce.serve.refusals import Refusal, unsupported

_CALL = '{"name": '
_CALL_RULE = r'"{{\"name\": \"{name}\", \"arguments\": " {rule} "}}"'
# A model that would open its own markup for a call is steered to this one's.
_PROSE_RULE = r"[^{< \t\r\n] [^\x00]*"
_NO_ARGUMENTS = {"type": "object", "properties": {}}


@dataclass(frozen=True)
class Shape:
    """``instructions`` tell the model what the ``grammar`` holds it to."""

    grammar: str | None = None
    instructions: str = ""
    may_call: bool = False
    is_json: bool = False

    def is_call(self, text: str) -> bool:
        return self.may_call and text.startswith("{")

    def is_prose(self, text: str) -> bool:
        return not (self.is_json or self.is_call(text))


def shape_of(chat: wire.Chat) -> Shape:
    functions, form = _offered(chat), chat.response_format
    if form.type == "text":
        return _with_calls(functions, chat) if functions else Shape()
    if functions:
        raise unsupported("response_format", "give either that or `tools`")
    if form.type == "json_schema" and not form.json_schema:
        raise Refusal("`response_format` lacks its `json_schema`.", "response_format")
    given = form.json_schema if form.type == "json_schema" else None
    schema = given.schema if given else {"type": "object"}
    _check_enforced(schema, "response_format")
    # Shown a schema that says nothing, a small model replies with the schema.
    prompt = "json" if given else "json-object"
    told = asset_text(f"resources/prompts/{prompt}.txt").format(schema=_written(schema))
    grammar = f"root ::= reply\n{_rules({'reply': schema}, 'response_format')}"
    return Shape(grammar, f"{told} {(given and given.description) or ''}".strip(), is_json=True)


def calls_in(text: str) -> list[dict[str, Any]]:
    """Those that are whole."""
    calls = []
    for line in text.split("\n"):
        try:
            call = json.loads(line)
        except ValueError:
            break
        function = {"name": call["name"], "arguments": _written(call["arguments"])}
        calls.append(
            {"id": f"call_{secrets.token_hex(8)}", "type": "function", "function": function}
        )
    return calls


def as_written(calls: Sequence[wire.Call]) -> list[str]:
    """Earlier calls, as the model would have made them."""
    called = (call.function for call in calls)
    return [f'{_CALL}{_written(f.name)}, "arguments": {f.arguments or "{}"}}}' for f in called]


def _offered(chat: wire.Chat) -> list[wire.Function]:
    functions, choice = [tool.function for tool in chat.tools], chat.tool_choice
    if len({each.name for each in functions}) < len(functions):
        raise Refusal("Two of the `tools` have the same name.", "tools")
    if isinstance(choice, wire.Tool):
        functions = [each for each in functions if each.name == choice.function.name]
    if not functions and choice not in ("auto", "none"):
        raise Refusal("`tool_choice` asks for a tool that is not among the `tools`.", "tool_choice")
    return [] if choice == "none" else functions


def _with_calls(functions: Sequence[wire.Function], chat: wire.Chat) -> Shape:
    arguments, calls, lines = {}, [], []
    for number, function in enumerate(functions):
        schema = arguments[f"tool{number}"] = function.parameters or _NO_ARGUMENTS
        if function.strict:
            _check_enforced(schema, "tools")
        calls.append(_CALL_RULE.format(name=function.name, rule=f"tool{number}"))
        fields = {"name": function.name, "description": function.description, "parameters": schema}
        lines.append(_written({key: value for key, value in fields.items() if value}))
    several = chat.parallel_tool_calls and isinstance(chat.tool_choice, str)
    root = (
        "call" + r' ("\n" call){0,7}' * several + f" | {_PROSE_RULE}" * (chat.tool_choice == "auto")
    )
    grammar = f"root ::= {root}\ncall ::= {' | '.join(calls)}\n{_rules(arguments, 'tools')}"
    told = asset_text("resources/prompts/tools.txt").format(tools="\n".join(lines))
    return Shape(grammar, told, may_call=True)


def _check_enforced(schema: object, param: str) -> None:
    if keyword := next(schemas.unenforced(schema), None):
        raise unsupported(param, f"a grammar cannot enforce the schema's `{keyword}`")


def _rules(named: Mapping[str, object], param: str) -> str:
    try:
        return schemas.rules_for(named)
    except NosceError as error:
        raise unsupported(param, str(error)) from None


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
