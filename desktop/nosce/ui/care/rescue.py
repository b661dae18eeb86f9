"""What shows in the window's place while the home cannot be opened, or is being restored."""

from pathlib import Path

from PySide6.QtCore import Qt

from nosce.errors import NosceError
from nosce.progress import Progress
from nosce.record import Backup, Backups, DamagedRecord
from nosce.settings import DamagedSettings, set_settings_aside
from nosce.ui.background import Background, Job
from nosce.ui.care.backups import BackupList
from nosce.ui.widgets import Dialog, Notice, Part, ProgressStrip, button, label, row


class Rescue(Dialog):
    """It is accepted when the home should be tried again. With no ``problem``, call ``restore``."""

    def __init__(self, home: Path, problem: NosceError | None) -> None:
        super().__init__("Nosce cannot start" if problem else "Restoring a backup", None)
        self._home, self._background = home, Background(self)
        self._job: Job | None = None
        self.problem = label(str(problem or ""), wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.backups, self.notice = BackupList(Backups(home)), Notice()
        self._progress = ProgressStrip()
        self.reset = button("Use the default settings", self._reset, "primary")
        self.again = button("Try again" if problem else "Open Nosce", self.accept)
        parts: list[Part] = [self.problem] if problem else []
        buttons = row(button("Quit", self.reject), None, self.again)
        if isinstance(problem, DamagedSettings):
            parts.append(label("The file is kept beside the new one.", "muted", wrap=True))
            buttons.addWidget(self.reset)
        elif problem is None or isinstance(problem, DamagedRecord):
            parts.append(self.backups)
            buttons.addWidget(self.backups.restore)
        self.fill(*parts, self.notice, self._progress, buttons)
        self.setMinimumWidth(560)
        self.backups.chosen.connect(self.restore)
        self._progress.cancelled.connect(self.reject)

    def restore(self, backup: Backup) -> None:
        def work(job: Job) -> None:
            Backups(self._home).restore(backup, job.progress(self._progress.display))

        self.notice.hide()
        self._job = self._background.run(work, self._ended, self._ended)
        self._follow()

    def reject(self) -> None:
        if self._job:
            self._job.cancel.set()
        else:
            super().reject()

    def _ended(self, error: NosceError | None) -> None:
        self._job = None
        self._follow()
        if error:
            self.notice.warn(f"{error} The record is as it was.")
        else:
            self.accept()

    def _follow(self) -> None:
        self._progress.display(Progress("Checking the backup") if self._job else None)
        for each in (self.again, self.backups.restore):
            each.setEnabled(self._job is None)

    def _reset(self) -> None:
        try:
            set_settings_aside(self._home)
        except NosceError as error:
            self.notice.warn(error)
        else:
            self.accept()
