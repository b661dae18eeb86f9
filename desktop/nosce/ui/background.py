"""The one entrance for work that could keep the window waiting."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from nosce.errors import Cancelled, NosceError, explained
from nosce.logs import log_failure
from nosce.progress import OnProgress, Progress, ignore

T = TypeVar("T")
P = ParamSpec("P")


class Job:
    """A piece of work on a thread of its own. It ends as done, cancelled or failed."""

    def __init__(self, post: Callable[[Callable[[], object]], None]) -> None:
        self.cancel = threading.Event()
        self._post = post
        self._ended = threading.Event()

    def relay(self, callback: Callable[P, object]) -> Callable[P, None]:
        """A function for the job's thread, which has ``callback`` called on the window's."""
        return lambda *args, **kwargs: self._post(partial(callback, *args, **kwargs))

    def progress(self, callback: Callable[[Progress], object] = ignore) -> OnProgress:
        """Like ``relay``, and it also stops the work once the job is cancelled."""

        def report(progress: Progress) -> None:
            if self.cancel.is_set():
                raise Cancelled
            self.relay(callback)(progress)

        return report

    def wait(self, seconds: float) -> bool:
        return self._ended.wait(seconds)


class Background(QObject):
    """Call it from the window's thread, where every callback runs too."""

    failed = Signal(str)
    """The message of a failure that its job had no handler for."""

    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._threads: dict[Job, threading.Thread] = {}
        self._successors: dict[str, Callable[[], None] | None] = {}
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._threads

    def run(
        self,
        work: Callable[[Job], T],
        done: Callable[[T], object] = ignore,
        failed: Callable[[NosceError], object] | None = None,
    ) -> Job:
        """Start ``work``. One of the callbacks follows; a cancelled job fails as ``Cancelled``."""
        job = Job(self._post)
        if not self._closed:
            arguments = (job, work, done, failed or self._report)
            self._threads[job] = threading.Thread(target=self._work, args=arguments, daemon=True)
            self._threads[job].start()
        return job

    def latest(
        self, key: str, work: Callable[[Job], T], done: Callable[[T], object] = ignore
    ) -> None:
        """Run one job at a time under ``key``. Only the newest request's result is delivered."""
        if key in self._successors:
            self._successors[key] = partial(self.latest, key, work, done)
            return
        self._successors[key] = None

        def end(deliver: Callable[[Any], object], outcome: object) -> None:
            if successor := self._successors.pop(key):
                successor()
            else:
                deliver(outcome)

        self.run(work, partial(end, done), partial(end, self._report))

    def cancel_all(self) -> None:
        """Ask every job to stop. From here on no job starts, and no callback runs."""
        self._closed = True
        for job in self._threads:
            job.cancel.set()

    def join(self, seconds: float) -> bool:
        """Whether every thread ended in time."""
        deadline = time.monotonic() + seconds
        for thread in self._threads.values():
            thread.join(max(0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in self._threads.values())

    def _work(
        self,
        job: Job,
        work: Callable[[Job], T],
        done: Callable[[T], object],
        failed: Callable[[NosceError], object],
    ) -> None:
        try:
            outcome = partial(done, work(job))
        except Exception as error:
            if not isinstance(error, Cancelled):
                log_failure(error)
            outcome = partial(failed, explained(error))
        self._post(partial(self._end, job, outcome))
        job._ended.set()

    def _end(self, job: Job, outcome: Callable[[], object]) -> None:
        del self._threads[job]
        outcome()

    def _post(self, call: Callable[[], object]) -> None:
        if not self._closed:
            self._posted.emit(call)

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()

    def _report(self, error: NosceError) -> None:
        if not isinstance(error, Cancelled):
            self.failed.emit(str(error))
