"""Continuous batching over one llama.cpp context. Worker process only.

Each slot is a sequence in a unified KV cache. A slot keeps its tokens after its job ends, and a
new job starts from the longest prefix that any slot holds, whose cells are shared, not copied.
Every token looks at every cell up to the last in use, even another slot's, so cells that no
job wants are freed early. A recurrent state cannot be wound back, and a sliding window only a
little, so their slots keep a checkpoint from before a chat's last turn.
"""

import ctypes
import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nosce.engine.contexts import context_params
from nosce.engine.guessing import Costs, HitRates
from nosce.engine.job import Job, Reading
from nosce.engine.model import Model, common_length, llama, logged_error
from nosce.engine.sizes import CHAT_SLOTS, MAX_BATCH, Shape
from nosce.engine.types import Priority
from nosce.errors import NosceError

_MIN_CHUNK = 16
# Cancelling and pre-empting happen between steps, so prompts are read in chunks of about this long.
_STEP_SECONDS = 0.3
# A job waits for another to read their common prefix if that saves at least this many tokens.
_WORTH_WAITING = 8
# From this many tokens on, the CPU attends in tiles, which is twice as fast deep into a chat.
_TILED_CHUNK = 64
_CACHE_FULL, _ABORTED, _BAD_BATCH = 1, 2, -1
_NO_ABORT = llama.ggml_abort_callback()
_PARTIAL = llama.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY

Work = Job | Reading


@dataclass(eq=False)
class _Slot:
    sequence: int
    cached: list[int] = field(default_factory=list)
    job: Work | None = None
    last_used: int = 0
    checkpoint: int = 0
    saved: bytearray = field(default_factory=bytearray)


def _bytes(data: bytearray) -> Any:
    return (ctypes.c_uint8 * len(data)).from_buffer(data)


def _unread(job: Work, held: int) -> list[int]:
    """A step ends at the job's anchor, where a checkpoint is saved."""
    return job.tokens[held : job.anchor if job.anchor > held else None]


