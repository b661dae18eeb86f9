import json

import gguf
import numpy as np
import pytest

from nosce.errors import NosceError
from nosce.weights import catalogue
from nosce.weights.convert import convert
from nosce.weights.native import open_vocabulary
from nosce.weights.sources import FolderSource
from support import conversion
from support.conversion import TEXTS, edit_json, write_checkpoint

LLAMA3_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
# As in the tokenizer.json of Llama 3, Qwen 2 and Mistral NeMo.
LLAMA3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN2_SPLIT = LLAMA3_SPLIT.replace("{1,3}", "")
TEKKEN_SPLIT = (
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+"
    r"|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*"
    r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
SEQUENCES = [np.random.default_rng(0).integers(4, 500, 100).tolist()]


def converted(folder, quant="F32"):
    target = folder.parent / "out.gguf"
    convert(FolderSource(folder), "Tiny", quant, target, lambda _: None)
    return target


def metadata(path, key):
    return gguf.GGUFReader(path).fields[key].contents()


def test_the_test_model_agrees_with_transformers(small_model):
    repository = next(e.repository for e in catalogue() if e.name == small_model.name)
    prompts, ids = conversion.chat_sequences(repository)
    assert conversion.gguf_tokens(small_model.path, prompts) == ids

    found = conversion.agreement(
        conversion.reference_logits(repository, ids[:3]),
        conversion.gguf_logits(small_model.path, ids[:3]),
    )
    assert found.same_top > 0.9
    assert found.divergence < 0.02


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"tie_word_embeddings": True, "dtype": "float16"},
        {"num_key_value_heads": 2, "head_dim": 32, "dtype": "bfloat16", "shard": "60KB"},
        {"attention_bias": True, "mlp_bias": True, "num_key_value_heads": 1},
        {"rope_parameters": LLAMA3_ROPE},
        {"rope_parameters": {"rope_type": "linear", "rope_theta": 500.0, "factor": 4.0}},
    ],
    ids=["plain", "tied", "sharded-gqa", "biases", "llama3-rope", "linear-rope"],
)
def test_logits_agree_with_transformers(tmp_path, design):
    folder = write_checkpoint(tmp_path / "model", **design)
    found = conversion.agreement(
        conversion.reference_logits(folder, SEQUENCES),
        conversion.gguf_logits(converted(folder), SEQUENCES),
    )
    assert found.largest_difference < 0.05


def test_rope_settings_in_the_older_layout_give_the_same_file(tmp_path):
    folder = write_checkpoint(tmp_path / "model", rope_parameters=LLAMA3_ROPE)
    expected = converted(folder).read_bytes()
    scaling = {key: value for key, value in LLAMA3_ROPE.items() if key != "rope_theta"}
    edit_json(folder / "config.json", rope_parameters=None, rope_scaling=scaling, rope_theta=500)
    assert converted(folder).read_bytes() == expected


@pytest.mark.parametrize(
    ("make", "arguments", "pre"),
    [
        (conversion.byte_level_tokenizer, (), "gpt-2"),
        (conversion.byte_level_tokenizer, (LLAMA3_SPLIT, True), "llama-bpe"),
        (conversion.byte_level_tokenizer, (LLAMA3_SPLIT,), "dbrx"),
        (conversion.byte_level_tokenizer, (QWEN2_SPLIT,), "qwen2"),
        (conversion.byte_level_tokenizer, (TEKKEN_SPLIT, True), "tekken"),
        (conversion.sentencepiece_tokenizer, (True,), "default"),
        (conversion.sentencepiece_tokenizer, (False,), "default"),
    ],
    ids=["gpt-2", "llama-bpe", "dbrx", "qwen2", "tekken", "legacy-spm", "metaspace-spm"],
)
def test_token_ids_agree_with_the_original(checkpoint, make, arguments, pre):
    tokenizer = make(*arguments)
    tokenizer.save(str(checkpoint / "tokenizer.json"))
    path = converted(checkpoint)
    texts = [f"<s>{text}</s><|turn|>again" for text in TEXTS]
    assert metadata(path, "tokenizer.ggml.pre") == pre
    assert conversion.gguf_tokens(path, texts) == [tokenizer.encode(text).ids for text in texts]


def test_every_end_token_of_the_generation_config_ends_a_reply(checkpoint):
    with open_vocabulary(converted(checkpoint)) as vocabulary:
        assert not vocabulary.ends_reply(3)
    edit_json(checkpoint / "generation_config.json", eos_token_id=[2, 3])
    with open_vocabulary(converted(checkpoint)) as vocabulary:
        assert [token for token in range(512) if vocabulary.ends_reply(token)] == [2, 3]


