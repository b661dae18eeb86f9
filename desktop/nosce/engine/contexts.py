"""The parameters of the two llama.cpp contexts. Worker process only."""

from typing import Any

from nosce.engine.guessing import MOST_ROWS
from nosce.engine.model import is_recurrent, llama
from nosce.engine.sizes import MAX_BATCH, Shape, shapes_for


def shapes(handle: Any, context: int) -> tuple[Shape, Shape]:
    return shapes_for(context, is_recurrent(handle))


def context_params(shape: Shape, threads: int) -> Any:
    params = llama.llama_context_default_params()
    params.n_ctx = shape.tokens
    params.n_batch = params.n_ubatch = MAX_BATCH
    params.n_seq_max = shape.slots
    params.n_outputs_max = max(shape.slots, MOST_ROWS)
    params.n_outputs_max_per_seq = 0
    params.n_threads = params.n_threads_batch = threads
    params.kv_unified = True
    params.swa_full = False
    return params