class Lane:
    """On the CPU it reads in longer steps, and gives one up once it is ``interrupted``."""

    def __init__(
        self, model: Model, shape: Shape, guesses: bool, interrupted: Callable[[], bool]
    ) -> None:
        self._context = llama.llama_init_from_model(model.handle, context_params(shape, 1))
        if not self._context:
            raise NosceError(f"Cannot make a context of {shape.tokens:,} tokens: {logged_error()}")
        self._model, slots = model, shape.slots
        self._guesses = guesses and model.can_share_prefix
        self._rates, self._costs = HitRates(), Costs()
        self._memory = llama.llama_get_memory(self._context)
        self._batch = llama.llama_batch_init(MAX_BATCH, 0, 1)
        self._slots = [_Slot(sequence) for sequence in range(slots)]
        self._waiting: list[Work] = []
        self._clock = itertools.count(1)
        # Only the CPU can give a step up, and a recurrent state would be left half changed.
        self._abort: Any = None
        if model.can_share_prefix and not model.info.layers_offloaded:
            self._abort = llama.ggml_abort_callback(lambda _: interrupted())
        self._least_chunk = _TILED_CHUNK if self._abort else _MIN_CHUNK
        self._chunk = max(2 * _MIN_CHUNK, self._least_chunk)
        self._most_running = slots

    @property
    def jobs(self) -> list[Work]:
        return [slot.job for slot in self._slots if slot.job] + self._waiting

    def add(self, jobs: Sequence[Work]) -> None:
        if not self.jobs:
            for slot in self._slots:
                self._shed(slot, [job.tokens for job in jobs])
        self._waiting += jobs

    def cancel(self, call: int, position: int | None) -> None:
        for job in self.jobs:
            if job.call == call and position in (None, job.position):
                job.finish("cancelled" if position is None else "enough")
        self._drop_finished()

    def held(self, tokens: list[int]) -> int:
        """How many of a prompt's first tokens are in the cache."""
        return max(self._usable_length(slot, tokens) for slot in self._slots)

    def close(self) -> None:
        llama.llama_batch_free(self._batch)
        llama.llama_free(self._context)

    def state(self, tokens: list[int]) -> tuple[list[int], bytearray] | None:
        """The ``held`` tokens, and their part of the cache and no more. None unless it is idle."""
        slot = max(self._slots, key=lambda slot: self._usable_length(slot, tokens))
        if self.jobs:
            return None
        self._wind_back(slot, self._usable_length(slot, tokens))
        data = bytearray(llama.llama_state_seq_get_size(self._context, slot.sequence))
        size = llama.llama_state_seq_get_data(self._context, _bytes(data), len(data), slot.sequence)
        return (slot.cached.copy(), data) if size == len(data) else None

    def restore(self, tokens: list[int], data: bytearray) -> bool:
        """Put what ``state`` gave in place of all that is cached, if it is idle."""
        if self.jobs:
            return False
        for slot in self._slots:
            self._truncate(slot, 0)
        slot.last_used = next(self._clock)
        if llama.llama_state_seq_set_data(self._context, _bytes(data), len(data), slot.sequence):
            slot.cached = tokens
            if self._model.window or not self._model.can_share_prefix:
                self._save_checkpoint(slot)
        else:
            self._truncate(slot, 0)
            logged_error()
        return bool(slot.cached)

    def use(self, threads: int) -> None:
        llama.llama_set_n_threads(self._context, threads, threads)

    def step(self) -> None:
        """One decode call, for the most urgent of the jobs."""
        priority = min(job.priority for job in self.jobs)
        self._admit(priority)
        work = self._next_tokens(priority)
        writing = all(len(job.tokens) == len(slot.cached) + 1 for slot, job, _ in work)
        if writing and self._guesses:
            self._add_guesses(work)
        rows, started = sum(len(tokens) for _, _, tokens in work), time.perf_counter()
        status = self._decode(work)
        if status == 0:
            if writing:
                self._costs.learn(rows, time.perf_counter() - started)
            self._advance(work)
            if not writing:
                self._fit_chunk(rows, started)
        elif status == _ABORTED:
            for slot, _, _ in work:
                self._truncate(slot, len(slot.cached))
        elif status < _BAD_BATCH and self._model.info.layers_offloaded:
            raise SystemExit(logged_error())  # The client starts again, with less on the GPU.
        elif status != _CACHE_FULL or not self._make_room():
            error = NosceError(f"The model could not run: {logged_error()}")
            for slot, job, _ in work:
                job.end(error)
                self._truncate(slot, 0)
        self._drop_finished()

    def _admit(self, priority: Priority) -> None:
        for job in [job for job in self._waiting if job.priority == priority]:
            running = [slot for slot in self._slots if slot.job]
            if len(running) >= self._most_running:
                slower = [slot for slot in running if slot.job and slot.job.priority > priority]
                if not slower:
                    return
                self._suspend(slower[-1])
            source, shared = self._best_prefix(job)
            if not self._prefix_is_coming(job, shared):
                self._seat(job, source, shared)

    def _best_prefix(self, job: Work) -> tuple[_Slot, int]:
        head = job.tokens[:-1]  # The last token must be decoded, for its logits.
        lengths = {slot: self._usable_length(slot, head) for slot in self._slots}
        return max(lengths.items(), key=lambda pair: pair[1])

    def _usable_length(self, slot: _Slot, head: list[int]) -> int:
        length = common_length(slot.cached, head)
        if self._reaches(slot, length):
            return length
        return (
            slot.checkpoint if _WORTH_WAITING <= slot.checkpoint <= length and not slot.job else 0
        )

    def _reaches(self, slot: _Slot, length: int) -> bool:
        """Whether the slot can go on from so many of its tokens, without its checkpoint."""
        if not self._model.can_share_prefix:
            return length == len(slot.cached) and not slot.job
        if length and (window := self._model.window):
            # Cells that have slid out of a slot's window get overwritten, however big the cache.
            oldest = llama.llama_memory_seq_pos_min(self._memory, slot.sequence)
            return bool(0 <= oldest <= max(0, length - window))
        return True

    def _save_checkpoint(self, slot: _Slot) -> None:
        """Only the part of the state that cannot be wound back is copied."""
        where = (slot.sequence, _PARTIAL)
        data = bytearray(llama.llama_state_seq_get_size_ext(self._context, *where))
        if llama.llama_state_seq_get_data_ext(self._context, _bytes(data), len(data), *where):
            slot.checkpoint, slot.saved = len(slot.cached), data

    def _wind_back(self, slot: _Slot, length: int) -> None:
        """To a length that ``_usable_length`` gave, or else to nothing."""
        data, where = slot.saved, (slot.sequence, _PARTIAL)
        lost = length and not self._reaches(slot, length)
        if lost and not llama.llama_state_seq_set_data_ext(
            self._context, _bytes(data), len(data), *where
        ):
            length = 0
            logged_error()
        self._truncate(slot, length)

    def _prefix_is_coming(self, job: Work, shared: int) -> bool:
        return self._model.can_share_prefix and any(
            common_length(slot.job.tokens, job.tokens[:-1])
            >= max(shared + _WORTH_WAITING, len(slot.cached) + 1)
            for slot in self._slots
            if slot.job and slot.job.priority == job.priority
        )

    def _seat(self, job: Work, source: _Slot, shared: int) -> None:
        slot = min((slot for slot in self._slots if not slot.job), key=lambda slot: slot.last_used)
        # A state is not shared, and nor is a chat's window, whose few cells would never be freed.
        moves = job.anchor or not (self._model.can_share_prefix and self._reaches(source, shared))
        if shared and moves and not source.job:
            slot = source
        if slot is source:
            self._wind_back(slot, shared)
        else:
            self._truncate(slot, 0)
            if shared:
                llama.llama_memory_seq_cp(self._memory, source.sequence, slot.sequence, 0, shared)
                slot.cached = job.tokens[:shared]
        slot.job, slot.last_used = job, next(self._clock)
        job.cached_tokens = len(slot.cached)
        self._waiting.remove(job)
        if 0 < job.anchor == len(slot.cached) != slot.checkpoint:
            self._save_checkpoint(slot)

    def _next_tokens(self, priority: Priority) -> list[tuple[_Slot, Work, list[int]]]:
        unread = [
            (slot, slot.job, _unread(slot.job, len(slot.cached)))
            for slot in self._slots
            if slot.job and slot.job.priority == priority
        ]
        work = []
        room, left = self._chunk, sum(len(tokens) for _, _, tokens in unread)
        if self._abort and left < room + _TILED_CHUNK:  # No remainder is left too short to tile.
            room = min(left, MAX_BATCH)
        for slot, job, tokens in sorted(unread, key=lambda entry: len(entry[2])):
            if room > 0:
                work.append((slot, job, tokens[:room]))
                room -= len(tokens)
        return work

    def _add_guesses(self, work: list[tuple[_Slot, Work, list[int]]]) -> None:
        guesses = [job.guess(self._rates) for _, job, _ in work]
        counts = self._costs.worthwhile(guesses)
        for (_, _, tokens), guess, count in zip(work, guesses, counts, strict=True):
            tokens += guess.tokens[:count]

    def _decode(self, work: list[tuple[_Slot, Work, list[int]]]) -> int:
        batch, row = self._batch, 0
        for slot, job, tokens in work:
            for position, token in enumerate(tokens, len(slot.cached)):
                batch.token[row], batch.pos[row] = token, position
                batch.n_seq_id[row], batch.seq_id[row][0] = 1, slot.sequence
                batch.logits[row] = position >= len(job.tokens) - 1
                row += 1
        batch.n_tokens = row
        # It is called for every operation, which a short step would feel.
        abort = self._abort if self._abort and row > _MIN_CHUNK else _NO_ABORT
        llama.llama_set_abort_callback(self._context, abort, None)
        status: int = llama.llama_decode(self._context, batch)
        llama.llama_synchronize(self._context)
        return status

    def _advance(self, work: list[tuple[_Slot, Work, list[int]]]) -> None:
        first = 0
        for slot, job, tokens in work:
            for row, token in enumerate(tokens, first):
                if job.done or token != job.tokens[len(slot.cached)]:  # A wrong guess.
                    self._truncate(slot, len(slot.cached))
                    break
                slot.cached.append(token)
                if len(slot.cached) == job.anchor:
                    self._save_checkpoint(slot)
                if len(slot.cached) == len(job.tokens):
                    logits = llama.llama_get_logits_ith(self._context, row)
                    job.advance(np.ctypeslib.as_array(logits, (self._model.vocab_size,)))
            first += len(tokens)

    def _fit_chunk(self, decoded: int, started: float) -> None:
        if decoded >= self._chunk:
            fitting = int(decoded * _STEP_SECONDS / (time.perf_counter() - started))
            self._chunk = max(self._least_chunk, min(fitting, 2 * decoded, MAX_BATCH))

    def _make_room(self) -> bool:
        """Free cache cells: the idle slots' if they hold any, else the least urgent job's."""
        idle = [slot for slot in self._slots if slot.cached and not slot.job]
        for slot in idle:
            self._truncate(slot, 0)
        if idle:
            return True
        running = [(slot.job.priority, slot.last_used, slot) for slot in self._slots if slot.job]
        if len(running) < 2:
            return False
        slot = max(running)[2]
        self._suspend(slot)
        self._truncate(slot, 0)
        self._most_running = len(running) - 1
        return True

    def _shed(self, slot: _Slot, wanted: Sequence[list[int]]) -> None:
        """Free what none of these prompts starts with, but for a reply at the end of a chat."""
        if self._model.can_share_prefix and slot.cached:
            useful = max((self._usable_length(slot, tokens) for tokens in wanted), default=0)
            if len(self._slots) > CHAT_SLOTS or 2 * useful < len(slot.cached):
                self._wind_back(slot, useful)

    def _suspend(self, slot: _Slot) -> None:
        if slot.job:
            self._waiting.insert(0, slot.job)
            slot.job = None

    def _truncate(self, slot: _Slot, length: int) -> None:
        if not llama.llama_memory_seq_rm(self._memory, slot.sequence, length, -1):
            llama.llama_memory_seq_rm(self._memory, slot.sequence, -1, -1)
            length = 0
        del slot.cached[length:]
        if length < slot.checkpoint:
            slot.checkpoint, slot.saved = 0, bytearray()

    def _drop_finished(self) -> None:
        self._waiting = [job for job in self._waiting if not job.done]
        for slot in self._slots:
            if slot.job and slot.job.done:
                slot.job = None
                self._most_running = len(self._slots)
                if others := [job.tokens for job in self.jobs]:
                    self._shed(slot, others)
