"""Converts a Llama-architecture safetensors model to GGUF. Runs in the conversion worker.

Its errors are clauses about the model ("it has no ..."), which ``job`` makes into sentences.
"""

import math
from pathlib import Path

import gguf
import numpy as np

from nosce.errors import NosceError
from nosce.progress import OnProgress, Progress
from nosce.weights.architecture import Llama, Slot
from nosce.weights.checkpoint import StoredTensor, list_tensors, weight_files
from nosce.weights.download import require_space
from nosce.weights.formats import FLOAT_FORMATS
from nosce.weights.sources import Source, read_json
from nosce.weights.vocabulary import Vocabulary

_FILE_TYPES = {
    "F32": gguf.LlamaFileType.ALL_F32,
    "F16": gguf.LlamaFileType.MOSTLY_F16,
    "BF16": gguf.LlamaFileType.MOSTLY_BF16,
}
_F16_MAX = float(np.finfo(np.float16).max)


def convert(source: Source, title: str, quant: str, target: Path, on_progress: OnProgress) -> None:
    """Write ``target``, and working files beside it. The same input gives the same bytes."""
    if "config.json" not in source.names:
        if any(name.endswith(".gguf") for name in source.names):
            raise NosceError(
                "no GGUF file in it is named like a chat model, as against a draft or a projector. "
                "To try one anyway, add it by its path on this computer"
            )
        raise NosceError("it has no config.json, so it is not a safetensors model")
    config = read_json(source, "config.json")
    model = Llama(config)
    vocabulary = Vocabulary(source, config, model.vocabulary_size)
    files = weight_files(source)

    # Whatever can be refused without the weights is refused before they are downloaded.
    trial = target.with_name("vocabulary.gguf")
    writer = _writer(trial, title, model, vocabulary)
    _write_header(writer)
    writer.close()
    vocabulary.verify(trial)

    tensors = _match(model, list_tensors(source.fetch(files)))
    # The quantizer reads the weights in their own format, so that they are rounded only once.
    formats = {stored.format for slot, stored in tensors if len(slot.shape) > 1}
    lossless = formats.pop() if len(formats) == 1 else "F32"
    direct = quant in FLOAT_FORMATS
    floats, kind = (target, quant) if direct else (target.with_name("floats.gguf"), lossless)
    weights = sum(math.prod(slot.shape) for slot, _ in tensors)
    bytes_each = (4 if kind == "F32" else 2) + (0 if direct else 1.1)
    require_space(target.parent, int(weights * bytes_each))

    _write_weights(_writer(floats, title, model, vocabulary), model, tensors, kind, on_progress)
    if not direct:
        from nosce.weights.native import quantize

        quantize(floats, target, quant, on_progress)


def _match(model: Llama, stored: dict[str, StoredTensor]) -> list[tuple[Slot, StoredTensor]]:
    slots = model.slots()
    if model.tied and "lm_head.weight" in stored:
        head = stored.pop("lm_head.weight")
        table = stored.setdefault("model.embed_tokens.weight", head)
        if not np.array_equal(head.read(), table.read()):
            raise NosceError("its config.json ties the output layer to embeddings that differ")
    for slot in slots:
        if slot.stored_name not in stored:
            raise NosceError(f"its tensor {slot.stored_name} is missing")
        if (shape := stored[slot.stored_name].shape) != slot.shape:
            raise NosceError(
                f"its tensor {slot.stored_name} has the shape {shape}, "
                f"where config.json implies {slot.shape}"
            )
    for name in sorted(stored.keys() - {slot.stored_name for slot in slots}):
        # Old checkpoints store the RoPE frequencies, which follow from the settings.
        if not name.endswith("rotary_emb.inv_freq"):
            raise NosceError(f"it has a tensor, {name}, that the Llama architecture does not use")
    return [(slot, stored[slot.stored_name]) for slot in slots]


def _writer(path: Path, title: str, model: Llama, vocabulary: Vocabulary) -> gguf.GGUFWriter:
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_name(title)
    model.describe(writer)
    vocabulary.describe(writer)
    return writer


def _write_header(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()


def _write_weights(
    writer: gguf.GGUFWriter,
    model: Llama,
    tensors: list[tuple[Slot, StoredTensor]],
    kind: str,
    on_progress: OnProgress,
) -> None:
    def type_of(shape: tuple[int, ...]) -> gguf.GGMLQuantizationType:
        # llama.cpp wants norms and biases in full precision.
        return gguf.GGMLQuantizationType[kind if len(shape) > 1 else "F32"]

    def declare(name: str, shape: tuple[int, ...]) -> None:
        size = math.prod(shape) * gguf.GGML_QUANT_SIZES[type_of(shape)][1]
        writer.add_tensor_info(name, shape, np.dtype(np.float32), size, type_of(shape))

    writer.add_file_type(_FILE_TYPES[kind])
    for slot, _ in tensors:
        declare(slot.gguf_name, slot.shape)
    if (factors := model.rope_factors()) is not None:
        declare("rope_freqs.weight", factors.shape)
    _write_header(writer)
    for done, (slot, stored) in enumerate(tensors):
        on_progress(Progress("Converting", done, len(tensors)))
        values = slot.arrange(stored.read())
        largest = max(float(values.max()), -float(values.min()))
        if not math.isfinite(largest):
            raise NosceError(f"its tensor {slot.stored_name} holds values that are not numbers")
        if type_of(slot.shape).name == "F16" and largest > _F16_MAX:
            raise NosceError(f"its tensor {slot.stored_name} does not fit in F16. Choose BF16")
        writer.write_tensor_data(gguf.quantize(values, type_of(slot.shape)))
    if factors is not None:
        writer.write_tensor_data(factors)
    writer.close()
