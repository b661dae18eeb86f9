"""Turns a model's tokenizer.json, special tokens and chat template into GGUF metadata."""

import re
from pathlib import Path
from typing import Any

import gguf

from nosce.errors import NosceError
from nosce.weights.sources import Source, read_json

_GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|"
_REST = r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_TEKKEN = (
    rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}*{_LOWER}+|[^\r\n\p{{L}}\p{{N}}]?{_UPPER}+{_LOWER}*"
    r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

# llama.cpp has its pre-tokenizers built in, by name. The key is the patterns that split the text,
# in order, and whether a piece that is itself a token skips the merges.
_PRE_TOKENIZERS = {
    ((_GPT2,), False): "gpt-2",
    ((r"\p{N}", _GPT2), False): "smollm",
    ((_WORDS + r"\p{N}{1,3}" + _REST,), True): "llama-bpe",
    ((_WORDS + r"\p{N}{1,3}" + _REST,), False): "dbrx",
    ((_WORDS + r"\p{N}" + _REST,), False): "qwen2",
    ((_TEKKEN,), True): "tekken",
}

_ROLES = ("bos", "eos", "unk", "pad")

_PROBES = (
    "Hello, world! It's 3:45pm; I'VE paid $1,234,567.89 for 12 of them.",
    "def f(x):\n\tif x >= 10:\n        return [x ** 2]  # why?\r\n\n\nf(7)  ",
    "naïve café, Straße, Привет, 你好世界, こんにちは, مرحبا, 🙂",
    "unbelievable camelCaseNames and snake_case_names at https://example.org/a?b=c",
)


