"""The Llama architecture: its settings, and what llama.cpp calls each of its tensors."""

import math
from dataclasses import dataclass
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from nosce.errors import NosceError


@dataclass(frozen=True)
class Slot:
    """A tensor that the model must have. ``rotary_heads`` is 0 unless RoPE acts on its output."""

    stored_name: str
    gguf_name: str
    shape: tuple[int, ...]
    rotary_heads: int = 0

    def arrange(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """transformers rotates a head's two halves; llama.cpp rotates neighbouring pairs."""
        if not self.rotary_heads:
            return values
        halves = values.reshape(self.rotary_heads, 2, -1, *self.shape[1:])
        return halves.swapaxes(1, 2).reshape(self.shape)


class Llama:
    """The contents of config.json, with transformers' defaults. Refuses all other designs."""

    def __init__(self, config: dict[str, Any]) -> None:
        _check_supported(config)
        self._config = config
        self.vocabulary_size = self._size("vocab_size")
        self._width = self._size("hidden_size")
        self._inner_width = self._size("intermediate_size")
        self._layers = self._size("num_hidden_layers")
        self._context = self._size("max_position_embeddings", 2048)
        self._heads = self._size("num_attention_heads")
        self._kv_heads = self._size("num_key_value_heads", self._heads)
        self._head_width = self._size("head_dim", self._width // self._heads)
        # transformers 5 moved rope_theta and rope_scaling into rope_parameters.
        self._rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
        self._theta = float(self._rope.get("rope_theta") or config.get("rope_theta") or 10_000)
        self._scaling = self._rope.get("rope_type") or self._rope.get("type") or "default"
        if self._scaling not in ("default", "linear", "llama3"):
            raise NosceError(f"it uses {self._scaling} RoPE scaling, which Nosce cannot convert")
        if {part.get("partial_rotary_factor") or 1 for part in (config, self._rope)} != {1}:
            raise NosceError("it uses partial rotary embeddings, which Nosce cannot convert")

    def _size(self, key: str, default: int | None = None) -> int:
        value = self._config.get(key) or default
        if not isinstance(value, int) or value <= 0:
            raise NosceError(f"its config.json has no usable {key}")
        return value

    @property
    def tied(self) -> bool:
        """Whether the output layer is the embedding table."""
        return bool(self._config.get("tie_word_embeddings"))

    def slots(self) -> list[Slot]:
        table = (self.vocabulary_size, self._width)
        slots = [
            Slot("model.embed_tokens.weight", "token_embd.weight", table),
            Slot("model.norm.weight", "output_norm.weight", (self._width,)),
        ]
        if not self.tied:
            slots.append(Slot("lm_head.weight", "output.weight", table))
        for layer in range(self._layers):
            slots += self._layer_slots(f"model.layers.{layer}", f"blk.{layer}")
        return slots

    def _layer_slots(self, stored: str, block: str) -> list[Slot]:
        width, inner = self._width, self._inner_width
        queries, keys = self._heads * self._head_width, self._kv_heads * self._head_width
        slots = [
            Slot(f"{stored}.input_layernorm.weight", f"{block}.attn_norm.weight", (width,)),
            Slot(f"{stored}.post_attention_layernorm.weight", f"{block}.ffn_norm.weight", (width,)),
        ]
        for theirs, ours, shape, heads in (
            ("self_attn.q_proj", "attn_q", (queries, width), self._heads),
            ("self_attn.k_proj", "attn_k", (keys, width), self._kv_heads),
            ("self_attn.v_proj", "attn_v", (keys, width), 0),
            ("self_attn.o_proj", "attn_output", (width, queries), 0),
            ("mlp.gate_proj", "ffn_gate", (inner, width), 0),
            ("mlp.up_proj", "ffn_up", (inner, width), 0),
            ("mlp.down_proj", "ffn_down", (width, inner), 0),
        ):
            slots.append(Slot(f"{stored}.{theirs}.weight", f"{block}.{ours}.weight", shape, heads))
            if self._config.get("mlp_bias" if theirs.startswith("mlp") else "attention_bias"):
                slots.append(
                    Slot(f"{stored}.{theirs}.bias", f"{block}.{ours}.bias", shape[:1], heads)
                )
        return slots

    def rope_factors(self) -> NDArray[np.float32] | None:
        """How many times slower Llama 3's scaling turns each pair; None for other models."""
        if self._scaling != "llama3":
            return None
        low, high = self._rope["low_freq_factor"], self._rope["high_freq_factor"]
        trained = self._rope.get("original_max_position_embeddings", self._context)
        exponents = np.arange(0, self._head_width, 2) / self._head_width
        turns = trained / (2 * math.pi * self._theta**exponents)
        kept = np.clip((turns - low) / (high - low), 0, 1) if high > low else 1.0 * (turns > high)
        return np.asarray(1 / (kept + (1 - kept) / self._rope["factor"]), np.float32)

    def describe(self, writer: gguf.GGUFWriter) -> None:
        writer.add_vocab_size(self.vocabulary_size)
        writer.add_context_length(self._context)
        writer.add_embedding_length(self._width)
        writer.add_feed_forward_length(self._inner_width)
        writer.add_block_count(self._layers)
        writer.add_head_count(self._heads)
        writer.add_head_count_kv(self._kv_heads)
        writer.add_key_length(self._head_width)
        writer.add_value_length(self._head_width)
        writer.add_layer_norm_rms_eps(float(self._config.get("rms_norm_eps", 1e-6)))
        writer.add_rope_dimension_count(self._head_width)
        writer.add_rope_freq_base(self._theta)
        if self._scaling == "linear":
            writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
            writer.add_rope_scaling_factor(float(self._rope["factor"]))


def _check_supported(config: dict[str, Any]) -> None:
    classes = config.get("architectures") or ["LlamaForCausalLM"]
    if (kind := config.get("model_type")) != "llama":
        reason = f"its architecture is {kind or 'not stated'}, and Nosce converts only Llama"
    elif classes[0].lower() != "llamaforcausallm":
        reason = f"it is a {classes[0]}, and Nosce converts only LlamaForCausalLM"
    elif "AutoModelForCausalLM" in (config.get("auto_map") or {}):
        reason = "it is defined by code of its own, which Nosce does not run"
    elif config.get("quantization_config"):
        reason = "it is already quantized, in a format that llama.cpp does not read"
    elif (activation := config.get("hidden_act", "silu")) not in ("silu", "swish"):
        reason = f"its activation is {activation}, where llama.cpp would use SiLU"
    else:
        return
    raise NosceError(f"{reason}. Add a GGUF file of it instead")
