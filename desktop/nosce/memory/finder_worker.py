"""The answer finder's side of the encoder's process."""

from collections.abc import Sequence
from functools import cache
from typing import Any

_MOST_TOKENS = 384
_LONGEST_ANSWER = 30


def find(folder: str, question: str, passages: Sequence[str]) -> list[tuple[int, int] | None]:
    return [_find(*_load(folder), question, passage) for passage in passages]


@cache
def _load(folder: str) -> tuple[Any, Any]:
    from transformers import AutoTokenizer, RobertaForQuestionAnswering

    model = RobertaForQuestionAnswering.from_pretrained(folder, use_safetensors=True)
    return AutoTokenizer.from_pretrained(folder), model


def _find(tokenizer: Any, model: Any, question: str, passage: str) -> tuple[int, int] | None:
    """The best span, unless the first token, which stands for no answer, scores higher."""
    import torch

    options = {"truncation": True, "max_length": _MOST_TOKENS, "return_offsets_mapping": True}
    inputs = tokenizer(question, passage, return_tensors="pt", **options)
    offsets = inputs.pop("offset_mapping")[0].tolist()
    with torch.inference_mode():
        output = model(**inputs)
    scores = output.start_logits[0, :, None] + output.end_logits[0, None]
    inside = torch.tensor([part == 1 for part in inputs.sequence_ids()])
    allowed = (inside[:, None] & inside[None]).triu().tril(_LONGEST_ANSWER)
    allowed[0, 0] = True
    first, last = divmod(int(scores.masked_fill(~allowed, -torch.inf).argmax()), len(offsets))
    return (offsets[first][0], offsets[last][1]) if first else None
