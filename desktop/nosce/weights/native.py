"""The calls into llama.cpp that conversion makes. They can abort, so they belong in a worker."""

import ctypes
import os
import re
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import llama_cpp

from nosce.engine import backends
from nosce.errors import NosceError
from nosce.progress import OnProgress, Progress, ignore

_TENSOR_COUNT = re.compile(r"\[ *(\d+)/ *(\d+)\]")


@contextmanager
def _listening(on_line: Callable[[str], None]) -> Iterator[list[str]]:
    """Pass llama.cpp's log to ``on_line``, and keep it."""
    lines: list[str] = []

    def listen(_level: int, text: bytes, _data: object) -> None:
        lines.append(text.decode(errors="replace").strip())
        on_line(lines[-1])

    callback = llama_cpp.llama_log_callback(listen)
    llama_cpp.llama_log_set(callback, ctypes.c_void_p())
    try:
        backends.start()
        yield lines
    finally:
        llama_cpp.llama_log_set(llama_cpp.llama_log_callback(), ctypes.c_void_p())


def _cause(log: list[str]) -> str:
    faults = [line for line in log if "error" in line or "failed" in line]
    return faults[0] if faults else "it gave no reason"


def quantize(source: Path, target: Path, quant: str, on_progress: OnProgress) -> None:
    def report(line: str) -> None:
        if count := _TENSOR_COUNT.match(line):
            on_progress(Progress("Quantizing", int(count[1]), int(count[2])))

    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quant}")
    # On Windows it cannot write to a path that is outside the system's code page.
    read, written = os.fsencode(source.absolute()), target.with_name("quantizing.gguf")
    with _listening(report) as log, chdir(target.parent):
        failed = llama_cpp.llama_model_quantize(read, written.name.encode(), ctypes.byref(settings))
    if failed:
        raise NosceError(f"llama.cpp could not quantize it ({_cause(log)})")
    written.replace(target)


class NativeVocabulary:
    def __init__(self, vocabulary: llama_cpp.llama_vocab_p) -> None:
        self._vocabulary = vocabulary

    def tokenize(self, text: str) -> list[int]:
        """Special tokens in the text are read as such, and none is added."""
        data = text.encode()
        tokens = (llama_cpp.llama_token * (4 * len(data) + 4))()
        count = llama_cpp.llama_tokenize(
            self._vocabulary, data, len(data), tokens, len(tokens), False, True
        )
        return list(tokens[:count])

    def ends_reply(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocabulary, token))


@contextmanager
def open_vocabulary(path: Path) -> Iterator[NativeVocabulary]:
    settings = llama_cpp.llama_model_default_params()
    settings.vocab_only = True
    with _listening(ignore) as log:
        model = llama_cpp.llama_model_load_from_file(os.fsencode(path), settings)
    if not model:
        raise NosceError(f"llama.cpp could not read the converted file ({_cause(log)})")
    try:
        vocabulary = llama_cpp.llama_model_get_vocab(model)
        assert vocabulary is not None
        yield NativeVocabulary(vocabulary)
    finally:
        llama_cpp.llama_model_free(model)
