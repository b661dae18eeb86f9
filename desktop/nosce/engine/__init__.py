"""The llama.cpp worker process, and the client through which the rest of Nosce uses it."""

from nosce.engine.client import LlamaEngine, can_think
from nosce.engine.devices import Device, detect_devices
from nosce.engine.protocol import EngineOptions
from nosce.engine.setbacks import forget_setbacks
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
    leaving_for,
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
    "can_think",
    "detect_devices",
    "forget_setbacks",
    "leaving_for",
]
