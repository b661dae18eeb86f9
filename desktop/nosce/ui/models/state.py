"""The installed models, and the one that is being added."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from nosce.errors import Cancelled, NosceError
from nosce.progress import Progress
from nosce.ui.background import Job
from nosce.ui.session import Session
from nosce.weights import ModelFile, catalogue


class ModelsState(QObject):
    """One change to the library runs at a time."""

    changed = Signal()
    progressed = Signal()
    added = Signal(str)
    """With the source that was added."""
    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.catalogue = catalogue()
        self.installed: list[ModelFile] = []
        self._progress: Progress | None = None
        self._job: Job | None = None
        session.model_changed.connect(self.refresh)
        session.status_changed.connect(self.progressed)

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def progress(self) -> Progress | None:
        """Of an addition, or of fetching the model that was asked for at the start."""
        return self._progress or self.session.progress

    def refresh(self) -> None:
        library = self.session.mind.library
        self.session.background.latest("models", lambda _: library.installed(), self._listed)

    def add(self, source: str) -> None:
        """Add a model, and use it if no other is working."""
        mind, use = self.session.mind, self.session.phase in ("missing", "failed")

        def add(job: Job) -> bool:
            model = mind.add_model(source, on_progress=job.progress(self._progressed))
            job.relay(self.added.emit)(source)
            if use:
                mind.use_model(model.name)
            return use

        self._start(add, Progress("Preparing"))

    def use(self, name: str) -> None:
        mind = self.session.mind
        self._start(lambda job: bool(mind.use_model(name, job.progress(self._progressed))))

    def remove(self, model: ModelFile) -> None:
        mind, in_use = self.session.mind, model == self.session.model
        self._start(lambda _: bool(mind.remove_model(model.name)) and in_use)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel.set()
        else:
            self.session.cancel_loading()

    def _start(self, work: Callable[[Job], bool], progress: Progress | None = None) -> None:
        """``work`` returns whether it changed the model in use."""
        if not self.busy:
            self._job = self.session.background.run(work, self._ended, self._not_done)
            self._progressed(progress)
            self.failed.emit("")
            self.changed.emit()

    def _progressed(self, progress: Progress | None) -> None:
        self._progress = progress
        self.progressed.emit()

    def _ended(self, reload: bool) -> None:
        self._job = None
        self._progressed(None)
        if reload:
            self.session.load_model()
        self.refresh()

    def _not_done(self, error: NosceError) -> None:
        if not isinstance(error, Cancelled):
            self.failed.emit(str(error))
        self._ended(False)

    def _listed(self, installed: list[ModelFile]) -> None:
        self.installed = installed
        self.changed.emit()