class Vocabulary:
    """A byte-level BPE tokenizer, or a SentencePiece one as transformers stores it."""

    def __init__(self, source: Source, config: dict[str, Any], size: int) -> None:
        settings = read_json(source, "special_tokens_map.json")
        settings |= read_json(source, "tokenizer_config.json")
        self._template = _chat_template(source, settings)
        self._tokenizer = read_json(source, "tokenizer.json")
        if not self._tokenizer:
            raise NosceError("it has no tokenizer.json. Add a GGUF file of it instead")
        self._file = source.fetch(["tokenizer.json"])[0]
        self._model = self._tokenizer["model"]
        if (kind := self._model.get("type", "BPE")) != "BPE":
            raise _unknown_tokenizer(f"is of the {kind} kind")
        self._pre = None if self._model.get("byte_fallback") else self._pre_tokenizer()
        self._added = {token["id"]: token for token in self._tokenizer.get("added_tokens", [])}
        texts = {index: text for text, index in self._model["vocab"].items()}
        self._texts = texts | {index: token["content"] for index, token in self._added.items()}
        self._size = size
        # An added token with no embedding, usually one for padding, can safely be left out.
        if max(texts) >= size:
            raise NosceError(f"its tokenizer has {max(texts) + 1} tokens and its weights {size}")

        ids = {text: index for index, text in self._texts.items() if index < size}
        named = {role: ids.get(_token_text(settings.get(f"{role}_token"))) for role in _ROLES}
        generation = read_json(source, "generation_config.json")

        def candidates(role: str) -> list[int]:
            key = f"{role}_token_id"
            listed = [named[role], *_as_list(generation.get(key)), *_as_list(config.get(key))]
            return list(dict.fromkeys(i for i in listed if i is not None and 0 <= i < size))

        self._special = {role: found[0] for role in _ROLES if (found := candidates(role))}
        self._ends = candidates("eos")
        if not self._ends:
            raise NosceError("it names no end-of-text token, so its replies would never end")
        self._add_bos = bool(settings.get("add_bos_token", self._starts_with_special()))

    def describe(self, writer: gguf.GGUFWriter) -> None:
        texts = [self._texts.get(index, f"[PAD{index}]") for index in range(self._size)]
        merges = [m.split(" ") if isinstance(m, str) else m for m in self._model["merges"]]
        writer.add_tokenizer_model("gpt2" if self._pre else "llama")
        writer.add_tokenizer_pre(self._pre or "default")
        writer.add_token_list(texts)
        writer.add_token_types([self._type(index, text) for index, text in enumerate(texts)])
        if self._pre:
            writer.add_token_merges([" ".join(pair) for pair in merges])
        else:
            # SentencePiece makes the highest-scoring token first; BPE, that of the earliest merge.
            rank = {"".join(pair): i for i, pair in reversed(list(enumerate(merges)))}
            writer.add_token_scores([-float(rank.get(text, len(merges))) for text in texts])
            writer.add_add_space_prefix(self._prefixes_a_space())
        for role, index in self._special.items():
            getattr(writer, f"add_{role}_token_id")(index)
        # GGUF has room for three tokens that end a reply. ``verify`` sees to any more.
        for add, index in zip(
            (writer.add_eot_token_id, writer.add_eom_token_id), self._ends[1:], strict=False
        ):
            add(index)
        writer.add_add_bos_token(self._add_bos)
        writer.add_add_eos_token(False)
        writer.add_chat_template(self._template)

    def verify(self, converted: Path) -> None:
        """Refuse the file unless llama.cpp reads sample texts as the original tokenizer does."""
        from tokenizers import Tokenizer

        from nosce.weights.native import open_vocabulary

        original = Tokenizer.from_file(str(self._file))
        original.no_padding()
        original.no_truncation()
        # In a chat prompt, text follows a special token.
        lead = self._texts[self._special.get("bos", self._ends[0])]
        with open_vocabulary(converted) as ours:
            for probe in _PROBES:
                expected = original.encode(lead + probe, add_special_tokens=False).ids
                if ours.tokenize(lead + probe) != expected:
                    raise _unknown_tokenizer(f"splits {probe!r} differently from llama.cpp")
            if unheard := [self._texts[i] for i in self._ends if not ours.ends_reply(i)]:
                raise _unknown_tokenizer(f"ends replies with {unheard[0]}, unlike llama.cpp")

    def _type(self, index: int, text: str) -> gguf.TokenType:
        if index not in self._texts:
            return gguf.TokenType.UNUSED
        if self._pre is None and re.fullmatch(r"<0x[0-9A-F]{2}>", text):
            return gguf.TokenType.BYTE
        if self._pre is None and index == self._special.get("unk"):
            return gguf.TokenType.UNKNOWN
        if index not in self._added:
            return gguf.TokenType.NORMAL
        special = self._added[index].get("special") or index in self._ends
        return gguf.TokenType.CONTROL if special else gguf.TokenType.USER_DEFINED

    def _steps(self, stage: str, members: str) -> list[dict[str, Any]]:
        step = self._tokenizer.get(stage)
        return [] if not step else list(step.get(members, [step]))

    def _pre_tokenizer(self) -> str:
        patterns = []
        for step in self._steps("pre_tokenizer", "pretokenizers"):
            if step["type"] == "Split" and "Regex" in step["pattern"]:
                patterns.append(step["pattern"]["Regex"])
            elif step["type"] == "Digits" and step.get("individual_digits"):
                patterns.append(r"\p{N}")
            elif step["type"] != "ByteLevel":
                patterns.append(step["type"])
            elif step.get("use_regex", True):
                patterns.append(_GPT2)
        name = _PRE_TOKENIZERS.get((tuple(patterns), bool(self._model.get("ignore_merges"))))
        if name is None:
            raise _unknown_tokenizer("splits text by rules that Nosce cannot match in llama.cpp")
        return name

    def _prefixes_a_space(self) -> bool:
        """Whether text after a special token gains a space; the scheme "first" gives it none."""
        steps = self._steps("normalizer", "normalizers")
        steps += self._steps("pre_tokenizer", "pretokenizers")
        return any(
            step["type"] == "Prepend"
            or (
                step["type"] == "Metaspace"
                and step.get("add_prefix_space", True)
                and step.get("prepend_scheme", "always") == "always"
            )
            for step in steps
        )

    def _starts_with_special(self) -> bool:
        steps = self._steps("post_processor", "processors")
        return any("SpecialToken" in (step.get("single") or [{}])[0] for step in steps)


def _unknown_tokenizer(fault: str) -> NosceError:
    return NosceError(f"its tokenizer {fault}. Add a GGUF file of it instead")


def _token_text(token: str | dict[str, Any] | None) -> str:
    return str(token.get("content", "")) if isinstance(token, dict) else token or ""


def _as_list(ids: int | list[int] | None) -> list[int | None]:
    return [*ids] if isinstance(ids, list) else [ids]


def _chat_template(source: Source, settings: dict[str, Any]) -> str:
    if "chat_template.jinja" in source.names:
        template: Any = source.fetch(["chat_template.jinja"])[0].read_text(encoding="utf-8")
    else:
        template = (settings | read_json(source, "chat_template.json")).get("chat_template")
    if isinstance(template, list):
        template = {choice["name"]: choice["template"] for choice in template}.get("default")
    if not isinstance(template, str) or not template.strip():
        raise NosceError(
            "it is not a chat model: it has no chat template. Look for its Instruct or Chat version"
        )
    return template
