"""Shows how far forgetting or erasing would reach, before it is done."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from nosce.errors import NosceError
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
    "What is listed here is removed from the disk and from each backup, with the stored prompts "
    "that held it. A damaged backup that holds it is deleted. This cannot be undone."
)
_ALIKE = "These only look alike. They stay, unless you click them to select them."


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
        self.resize(580, 500)
        self.title, self._about = label(role="lead", wrap=True), label(role="muted", wrap=True)
        self.list = MemoryList("What would go")
        self.list.setSelectionMode(MemoryList.SelectionMode.NoSelection)
        self._alike_lead = label(_ALIKE, "muted", wrap=True)
        self.alike = MemoryList("Those that only look alike", mark=self._fate)
        self.alike.setSelectionMode(MemoryList.SelectionMode.MultiSelection)
        self.alike.selectionModel().selectionChanged.connect(lambda: self._look(afresh=False))
        self.erase = QCheckBox("Also erase from the disk")
        forgotten = all(memory.forgotten for memory in chosen)
        self.erase.setChecked(forgotten)
        self.erase.toggled.connect(lambda: self._look())
        self.confirm, self._cancel = button("", self._act, "primary"), button("Cancel", self.reject)
        self.notice, self._progress = Notice(), ProgressStrip()
        self.setLayout(
            column(
                column(self.title, self._about, spacing=3),
                *(self.list, self._alike_lead, self.alike, self._progress, self.notice),
                row(self.erase, None, self._cancel, self.confirm),
                spacing=12,
                margins=PAGE_MARGINS,
            )
        )
        self.erase.setVisible(not forgotten)
        for each in (self._progress.cancel, self._alike_lead, self.alike):
            each.hide()
        self._look()

    def reject(self) -> None:
        if not self._erasing:  # An erasure under way still has to report here.
            self._stop_looking()
            super().reject()

    def _stop_looking(self) -> None:
        if self._preview:
            self._preview.cancel.set()

    def _chosen(self) -> list[str]:
        return [*self._ids, *(memory.id for memory in self.alike.selected)]

    def _fate(self, memory: Memory) -> str:
        return "Goes" if self.list.rows.find(memory.id).isValid() else "Stays"

    def _look(self, *, afresh: bool = True) -> None:
        """Unless ``afresh``, the look-alikes stay listed as they are."""
        store, ids, erase = self._session.mind.memories, self._chosen(), self.erase.isChecked()
        verb, named = "Erase" if erase else "Forget", self._ids
        self.setWindowTitle(verb)
        self.title.setText(f"{verb} {wording.memories(len(ids))}?")
        self._about.setText(_ERASING if erase else _FORGETTING)
        self.confirm.setText(verb)
        self.confirm.setAccessibleName(verb)
        self.confirm.setEnabled(False)
        self._progress.display(Progress("Looking for repeats"))

        def reach(ids: Sequence[str]) -> list[Memory]:
            left = [memory.id for memory in store.many(ids)]
            return store.reach(*left, to_erase=erase) if left else []

        def look(_: Job) -> tuple[list[Memory], list[Memory] | None]:
            reached = reach(ids)
            if not afresh:
                return reached, None
            return reached, store.alike(
                named, reached if ids == named else reach(named), to_erase=erase
            )

        self._stop_looking()
        # Once the job is cancelled, this dialog may be gone.
        job = self._preview = self._session.background.run(
            look,
            lambda found: None if job.cancel.is_set() else self._show(len(ids), *found),
            lambda error: None if job.cancel.is_set() else self._refused(error),
        )

    def _show(self, chosen: int, reached: list[Memory], alike: list[Memory] | None) -> None:
        self._progress.display(None)
        self.list.rows.replace(reached)
        if (more := len(reached) - chosen) > 0:
            them = "it" if chosen == 1 else "them"
            self.title.setText(f"{self.title.text()[:-1]}, and {more:,} that came of {them}?")
        self.confirm.setEnabled(True)
        self.confirm.setDefault(not self.erase.isChecked())
        self.alike.viewport().update()
        if alike is not None:
            self.alike.rows.replace(alike)
            self._alike_lead.setVisible(bool(alike))
            self.alike.setVisible(bool(alike))
            (self._cancel if self.erase.isChecked() else self.confirm).setFocus()

    def _act(self) -> None:
        store, ids = self._session.mind.memories, self._chosen()
        if not self.erase.isChecked():
            self._changes.forget(ids)
            self.accept()
            return
        self._erasing = True
        for each in (self.confirm, self._cancel, self.erase, self.alike):
            each.setEnabled(False)
        self._progress.display(Progress("Erasing"))

        def erase(job: Job) -> list[Memory]:
            return store.erase(*ids, on_progress=job.progress(self._progress.display))

        self._session.change(erase, self._erased, self._refused)

    def _erased(self, erased: list[Memory]) -> None:
        self._changes.erased(len(erased))
        self.accept()

    def _refused(self, error: NosceError) -> None:
        self._erasing = False
        self._cancel.setEnabled(True)
        self._progress.display(None)
        self.notice.warn(error)
