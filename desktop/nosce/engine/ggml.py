"""ggml's list of devices, which llama-cpp-python does not wrap. Worker process only."""

import ctypes
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp._ctypes_extensions import load_shared_library

from nosce.engine.devices import Device
from nosce.workers import Link

_GPU, _INTEGRATED_GPU = 1, 2


def _bind(library: str, name: str, result: Any, *arguments: Any) -> Any:
    # Windows finds a function only in the library that defines it.
    folder = Path(llama_cpp.llama_cpp._base_path)
    function = getattr(load_shared_library(library, folder), f"ggml_backend_{name}")
    function.restype, function.argtypes = result, arguments
    return function


_count = _bind("ggml", "dev_count", c_size_t)
_get = _bind("ggml", "dev_get", c_void_p, c_size_t)
_kind = _bind("ggml-base", "dev_type", c_int, c_void_p)
_description = _bind("ggml-base", "dev_description", c_char_p, c_void_p)
_memory = _bind("ggml-base", "dev_memory", None, c_void_p, c_void_p, c_void_p)
_backend = _bind("ggml-base", "dev_backend_reg", c_void_p, c_void_p)
_backend_name = _bind("ggml-base", "reg_name", c_char_p, c_void_p)


def gpus() -> tuple[Device, ...]:
    """Starts the GPU back end, and so its driver."""
    llama_cpp.llama_backend_init()
    handles = (_get(index) for index in range(_count()))
    return tuple(_device(each) for each in handles if _kind(each) in (_GPU, _INTEGRATED_GPU))


def probe(link: Link) -> None:
    link.send(gpus())


def _device(handle: int) -> Device:
    free, total = c_size_t(), c_size_t()
    _memory(handle, ctypes.byref(free), ctypes.byref(total))
    backend = _backend_name(_backend(handle)).decode()
    metal = backend == "MTL"
    return Device(
        name=_description(handle).decode(errors="replace").strip(),
        backend="Metal" if metal else backend,
        total=total.value,
        free=free.value,
        # ggml calls Apple silicon a discrete GPU.
        integrated=metal or _kind(handle) == _INTEGRATED_GPU,
    )
