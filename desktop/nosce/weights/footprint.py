"""The memory that llama.cpp will allocate for a catalogue entry, before it is downloaded."""

from nosce.engine.sizes import MAX_BATCH, shapes_for
from nosce.weights.entries import CatalogueEntry

_CELL_MULTIPLE = 256
_MASK_BYTES = 2 * MAX_BATCH


def memory_needed(entry: CatalogueEntry, context: int) -> int:
    """In bytes, while the loop runs: the weights, chat's context and the one for batches."""
    shapes = shapes_for(min(context, entry.context or context), bool(entry.state_bytes))
    contexts = sum(_context_bytes(entry, each.tokens, each.slots) for each in shapes)
    return entry.weight_bytes + entry.buffer_bytes + contexts


def _context_bytes(entry: CatalogueEntry, tokens: int, slots: int) -> int:
    sliding = min(tokens, entry.window * slots + MAX_BATCH)
    return (
        _cells(tokens) * (entry.token_bytes + _MASK_BYTES)
        + _cells(sliding) * entry.window_bytes
        + slots * entry.state_bytes
    )


def _cells(tokens: int) -> int:
    return tokens + -tokens % _CELL_MULTIPLE
