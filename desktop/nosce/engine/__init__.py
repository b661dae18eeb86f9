"""The llama.cpp worker process, and the client through which the rest of Nosce uses it."""

from nosce.engine.client import LlamaEngine
from nosce.engine.devices import Device, detect_devices
from nosce.engine.protocol import EngineOptions
from nosce.engine.types import (
    Completion,
    Engine,
    Message,
    ModelInfo,
    Priority,
    PromptTooLong,
    Request,
    Role,
    Sampling,
)

__all__ = [
    "Completion",
    "Device",
    "Engine",
    "EngineOptions",
    "LlamaEngine",
    "Message",
    "ModelInfo",
    "Priority",
    "PromptTooLong",
    "Request",
    "Role",
    "Sampling",
    "detect_devices",
]
