"""The engine as the rest of Nosce sees it."""

import contextlib
import itertools
import os
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nosce.engine.protocol import Answer, Cancel, Count, EngineOptions, Generate, Load
from nosce.engine.types import Completion, Message, ModelInfo, Priority, Request
from nosce.errors import Cancelled, NosceError
from nosce.workers import Worker, WorkerDied

_CANCEL_POLL_SECONDS = 0.03
_WORKER_ENVIRONMENT = {
    # numpy's BLAS threads would only compete with llama.cpp's for the cores.
    "OPENBLAS_NUM_THREADS": "1",
    # By default a thread spins for milliseconds on a sibling that is not running, which makes
    # decoding several times slower whenever anything else wants a core.
    "GOMP_SPINCOUNT": os.environ.get("GOMP_SPINCOUNT", "3000"),
}

_Inbox = queue.SimpleQueue[Answer]


class LlamaEngine:
    """A GGUF model in a worker process. The model loads at first use, and again after a crash."""

    def __init__(self, path: Path | str, options: EngineOptions | None = None) -> None:
        self._load = Load(Path(path), options or EngineOptions())
        self._starting = threading.Lock()
        self._calls = itertools.count()
        self._worker: Worker | None = None
        self._inboxes: dict[int, tuple[Worker, _Inbox]] = {}
        self._info: ModelInfo | None = None
        self._closed = False

    @property
    def info(self) -> ModelInfo:
        if self._info is None:
            self._running_worker()
        assert self._info is not None
        return self._info

    @property
    def pid(self) -> int:
        return self._running_worker().pid

    def generate(
        self,
        requests: Sequence[Request],
        *,
        priority: Priority = Priority.BACKGROUND,
        on_text: Callable[[int, str], None] | None = None,
        on_done: Callable[[int, Completion], None] | None = None,
        cancel: threading.Event | None = None,
    ) -> list[Completion]:
        done: dict[int, Completion] = {}
        order = Generate(next(self._calls), tuple(requests), priority, stream=on_text is not None)
        with self._sent(order) as (worker, inbox):
            while len(done) < len(requests):
                if cancel and cancel.is_set():
                    worker.send(Cancel(order.call))
                    cancel = None
                try:
                    answer = inbox.get(timeout=_CANCEL_POLL_SECONDS)
                except queue.Empty:
                    continue
                match answer.value:
                    case NosceError() as error:
                        raise error
                    case str(text) if on_text:
                        on_text(answer.position, text)
                    case Completion() as completion:
                        done[answer.position] = completion
                        if on_done:
                            on_done(answer.position, completion)
        return [done[position] for position in range(len(requests))]

    def count_tokens(self, messages: Sequence[Message]) -> int:
        with self._sent(Count(next(self._calls), tuple(messages))) as (_, inbox):
            count = inbox.get().value
        if isinstance(count, NosceError):
            raise count
        assert isinstance(count, int)
        return count

    def close(self) -> None:
        """Stop the worker, even in mid-load. Calls in progress raise ``Cancelled``."""
        self._closed = True
        if self._worker:
            self._worker.close()

    @contextlib.contextmanager
    def _sent(self, order: Generate | Count) -> Iterator[tuple[Worker, _Inbox]]:
        worker = self._running_worker()
        self._inboxes[order.call] = route = (worker, _Inbox())
        try:
            worker.send(order)
            yield route
        except BaseException as error:
            with contextlib.suppress(WorkerDied):
                worker.send(Cancel(order.call))
            if self._closed and isinstance(error, WorkerDied):
                raise Cancelled from None
            raise
        finally:
            del self._inboxes[order.call]

    def _running_worker(self) -> Worker:
        with self._starting:
            if self._worker and self._worker.alive:
                return self._worker
            try:
                return self._start()
            except NosceError:
                if self._closed or self._load.options.gpu_layers == 0:
                    raise
            # A driver, or too little GPU memory, may be at fault; ``info`` shows where it ended up.
            self._load = replace(self._load, options=replace(self._load.options, gpu_layers=0))
            return self._start()

    def _start(self) -> Worker:
        if self._closed:
            raise Cancelled
        worker = Worker("model", "nosce.engine.worker:serve", _WORKER_ENVIRONMENT)
        self._worker = worker
        try:
            worker.send(self._load)
            loaded = worker.receive()
        except WorkerDied as error:
            loaded = error
        if self._closed or isinstance(loaded, NosceError):
            worker.close()
            raise Cancelled if self._closed else loaded
        self._info = loaded
        threading.Thread(target=self._deliver, args=(worker,), daemon=True).start()
        return worker

    def _deliver(self, worker: Worker) -> None:
        try:
            while True:
                answer: Answer = worker.receive()
                if route := self._inboxes.get(answer.call):
                    route[1].put(answer)
        except WorkerDied as error:
            for call, (owner, inbox) in self._inboxes.copy().items():
                if owner is worker:
                    inbox.put(Answer(call, 0, error))
