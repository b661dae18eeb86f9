"""The state that every view shares: the model, the encoder and the record."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from nosce import chat, memory
from nosce.engine import ModelInfo
from nosce.errors import Cancelled, NosceError
from nosce.inquiry import Journal
from nosce.memory.parts import Part
from nosce.mind import Mind, NoModel
from nosce.progress import Progress, ignore, until
from nosce.selfmodel import Beliefs
from nosce.settings import OF_ENGINE
from nosce.ui.background import Background, Job
from nosce.weights import ModelFile

T = TypeVar("T")
Phase = Literal["finding", "missing", "loading", "ready", "failed"]

_POLL_MS = 1000
# Threads that load the model and recall take turns with the window, so that is drawn first.
_FIRST_PAINT_MS = 150
_JOIN_SECONDS = 10
_TYPING_SECONDS = 5
_REWARM_SECONDS = 30


class Session(QObject):
    """``beliefs`` and ``journal`` are those of ``model``, and None while there is none.

    ``recall`` is None until it has loaded, in the background.
    """

    model_changed = Signal()
    """The phase, or the model in use, has changed."""
    record_changed = Signal()
    """Something was stored, by this process or another."""
    status_changed = Signal()
    settings_changed = Signal()
    message_wanted = Signal(str, str)
    """Asks Chat to show a message, by the chat's id and the memory's."""
    step_wanted = Signal()
    """Asks the loop for one more iteration."""
    iteration_stored = Signal(object)
    loop_stopped = Signal()

    def __init__(self, mind: Mind, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.mind = mind
        mind.turns.place = "in the window"
        mind.may_fetch = lambda _: False  # The window offers each download instead.
        self.background = Background(self)
        self.phase: Phase = "finding"
        self.problem = ""
        self.progress: Progress | None = None
        self.model: ModelFile | None = None
        self.info: ModelInfo | None = None
        self.beliefs: Beliefs | None = None
        self.journal: Journal | None = None
        self.recall: memory.Recall | None = None
        self.memory_count: int | None = None
        self.behind = 0
        self.tokens_per_second = 0.0
        self.loop_running = False
        self._loading: Job | None = None
        self._wording: Job | None = None
        self._version: int | None = None
        self._typed = 0.0
        self._warm_ups, self._warm_again = 0, float("inf")
        self._poller = QTimer(self, interval=_POLL_MS)
        self._poller.timeout.connect(self.poll)

    @property
    def usable(self) -> bool:
        """Whether the model can be given work, which waits if it is still loading."""
        return self.phase in ("loading", "ready")

    @property
    def reloading(self) -> bool:
        return self.phase in ("finding", "loading")

    @property
    def missing_encoder(self) -> Part | None:
        """The download that recall has been found to lack."""
        part = self.recall.encoder.part if self.recall and self.recall.problem else None
        return part if part and part.missing else None

    def start(self) -> None:
        QTimer.singleShot(_FIRST_PAINT_MS, self, self.load_model)
        QTimer.singleShot(_FIRST_PAINT_MS, self, self._warm_up)
        self._poller.start()
        self.poll()

    def close(self) -> None:
        """Stop the workers and threads, and close the record. It blocks until they have ended."""
        self._poller.stop()
        self.background.cancel_all()
        self.mind.stop_workers()
        # Closing a connection under a thread that is using it would crash the process.
        if self.background.join(_JOIN_SECONDS):
            self.mind.close()

    def load_model(self, name: str | None = None) -> None:
        """Load this model, or whichever is now chosen, in place of any load under way."""
        mind = self.mind

        def current(callback: Callable[[T], None]) -> Callable[[T], None]:
            return lambda value: callback(value) if job is self._loading else None

        def load(job: Job) -> ModelInfo:
            on_progress = job.progress(current(self._progressed))
            model = mind.use_model(name, on_progress) if name else mind.model(on_progress)
            job.relay(current(self._found))((model, mind.beliefs, mind.journal))
            return mind.load_model()

        self.cancel_loading()
        self.stop_wording()
        self.info, self.tokens_per_second = None, 0.0
        job = self.background.run(load, current(self._loaded), current(self._not_loaded))
        self._loading = job
        self._enter("finding")

    def cancel_loading(self) -> None:
        if self._loading:
            self._loading.cancel.set()

    def change(
        self,
        work: Callable[[Job], T],
        done: Callable[[T], object] = ignore,
        failed: Callable[[NosceError], object] | None = None,
    ) -> Job:
        """Run work that writes to the record; every view then catches up."""

        def finish(result: T) -> None:
            done(result)
            self.stored()

        return self.background.run(work, finish, failed)

    def stored(self) -> None:
        """Refresh the views, index what is new, and learn from facts that were added or edited."""
        self.poll()
        if self.recall and self.recall.ready:
            self.background.latest("index", lambda _: self.mind.recall.keep_up())
            self.background.latest(
                "learn", lambda job: self.mind.update_profile(job.progress()), lambda _: self.poll()
            )

    def word_profile(self, untitled: str | None = None) -> None:
        """Have the model title a chat and word new profile entries, until ``stop_wording``."""

        def word(job: Job) -> None:
            if untitled:
                self.mind.title_chat(untitled, job.cancel)
            self.mind.word_profile(job.cancel)

        self.stop_wording()
        if self.phase == "ready":
            # If it fails, the user's own words stand.
            self._wording = self.background.run(word, lambda _: self.poll(), ignore)

    def stop_wording(self) -> None:
        if self._wording:
            self._wording.cancel.set()

    def change_settings(
        self, changes: dict[str, Any], failed: Callable[[NosceError], object] | None = None
    ) -> None:
        def saved(_: None) -> None:
            self.settings_changed.emit()
            if changes.get("learn_profile"):
                self.stored()
            if changes.keys() & OF_ENGINE:
                self.load_model()

        self.background.run(lambda _: self.mind.change_settings(**changes), saved, failed)

    def note_typing(self) -> None:
        """Writing a message is chatting too, for a run that waits until the user is idle."""
        if time.monotonic() - self._typed > _TYPING_SECONDS:
            self._typed = time.monotonic()
            self.mind.turns.note_chat()

    def poll(self) -> None:
        # The version belongs to this thread's connection, and counts every other one's commits.
        # Reading it takes microseconds and waits for no writer.
        with contextlib.suppress(NosceError):
            version = self.mind.record.value("PRAGMA data_version")
            if version != self._version:
                self._version = version
                self.background.latest("count", self._count, self._counted)
                self.record_changed.emit()
        if self.phase == "ready":
            self.info = self.mind.loaded or self.info
        # The encoder has died, or just arrived. A failed start sets a problem, so this cannot loop.
        cold = self.recall and not (self.recall.ready or self.recall.problem)
        if cold and time.monotonic() >= self._warm_again:
            self._warm_up()
        self.status_changed.emit()

    def _warm_up(self) -> None:
        def warm_up(job: Job) -> None:
            job.relay(partial(setattr, self, "recall"))(self.mind.recall)
            self.mind.recall.keep_up()
            chat.Reader.of(self.mind.recall, until(job.cancel))

        def warmed(_: None) -> None:
            self._warm_again = time.monotonic() + _REWARM_SECONDS * self._warm_ups**2
            self._warm_ups += 1
            self.stored()

        self._warm_again = float("inf")
        self.background.run(warm_up, warmed)

    def _count(self, _: Job) -> tuple[int, int]:
        return self.mind.memories.count(), self.recall.behind if self.recall else 0

    def _counted(self, counts: tuple[int, int]) -> None:
        self.memory_count, self.behind = counts
        self.status_changed.emit()

    def _progressed(self, progress: Progress) -> None:
        self.progress = progress
        self.status_changed.emit()

    def _found(self, found: tuple[ModelFile, Beliefs, Journal]) -> None:
        self.model, self.beliefs, self.journal = found
        self._enter("loading")

    def _loaded(self, info: ModelInfo) -> None:
        self.info = info
        self._enter("ready")

    def _not_loaded(self, error: NosceError) -> None:
        if self.phase == "finding":
            self.model = self.beliefs = self.journal = None
        if isinstance(error, NoModel | Cancelled):
            self._enter("missing")
        else:
            self._enter("failed", str(error))

    def _enter(self, phase: Phase, problem: str = "") -> None:
        self.phase, self.problem, self.progress = phase, problem, None
        self.model_changed.emit()
        self.status_changed.emit()
