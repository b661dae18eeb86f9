"""Starts llama.cpp, choosing among the back ends of a portable build. Worker process only."""

import ctypes
import os
import sys
from ctypes import c_char_p, c_size_t
from functools import cache
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp._ctypes_extensions import load_shared_library

_FOLDER = Path(llama_cpp.llama_cpp._base_path)


def bind(library: str, name: str, result: Any, *arguments: Any) -> Any:
    """One of ggml's functions that llama-cpp-python does not wrap."""
    # Windows finds a function only in the library that defines it. Elsewhere the wheel has ggml
    # under two names, and only a look-up through llama finds the copy that llama uses.
    function = getattr(_library(library if sys.platform == "win32" else "llama"), name)
    function.restype, function.argtypes = result, arguments
    return function


@cache
def start() -> None:
    """A native build has its back ends linked in. A portable one has a library for each kind of
    processor, of which ggml takes the best, and in ``gpu/`` those that need a driver to load."""
    if not bind("ggml", "ggml_backend_reg_count", c_size_t)():
        # On Windows this takes UTF-8, where ggml_backend_load takes the system's code page.
        load_all = bind("ggml", "ggml_backend_load_all_from_path", None, c_char_p)
        if "GGML_DISABLE_VULKAN" not in os.environ:
            load_all(os.fsencode(_FOLDER / "gpu"))
        load_all(os.fsencode(_FOLDER))
    llama_cpp.llama_backend_init()


@cache
def _library(name: str) -> ctypes.CDLL:
    library: ctypes.CDLL = load_shared_library(name, _FOLDER)
    return library
