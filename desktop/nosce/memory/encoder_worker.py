"""The encoder's process: the only place that imports sentence-transformers.

That loads an encoder, and a graph is made of it for later starts. It goes on running any that a
graph does not match.
"""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from nosce.memory import finder_worker, graphs
from nosce.workers import Link

Embed = Callable[[Sequence[str], bool, str | None], Any]
"""Takes texts, whether they are queries, and a prefix: None for the model's own prompt."""

_BATCH = 16
_SAMPLES = ("", "  Ça va?\nTHE 2nd line ", "東京に住んでいます。", "It goes on and on. " * 120)
_TOLERANCE = 1e-4


def serve(link: Link) -> None:
    """Receive a folder and its graph's place, send the vectors' length, and answer each request.

    In place of the length, 0 says that the graph has been made, and a new process will be lighter.
    """
    folder, place, may_make = link.receive()
    try:
        graph = graphs.Graph(place)
        embed: Embed = partial(_by_graph, graph)
        count = partial(_count_by_graph, graph)
    except Exception:  # There is none yet, or it is damaged.
        model = _load(folder)
        embed, count = partial(_by_model, model), partial(_count_by_model, model)
        with contextlib.suppress(Exception):
            if may_make:
                _make_graph(model, place)
                link.send(0)
                return
    link.send(embed([""], False, None).shape[1])
    jobs: dict[str, Callable[..., Any]] = {
        "embed": embed,
        "count": count,
        "find": finder_worker.find,
    }
    while True:
        job, *request = link.receive()
        link.send(jobs[job](*request))


def _load(folder: str) -> Any:
    import torch
    from sentence_transformers import SentenceTransformer

    # oneDNN keeps memory for each length of text that it meets, and is no quicker.
    torch.backends.mkldnn.set_flags(False)  # type: ignore[no-untyped-call]
    return SentenceTransformer(
        folder,
        device="cpu",
        local_files_only=True,
        trust_remote_code=False,
        model_kwargs={"use_safetensors": True},  # The older format is a pickle.
    )


def _by_model(model: Any, texts: Sequence[str], query: bool, prefix: str | None) -> Any:
    encode = model.encode_query if query else model.encode_document
    options = {"batch_size": _BATCH, "normalize_embeddings": True, "show_progress_bar": False}
    return encode([*texts], prompt=prefix, **options)


def _by_graph(graph: graphs.Graph, texts: Sequence[str], query: bool, prefix: str | None) -> Any:
    prefix = graph.notes["query" if query else "document"] if prefix is None else prefix
    vectors = np.array(graph.run([graph.tokenizer.encode(prefix + text).ids for text in texts]))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _count_by_model(model: Any, texts: Sequence[str], prefix: str | None) -> list[int | None]:
    prefix = model.prompts.get("query") or "" if prefix is None else prefix
    counts = (len(model.tokenizer(prefix + text).input_ids) for text in texts)
    return [count if count <= model.max_seq_length else None for count in counts]


def _count_by_graph(
    graph: graphs.Graph, texts: Sequence[str], prefix: str | None
) -> list[int | None]:
    prefix = graph.notes["query"] if prefix is None else prefix
    found = (graph.tokenizer.encode(prefix + text) for text in texts)
    return [None if each.overflowing else len(each.ids) for each in found]


def _make_graph(model: Any, place: Path) -> None:
    def agrees(graph: graphs.Graph) -> bool:
        ways = ((_SAMPLES, True, None), (_SAMPLES, False, None), (_SAMPLES[:3], False, "text: "))
        gaps = (np.abs(_by_graph(graph, *way) - _by_model(model, *way)).max() for way in ways)
        return all(gap < _TOLERANCE for gap in gaps)

    def forward(inputs: dict[str, Any]) -> Any:
        return model(inputs)["sentence_embedding"]

    prompts = {kind: model.prompts.get(kind) or "" for kind in ("query", "document")}
    graphs.make(place, model, forward, model.tokenizer, model.max_seq_length, prompts, agrees)
