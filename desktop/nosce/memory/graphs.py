"""A small model as an ONNX graph with its tokenizer, which runs without PyTorch.

It gives the same numbers, in a fraction of the time and memory. Only ``place`` is for use outside
the encoder's process.
"""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

_FORMAT = 1
_GRAPH, _TOKENIZER, _NOTES = "model.onnx", "tokenizer.json", "notes.json"
_INPUTS = ("input_ids", "attention_mask")
# Enough to share the cost of reading the weights among short texts, and few enough for the cache.
_BATCH_TOKENS = 256


def place(models_dir: Path, source: Path) -> Path:
    """Where the graph of this folder's model belongs. It changes with any of its files."""
    files = sorted(path for path in source.rglob("*") if path.is_file())
    stamps = [(path.name, path.stat().st_size, int(path.stat().st_mtime)) for path in files]
    digest = hashlib.sha256(ascii((_FORMAT, stamps)).encode()).hexdigest()
    return models_dir / "encoders" / "graphs" / f"{source.name}.{digest[:16]}"


class Graph:
    """``notes`` is what its maker kept with it."""

    def __init__(self, folder: Path) -> None:
        # Otherwise ONNX Runtime makes an identifier for this computer, and reports to its makers.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        # Its threads would spin on cores that llama.cpp needs.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            folder / _GRAPH, options, ["CPUExecutionProvider"]
        )
        self.tokenizer = Tokenizer.from_str((folder / _TOKENIZER).read_text("utf-8"))
        self.notes = json.loads((folder / _NOTES).read_text("utf-8"))

    def run(self, texts: Sequence[Sequence[int]]) -> list[NDArray[np.float32]]:
        """The output for each text's tokens. Those of like length share a batch."""
        found: dict[int, NDArray[np.float32]] = {}
        for batch in _batches([*map(len, texts)]):
            ids, mask = np.zeros((2, len(batch), len(texts[batch[-1]])), np.int64)
            for row, number in enumerate(batch):
                ids[row, : len(texts[number])], mask[row, : len(texts[number])] = texts[number], 1
            [output] = self._session.run(None, dict(zip(_INPUTS, (ids, mask), strict=True)))
            found.update(zip(batch, output, strict=True))
        return [found[number] for number in range(len(texts))]


def make(
    folder: Path,
    model: Any,
    forward: Callable[[dict[str, Any]], Any],
    tokenizer: Any,
    most_tokens: int,
    notes: object = None,
    agrees: Callable[[Graph], bool] = lambda graph: True,
) -> None:
    """Trace ``forward``, which runs the PyTorch ``model``. Nothing is kept unless it ``agrees``."""
    import torch

    class Traced(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, *inputs: Any) -> Any:
            return forward(dict(zip(_INPUTS, inputs, strict=True)))

    sample = tokenizer(["A text", "And one that is longer"], padding=True, return_tensors="pt")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "making.lock"), contextlib.ExitStack() as leaving:
        for outdated in folder.parent.iterdir():
            if outdated.stem == folder.stem:
                shutil.rmtree(outdated, ignore_errors=True)
        (partial := folder.with_suffix(".partial")).mkdir()
        leaving.callback(shutil.rmtree, partial, ignore_errors=True)
        torch.onnx.export(
            Traced().eval(),
            tuple(sample[name] for name in _INPUTS),
            str(partial / _GRAPH),
            input_names=[*_INPUTS],
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in _INPUTS},
            dynamo=False,  # The newer exporter reads Python source, which a bundle lacks.
        )
        tokenizer.backend_tokenizer.no_padding()
        tokenizer.backend_tokenizer.enable_truncation(most_tokens)
        (partial / _TOKENIZER).write_text(tokenizer.backend_tokenizer.to_str(), "utf-8")
        (partial / _NOTES).write_text(json.dumps(notes), "utf-8")
        if not agrees(Graph(partial)):
            raise ValueError("its graph gives other numbers")
        partial.rename(folder)


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for number in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[number] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch
