"""Shows how far forgetting or erasing would reach, before it is done."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from nosce.errors import Cancelled, NosceError
from nosce.memory import Memory
from nosce.progress import Progress
from nosce.ui.background import Job
from nosce.ui.memory import wording
from nosce.ui.memory.changes import Changes
from nosce.ui.memory.listing import MemoryList
from nosce.ui.session import Session
from nosce.ui.widgets import PAGE_MARGINS, Notice, ProgressStrip, button, column, label, row

_FORGETTING = "Nosce stops using what is listed here, at once. You can restore it at any time."
_ERASING = (
    "What is listed here is removed from the disk, with the stored prompts that held it and "
    "Nosce's backups. This cannot be undone."
)


class ForgetDialog(QDialog):
    def __init__(
        self, session: Session, changes: Changes, chosen: Sequence[Memory], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._session, self._changes = session, changes
        self._ids = [memory.id for memory in chosen]
        self._preview: Job | None = None
        self._erasing = False
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(580, 420)
        self.title, self._about = label(role="lead", wrap=True), label(role="muted", wrap=True)
        self.list = MemoryList("What would go")
        self.list.setSelectionMode(MemoryList.SelectionMode.NoSelection)
        self.erase = QCheckBox("Also erase from the disk")
        forgotten = all(memory.forgotten for memory in chosen)
        self.erase.setChecked(forgotten)
        self.erase.toggled.connect(self._look)
        self.confirm, self._cancel = button("", self._act, "primary"), button("Cancel", self.reject)
        self.notice, self._progress = Notice(), ProgressStrip()
        self.setLayout(
            column(
                column(self.title, self._about, spacing=3),
                *(self.list, self._progress, self.notice),
                row(self.erase, None, self._cancel, self.confirm),
                spacing=12,
                margins=PAGE_MARGINS,
            )
        )
        self.erase.setVisible(not forgotten)
        self._progress.cancel.hide()
        self._look()

    def reject(self) -> None:
        if not self._erasing:  # An erasure under way still has to report here.
            self._stop_looking()
            super().reject()

    def _stop_looking(self) -> None:
        if self._preview:
            self._preview.cancel.set()

    def _look(self) -> None:
        store, ids, erase = self._session.mind.memories, self._ids, self.erase.isChecked()
        verb = "Erase" if erase else "Forget"
        self.setWindowTitle(verb)
        self.title.setText(f"{verb} {wording.memories(len(ids))}?")
        self._about.setText(_ERASING if erase else _FORGETTING)
        self.confirm.setText(verb)
        self.confirm.setAccessibleName(verb)
        self.confirm.setEnabled(False)
        self._progress.display(Progress("Looking for repeats"))

        def look(job: Job) -> list[Memory]:
            reached = {memory.id: memory for memory in store.many(ids)}
            for id in ids:
                if job.cancel.is_set():
                    raise Cancelled
                reached |= {memory.id: memory for memory in store.reach(id, to_erase=erase)}
            return list(reached.values())

        self._stop_looking()
        # Once the job is cancelled, this dialog may be gone.
        job = self._preview = self._session.background.run(
            look,
            lambda reached: None if job.cancel.is_set() else self._show(reached),
            lambda error: None if job.cancel.is_set() else self._refused(error),
        )

    def _show(self, reached: list[Memory]) -> None:
        self._progress.display(None)
        self.list.rows.replace(reached)
        if more := len(reached) - len(self._ids):
            repeat = "repeats" if more == 1 else "repeat"
            them = "it" if len(self._ids) == 1 else "them"
            self.title.setText(f"{self.title.text()[:-1]}, and {more:,} that {repeat} {them}?")
        self.confirm.setEnabled(True)
        (self._cancel if self.erase.isChecked() else self.confirm).setFocus()
        self.confirm.setDefault(not self.erase.isChecked())

    def _act(self) -> None:
        store, ids = self._session.mind.memories, self._ids
        if not self.erase.isChecked():
            self._changes.forget(ids)
            self.accept()
            return
        self._erasing = True
        for each in (self.confirm, self._cancel, self.erase):
            each.setEnabled(False)
        self._progress.display(Progress("Erasing"))
        self._session.change(lambda _: store.erase(*ids), self._erased, self._refused)

    def _erased(self, erased: list[Memory]) -> None:
        self._changes.erased(len(erased))
        self.accept()

    def _refused(self, error: NosceError) -> None:
        self._erasing = False
        self._cancel.setEnabled(True)
        self._progress.display(None)
        self.notice.warn(error)
