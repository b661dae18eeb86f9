"""The list of backups, from which one is chosen to restore."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from nosce.progress import OnProgress
from nosce.record import Backup, Backups
from nosce.ui.lists import ListView, Rows
from nosce.ui.memory.task import Task
from nosce.ui.session import Session
from nosce.ui.widgets import Dialog, button, column, label, row
from nosce.ui.words import size


class BackupList(QFrame):
    """Put ``restore`` among the dialog's buttons."""

    chosen = Signal(object)

    def __init__(self, backups: Backups) -> None:
        super().__init__()
        self._backups = backups
        self.rows: Rows[Backup] = Rows(lambda backup: backup.name, _line)
        self.list = ListView("Backups", self.rows)
        self.list.setObjectName("backups")
        self._none = label("There is no backup yet.", "muted")
        self.restore = button("Restore this backup", self._choose, "primary")
        self.setLayout(column(self._none, self.list))
        self.refresh()

    def refresh(self) -> None:
        self.rows.replace(found := self._backups.all())
        usual = (n for n, backup in enumerate(found) if backup.reason != "replaced")
        self.list.setCurrentIndex(self.rows.index(next(usual, 0)))
        self.list.setVisible(bool(found))
        self._none.setVisible(not found)
        self.restore.setEnabled(bool(found))

    def _choose(self) -> None:
        if (index := self.list.currentIndex()).isValid():
            self.chosen.emit(self.rows.items[index.row()])


class BackupsDialog(Dialog):
    def __init__(
        self, session: Session, restore: Callable[[Backup], None], parent: QWidget
    ) -> None:
        super().__init__("Backups", parent)
        self._mind = session.mind
        self.backups, self.task = BackupList(self._mind.backups), Task(session)
        about = label(
            "Nosce copies its record of chats, memories and beliefs each day that you use it, and "
            "keeps fewer copies as they age. Restoring one reopens the window; what you have now "
            "is kept as another backup.\n\nThey are on the same disk as the record. To guard "
            "against losing that, use File > Export everything.",
            "muted",
            wrap=True,
        )
        self.take = button("Back up now", lambda: self.task.start(self._take, "Stopped."))
        self._close = button("Close", self.reject)
        buttons = row(self.take, None, self._close, self.backups.restore)
        self.fill(about, self.backups, self.task, buttons)
        self.resize(560, 460)
        self.task.changed.connect(self._follow)
        self.backups.chosen.connect(self.accept)
        self.backups.chosen.connect(restore)

    def reject(self) -> None:
        if self.task.busy:
            self.task.progress.cancel.click()
        else:
            super().reject()

    def _take(self, on_progress: OnProgress) -> str:
        self._mind.backups.take(self._mind.record, on_progress)
        return "The backup has been made and checked."

    def _follow(self) -> None:
        self.backups.refresh()
        for each in (self.take, self._close):
            each.setEnabled(not self.task.busy)
        if self.task.busy:
            self.backups.restore.setEnabled(False)


def _line(backup: Backup) -> str:
    time = backup.time.astimezone()
    return f"{time.day} {time:%b %Y, %H:%M}  ·  {backup.description}  ·  {size(backup.size)}"
