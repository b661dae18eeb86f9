"""ggml's lists of devices and tensors, which llama-cpp-python lacks. Worker process only."""

import ctypes
import os
from ctypes import c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path

from nosce.engine.backends import bind, start
from nosce.engine.devices import Device
from nosce.engine.split import parts_beside
from nosce.engine.types import BadModel
from nosce.workers import Link

_GPU, _INTEGRATED_GPU = 1, 2


class _GgufParams(ctypes.Structure):
    _fields_ = (("no_alloc", c_bool), ("context", c_void_p))


_count = bind("ggml", "ggml_backend_dev_count", c_size_t)
_get = bind("ggml", "ggml_backend_dev_get", c_void_p, c_size_t)
_kind = bind("ggml-base", "ggml_backend_dev_type", c_int, c_void_p)
_description = bind("ggml-base", "ggml_backend_dev_description", c_char_p, c_void_p)
_memory = bind("ggml-base", "ggml_backend_dev_memory", None, c_void_p, c_void_p, c_void_p)
_backend = bind("ggml-base", "ggml_backend_dev_backend_reg", c_void_p, c_void_p)
_backend_name = bind("ggml-base", "ggml_backend_reg_name", c_char_p, c_void_p)
_open = bind("ggml-base", "gguf_init_from_file", c_void_p, c_char_p, _GgufParams)
_close = bind("ggml-base", "gguf_free", None, c_void_p)
_tensors = bind("ggml-base", "gguf_get_n_tensors", c_int64, c_void_p)
_tensor_name = bind("ggml-base", "gguf_get_tensor_name", c_char_p, c_void_p, c_int64)
_tensor_size = bind("ggml-base", "gguf_get_tensor_size", c_size_t, c_void_p, c_int64)


def tensor_sizes(path: Path) -> dict[str, int]:
    """In bytes, by name, over all the parts of a split model."""
    return {name: size for part in parts_beside(path) for name, size in _sizes_in(part).items()}


def _sizes_in(path: Path) -> dict[str, int]:
    file = _open(os.fsencode(path), _GgufParams(no_alloc=True))
    if not file:
        raise BadModel(f"Cannot read {path.name}.")
    sizes = {
        _tensor_name(file, index).decode(errors="replace"): _tensor_size(file, index)
        for index in range(_tensors(file))
    }
    _close(file)
    return sizes


def gpus() -> tuple[Device, ...]:
    """Starts the GPU back end, and so its driver."""
    start()
    handles = (_get(index) for index in range(_count()))
    return tuple(_device(each) for each in handles if _kind(each) in (_GPU, _INTEGRATED_GPU))


def probe(link: Link) -> None:
    link.receive()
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
