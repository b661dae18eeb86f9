"""Grammars for JSON schemas. A schema can take any time to convert, so that is done in a worker."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from nosce.errors import NosceError
from nosce.workers import Link, WorkerDied, ask_once, limit_memory

_SECONDS, _MEMORY_BYTES = 20, 512 << 20
_NAMED = ("properties", "$defs", "definitions")
_NESTED = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf")
_SHAPING = {"type", "$ref", "const", "enum", "pattern", "properties", *_NESTED}
_UNENFORCED = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("uniqueItems", "contains", "minProperties", "maxProperties", "patternProperties"),
    *("propertyNames", "dependentRequired", "dependentSchemas", "not", "if"),
}
_CHARACTER = r'[^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})'


def unenforced(schema: object) -> Iterator[str]:
    """Its keywords that a grammar would let a reply break."""
    if isinstance(schema, list):
        for each in schema:
            yield from unenforced(each)
    elif isinstance(schema, dict):
        yield from sorted(schema.keys() & _UNENFORCED)
        yield from unenforced([schema.get(key) for key in _NESTED])
        for key in _NAMED:
            if isinstance(named := schema.get(key), dict):
                yield from unenforced([*named.values()])


def rules_for(schemas: Mapping[str, object]) -> str:
    """GBNF with a rule of each name, and no root."""
    return _rules(json.dumps(schemas))


@lru_cache(maxsize=64)
def _rules(schemas: str) -> str:
    try:
        answer = ask_once("schema", f"{__name__}:convert", schemas, _SECONDS)
    except WorkerDied:
        raise NosceError("it is too large for a grammar") from None
    if isinstance(answer, NosceError):
        raise answer
    return str(answer)


def convert(link: Link) -> None:
    from llama_cpp import llama_grammar

    grammars: Any = llama_grammar
    # Its own would allow a bare line break in a string.
    grammars.PRIMITIVE_RULES["char"] = grammars.BuiltinRule(_CHARACTER)

    class Converter(grammars.SchemaConverter):  # type: ignore[misc]
        """It adds values of any type, and keeps apart the definitions of several schemas."""

        def visit(self, schema: Any, name: str) -> Any:
            if schema is True or not schema.keys() & _SHAPING:
                return self._add_primitive("value", grammars.PRIMITIVE_RULES["value"])
            if isinstance(types := schema.get("type"), list) and "enum" not in schema:
                schema = {"anyOf": [schema | {"type": each} for each in types]}
            elif "enum" in schema:
                schema = {"enum": schema["enum"]}
            return super().visit(schema, name)

        def _resolve_ref(self, ref: str) -> str:
            name = f"ref-{[*self._refs].index(ref)}"
            if name not in self._rules:
                self._rules[name] = ""
                self._rules[name] = self.visit(self._refs[ref], f"{name}-body")
            return name

        def _format_literal(self, literal: str) -> str:
            return '"' + re.sub(r'(["\\])', r"\\\1", literal) + '"'

    schemas = json.loads(link.receive())
    limit_memory(_MEMORY_BYTES)
    converter = Converter(prop_order={}, allow_fetch=False, dotall=False, raw_pattern=False)
    try:
        for name, schema in schemas.items():
            converter._rules[name] = converter.visit(
                converter.resolve_refs(schema, name), f"{name}-"
            )
        link.send(converter.format_grammar())
    except Exception as error:  # It checks a schema by assertions, and by running into trouble.
        link.send(NosceError(f"it cannot be made into a grammar ({str(error)[:200]})"))