def test_the_template_file_wins_over_the_one_in_the_settings(checkpoint):
    named = [{"name": "tools", "template": "no"}, {"name": "default", "template": "yes"}]
    edit_json(checkpoint / "tokenizer_config.json", chat_template=named)
    assert metadata(converted(checkpoint), "tokenizer.chat_template") == conversion.TEMPLATE
    (checkpoint / "chat_template.jinja").unlink()
    assert metadata(converted(checkpoint), "tokenizer.chat_template") == "yes"


@pytest.mark.parametrize("quant", ["F16", "BF16", "Q8_0", "Q4_0", "Q4_K_M"])
def test_each_format_is_labelled_and_runs(checkpoint, quant):
    path = converted(checkpoint, quant)
    assert metadata(path, "general.file_type") == gguf.LlamaFileType[f"MOSTLY_{quant}"]
    ours = conversion.gguf_logits(path, SEQUENCES)
    theirs = conversion.reference_logits(checkpoint, SEQUENCES)
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > (0.7 if "4" in quant else 0.99)


@pytest.mark.parametrize(
    ("file", "changes", "cause"),
    [
        ("config.json", {"model_type": "qwen3"}, "architecture is qwen3"),
        ("config.json", {"architectures": ["LlamaModel"]}, "it is a LlamaModel"),
        ("config.json", {"auto_map": {"AutoModelForCausalLM": "own.Model"}}, "code of its own"),
        ("config.json", {"quantization_config": {"bits": 4}}, "already quantized"),
        ("config.json", {"hidden_act": "gelu"}, "activation is gelu"),
        ("config.json", {"rope_scaling": {"type": "dynamic"}}, "dynamic RoPE"),
        ("config.json", {"hidden_size": "wide"}, "no usable hidden_size"),
        ("config.json", {"num_hidden_layers": 3}, "layers.2.* is missing"),
        ("config.json", {"num_hidden_layers": 1}, "layers.1.* does not use"),
        ("config.json", {"intermediate_size": 128}, "has the shape"),
        ("config.json", {"vocab_size": 300}, "500 tokens and its weights 300"),
        ("config.json", {"tie_word_embeddings": True}, "embeddings that differ"),
        ("tokenizer.json", {"pre_tokenizer": {"type": "Whitespace"}}, "splits text by rules"),
        ("tokenizer.json", {"normalizer": {"type": "Lowercase"}}, "differently from llama.cpp"),
        ("tokenizer.json", {"model": {"type": "Unigram"}}, "Unigram kind"),
        ("generation_config.json", {"eos_token_id": [2, 3, 10, 11]}, "ends replies with"),
    ],
)
def test_what_cannot_be_converted_faithfully_is_refused(checkpoint, file, changes, cause):
    edit_json(checkpoint / file, **changes)
    with pytest.raises(NosceError, match=cause):
        converted(checkpoint)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("config.json", "no config.json"),
        ("chat_template.jinja", "not a chat model"),
        ("tokenizer.json", "no tokenizer.json"),
        ("model.safetensors", "no model.safetensors"),
    ],
)
def test_a_missing_file_is_named(checkpoint, file, cause):
    (checkpoint / file).unlink()
    with pytest.raises(NosceError, match=cause):
        converted(checkpoint)


@pytest.mark.parametrize("kept", [0, 100, -1])
def test_cut_short_weights_are_named(checkpoint, kept):
    weights = checkpoint / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:kept])
    with pytest.raises(NosceError, match="cut short"):
        converted(checkpoint)


@pytest.mark.parametrize(("value", "cause"), [(np.nan, "not numbers"), (1e6, "not fit in F16")])
def test_weights_that_would_be_lost_are_refused(checkpoint, value, cause):
    from safetensors.numpy import load_file, save_file

    tensors = {name: t.copy() for name, t in load_file(checkpoint / "model.safetensors").items()}
    tensors["lm_head.weight"][5, 5] = value
    save_file(tensors, checkpoint / "model.safetensors")
    with pytest.raises(NosceError, match=cause):
        converted(checkpoint, "F16")


def test_a_shard_outside_the_folder_is_not_read(checkpoint):
    (checkpoint / "model.safetensors").rename(checkpoint.parent / "elsewhere.safetensors")
    index = {"weight_map": {"lm_head.weight": "../elsewhere.safetensors"}}
    (checkpoint / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(NosceError, match="is missing"):
        converted(checkpoint)
