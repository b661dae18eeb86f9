"""The loaded weights and their vocabulary. Worker process only."""

import ctypes
import os
import re
from collections.abc import Sequence
from typing import Any

import llama_cpp

from nosce.engine.protocol import Load
from nosce.engine.template import ChatTemplate
from nosce.engine.types import Message, ModelInfo
from nosce.errors import NosceError

llama: Any = llama_cpp  # Its ctypes signatures say less than they seem to.

_LOG_ERROR = 4
_log: list[tuple[int, str]] = []


@llama_cpp.llama_log_callback  # type: ignore[untyped-decorator]
def _keep_log(level: int, text: bytes, _: object) -> None:
    _log.append((level, text.decode(errors="replace").strip()))
    del _log[:-5000]


def logged_error() -> str:
    """What llama.cpp has complained of since this was last called."""
    errors = [text for level, text in _log if level == _LOG_ERROR]
    _log.clear()
    return errors[0] if errors else "llama.cpp gave no reason"


class Model:
    def __init__(self, load: Load) -> None:
        llama.llama_log_set(_keep_log, None)
        llama.llama_backend_init()
        params = llama.llama_model_default_params()
        params.n_gpu_layers = -1 if load.options.gpu_layers is None else load.options.gpu_layers
        self.handle = llama.llama_model_load_from_file(os.fsencode(load.path), params)
        if not self.handle:
            raise NosceError(f"Cannot load {load.path.name}: {logged_error()}")
        self.vocab = llama.llama_model_get_vocab(self.handle)
        self.vocab_size: int = llama.llama_vocab_n_tokens(self.vocab)
        self._bos: int = llama.llama_vocab_bos(self.vocab)
        self._pieces: dict[int, bytes] = {}
        source = llama.llama_model_chat_template(self.handle, None)
        if not source:
            raise NosceError(f"{load.path.name} has no chat template, so it is not a chat model.")
        self._template = ChatTemplate(
            source.decode(),
            bos=self._spelling(self._bos),
            eos=self._spelling(llama.llama_vocab_eos(self.vocab)),
            control_texts=self._control_texts(),
        )
        # A recurrent state cannot be wound back to a prefix.
        self.can_share_prefix = not (
            llama.llama_model_is_recurrent(self.handle) or llama.llama_model_is_hybrid(self.handle)
        )
        self.info = self._describe(load)

    def prompt(
        self, messages: Sequence[Message], prefill: str = "", thinking: bool = False
    ) -> tuple[str, list[int]]:
        """The rendered prompt, and its tokens."""
        pieces = self._template.render(messages, prefill, thinking)
        tokens = [token for piece in pieces for token in self._tokenize(piece)]
        if llama.llama_vocab_get_add_bos(self.vocab) and tokens[:1] != [self._bos]:
            tokens.insert(0, self._bos)
        return "".join(pieces), tokens

    def continuation(self, text: str) -> list[int]:
        """The tokens of a text that follows a prompt."""
        return [token for piece in self._template.pieces(text) for token in self._tokenize(piece)]

    def piece(self, token: int) -> bytes:
        """A token's bytes, which may be part of a character. Control tokens have none."""
        if token not in self._pieces:
            size = -llama.llama_token_to_piece(self.vocab, token, None, 0, 0, False)
            buffer = ctypes.create_string_buffer(size)
            llama.llama_token_to_piece(self.vocab, token, buffer, size, 0, False)
            self._pieces[token] = buffer.raw
        return self._pieces[token]

    def ends_reply(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self.vocab, token))

    def _tokenize(self, text: str) -> list[int]:
        data = text.encode(errors="replace")
        room = len(data) + 8
        buffer = (llama.llama_token * room)()
        count = llama.llama_tokenize(self.vocab, data, len(data), buffer, room, False, True)
        return list(buffer[:count])

    def _spelling(self, token: int) -> str:
        if token < 0:
            return ""
        return str(llama.llama_vocab_get_text(self.vocab, token).decode(errors="replace"))

    def _control_texts(self) -> list[str]:
        special = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_USER_DEFINED
        texts = (
            self._spelling(token)
            for token in range(self.vocab_size)
            if llama.llama_vocab_get_attr(self.vocab, token) & special
        )
        # Some vocabularies mark runs of white space as special, which steer nothing.
        return [text for text in texts if text.strip(" \t\r\n▁")]

    def _metadata(self, key: str) -> str:
        buffer = ctypes.create_string_buffer(256)
        llama.llama_model_meta_val_str(self.handle, key.encode(), buffer, len(buffer))
        return buffer.value.decode(errors="replace")

    def _describe(self, load: Load) -> ModelInfo:
        # The log is the only place where llama.cpp says what it really offloaded.
        log = "\n".join(text for _, text in _log)
        devices = re.findall(r"using device \S+ \((.+)\) \(", log)
        offloaded = re.search(r"offloaded (\d+)/\d+ layers", log)
        layers_offloaded = int(offloaded[1]) if offloaded and devices else 0
        file_type = llama.llama_ftype_name(llama.llama_model_ftype(self.handle)).decode()
        trained_context = llama.llama_model_n_ctx_train(self.handle) or load.options.context
        return ModelInfo(
            name=self._metadata("general.name") or load.path.stem,
            architecture=self._metadata("general.architecture"),
            parameters=llama.llama_model_n_params(self.handle),
            quantization=re.sub(r" - (\w)\w+", r"_\1", file_type),
            context=min(load.options.context, trained_context),
            layers=llama.llama_model_n_layer(self.handle) + 1,
            layers_offloaded=layers_offloaded,
            device=", ".join(devices) if layers_offloaded else "CPU",
        )
