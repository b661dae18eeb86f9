"""Tiny random Llama checkpoints, and the comparison of a GGUF file with transformers."""

import json
from contextlib import closing
from dataclasses import dataclass

import numpy as np

TEXTS = [
    "The capital of France is Paris, and the capital of Japan is Tokyo.",
    "What is 4821 * 937? It's 4,517,277; I'd say we're 99.5% sure. DON'T guess!",
    "def fib(n):\n    if n < 2:\n\t\treturn n\n    return fib(n - 1) + fib(n - 2)\n\n\n",
    '{"when": "2031-02-28T23:59:59Z", "tags": ["a_b", "c-d"], "ok": true}',
    "Zażółć gęślą jaźń. Ça coûte 12 €. Größe, mañana, þú.",
    "Съешь же ещё этих мягких французских булок. Γειά σου κόσμε.",
    "我喜欢读书。今日は良い天気ですね。안녕하세요. नमस्ते दुनिया. שלום עולם",
    "Spaces   between,  trailing   \r\n\r\nand emoji: 👩‍🚀 🇧🇷 ½ ² — “quoted”…",
]

TEMPLATE = "{% for m in messages %}<s>{{ m.role }}: {{ m.content }}</s>{% endfor %}"
SPECIAL = ["<unk>", "<s>", "</s>", "<|turn|>"]


def byte_level_tokenizer(pattern=None, ignore_merges=False):
    from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.BPE(ignore_merges=ignore_merges))
    steps = [pre_tokenizers.Split(Regex(pattern), "isolated")] if pattern else []
    steps.append(pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=not pattern))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=500,
        special_tokens=SPECIAL,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(TEXTS, trainer)
    return tokenizer


def sentencepiece_tokenizer(legacy):
    """As transformers stores one: with a normalizer (legacy), or with a Metaspace step."""
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer = pre_tokenizers.Metaspace()
    reserved = SPECIAL + [f"<0x{byte:02X}>" for byte in range(256)]
    trainer = trainers.BpeTrainer(vocab_size=500, special_tokens=reserved, show_progress=False)
    learner.train_from_iterator(TEXTS[:4], trainer)
    learnt = json.loads(learner.to_str())["model"]
    merges = [tuple(pair) for pair in learnt["merges"]]
    tokenizer = Tokenizer(
        models.BPE(learnt["vocab"], merges, unk_token="<unk>", byte_fallback=True)
    )
    tokenizer.add_special_tokens(SPECIAL)
    if legacy:
        steps = [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
        tokenizer.normalizer = normalizers.Sequence(steps)
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    return tokenizer


def write_checkpoint(folder, tokenizer=None, dtype="float32", shard="1GB", **config):
    """Save a two-layer model with transformers itself. ``config`` overrides its settings."""
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    settings = {
        "vocab_size": 512,
        "hidden_size": 64,
        "intermediate_size": 96,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "max_position_embeddings": 512,
    }
    torch.manual_seed(0)
    model = LlamaForCausalLM(LlamaConfig(**settings | config))
    # Large enough that attention is sharp, so that a wrong rotation or bias shows in the logits.
    for name, values in model.named_parameters():
        torch.nn.init.normal_(values, mean=1 if "norm" in name else 0, std=0.2)
    model.to(getattr(torch, dtype)).save_pretrained(folder, max_shard_size=shard)
    (tokenizer or byte_level_tokenizer()).save(str(folder / "tokenizer.json"))
    named = {"bos_token": "<s>", "eos_token": {"content": "</s>"}, "unk_token": "<unk>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(named))
    (folder / "chat_template.jinja").write_text(TEMPLATE)
    return folder


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def open_gguf(path, **settings):
    from llama_cpp import Llama

    from nosce.engine import backends

    backends.start()
    return closing(
        Llama(str(path), n_ctx=512, n_threads=1, n_threads_batch=1, verbose=False, **settings)
    )


def gguf_tokens(path, texts):
    with open_gguf(path, vocab_only=True) as model:
        return [model.tokenize(text.encode(), add_bos=False, special=True) for text in texts]


def gguf_logits(path, sequences):
    rows = []
    with open_gguf(path, logits_all=True) as model:
        for tokens in sequences:
            model.reset()
            model.eval(tokens)
            rows.append(model.scores[: len(tokens)].copy())
    return np.concatenate(rows)


def reference_logits(source, sequences):
    import torch
    from transformers import LlamaForCausalLM

    model = LlamaForCausalLM.from_pretrained(source, dtype=torch.float32)
    with torch.no_grad():
        return np.concatenate([model(torch.tensor([s])).logits[0].numpy() for s in sequences])


def chat_sequences(source):
    """Each text as a user's turn in the model's own template: the prompts, and their ids."""
    from transformers import PreTrainedTokenizerFast

    # AutoTokenizer would rebuild SmolLM2's as GPT-2's, without tokenizer.json's rule for digits.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(source)
    prompts = [
        tokenizer.apply_chat_template(
            [{"role": "user", "content": text}], tokenize=False, add_generation_prompt=True
        )
        for text in TEXTS
    ]
    return prompts, [tokenizer.encode(prompt, add_special_tokens=False) for prompt in prompts]


@dataclass(frozen=True)
class Agreement:
    """Over all positions. ``divergence`` is the mean KL divergence, in nats."""

    same_top: float
    divergence: float
    mean_difference: float
    largest_difference: float


def agreement(reference, converted):
    def log_softmax(logits):
        shifted = logits - logits.max(axis=1, keepdims=True)
        return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))

    expected, found = log_softmax(reference), log_softmax(converted)
    difference = np.abs(reference - converted)
    return Agreement(
        same_top=float((reference.argmax(axis=1) == converted.argmax(axis=1)).mean()),
        divergence=float((np.exp(expected) * (expected - found)).sum(axis=1).mean()),
        mean_difference=float(difference.mean()),
        largest_difference=float(difference.max()),
    )
