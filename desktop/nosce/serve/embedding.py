"""Embeddings from the memory's encoder, in OpenAI's shape."""

import base64
import threading
from typing import Any

from nosce.errors import Cancelled
from nosce.mind import Mind
from nosce.serve import wire
from nosce.serve.refusals import Refusal, unsupported

# The user's own look-ups wait for no more than these.
_AT_A_TIME = 8


def embed(mind: Mind, asked: wire.Embedding, cancel: threading.Event) -> dict[str, Any]:
    texts = [asked.input] if isinstance(asked.input, str) else asked.input
    mind.recall.await_encoder()
    encoder, data, tokens = mind.recall.encoder, list[dict[str, Any]](), 0
    for start in range(0, len(texts), _AT_A_TIME):
        if cancel.is_set():
            raise Cancelled
        some = texts[start : start + _AT_A_TIME]
        for count, vector in zip(
            encoder.count_tokens(some), encoder.embed(some, query=True), strict=True
        ):
            if asked.dimensions not in (None, len(vector)):
                raise unsupported("dimensions", f"this encoder's vectors have {len(vector)}")
            if count is None:
                message = f"Input {len(data)} is longer than {encoder.name} reads. Split it."
                raise Refusal(message, "input", code="context_length_exceeded")
            packed = base64.b64encode(vector.astype("<f4").tobytes()).decode()
            numbers = packed if asked.encoding_format == "base64" else vector.tolist()
            data.append({"object": "embedding", "index": len(data), "embedding": numbers})
            tokens += count
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    return {"object": "list", "model": encoder.name, "data": data, "usage": usage}
