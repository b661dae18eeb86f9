"""Reads safetensors files a tensor at a time. The safetensors package needs torch for bfloat16."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nosce.errors import NosceError
from nosce.weights.sources import Source, read_json

_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_SINGLE, _INDEX = "model.safetensors", "model.safetensors.index.json"
_MAX_HEADER_BYTES = 100_000_000  # The format's own limit.


@dataclass(frozen=True)
class StoredTensor:
    path: Path
    offset: int
    format: str
    shape: tuple[int, ...]

    def read(self) -> NDArray[np.float32]:
        stored = np.fromfile(
            self.path, _STORED_AS[self.format], math.prod(self.shape), offset=self.offset
        ).reshape(self.shape)
        if self.format != "BF16":
            return stored.astype(np.float32, copy=False)
        wide = stored.astype(np.uint32)
        wide <<= 16
        return wide.view(np.float32)


def weight_files(source: Source) -> list[str]:
    if _SINGLE in source.names:
        return [_SINGLE]
    shards = sorted(set(read_json(source, _INDEX).get("weight_map", {}).values()))
    if not shards:
        raise NosceError(
            f"it has no {_SINGLE}. Nosce does not read pickled weights (.bin, .pth), "
            "which can run code"
        )
    if missing := [shard for shard in shards if shard not in source.names]:
        raise NosceError(f"its file {missing[0]} is missing")
    return shards


def list_tensors(paths: list[Path]) -> dict[str, StoredTensor]:
    return {name: tensor for path in paths for name, tensor in _list_file(path).items()}


def _list_file(path: Path) -> dict[str, StoredTensor]:
    size = path.stat().st_size
    damaged = NosceError(f"its {path.name} is cut short or is not a safetensors file")
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        if length > min(size, _MAX_HEADER_BYTES):
            raise damaged
        try:
            header = json.loads(file.read(length))
        except ValueError:
            raise damaged from None
    header.pop("__metadata__", None)
    tensors = {}
    for name, entry in header.items():
        kind, shape, (start, end) = entry["dtype"], tuple(entry["shape"]), entry["data_offsets"]
        if kind not in _STORED_AS:
            raise NosceError(f"its tensor {name} is {kind}, not F32, F16 or BF16")
        expected = math.prod(shape) * np.dtype(_STORED_AS[kind]).itemsize
        if 8 + length + end > size or end - start != expected:
            raise damaged
        tensors[name] = StoredTensor(path, 8 + length + start, kind, shape)
    return tensors
