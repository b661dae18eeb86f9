"""Adds a memory, or changes one."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QComboBox, QDialog, QPlainTextEdit, QWidget

from nosce.errors import NosceError
from nosce.memory import Memory, Revision
from nosce.ui.background import Job
from nosce.ui.memory.wording import origin
from nosce.ui.session import Session
from nosce.ui.widgets import PAGE_MARGINS, Notice, button, column, label, row
from nosce.ui.words import when


class Editor(QDialog):
    """It closes only once the text is stored, so a refused text can be mended."""

    saved = Signal(Memory)

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        memory: Memory | None = None,
        history: Sequence[Revision] = (),
    ) -> None:
        super().__init__(parent)
        self._session, self._memory = session, memory
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Edit a memory" if memory else "Add a memory")
        self.resize(560, 340)
        self.box = QPlainTextEdit(placeholderText="My sister's birthday is on 3 May.")
        self.box.setAccessibleName("The memory's text")
        self.box.setTabChangesFocus(True)
        self.box.setPlainText(memory.text if memory else "")
        self.box.moveCursor(QTextCursor.MoveOperation.End)
        self.kind = QComboBox()
        self.kind.setAccessibleName("Kind of memory")
        self.kind.addItem("A fact", "fact")
        self.kind.addItem("About Nosce itself (“I …”)", "self")
        self._versions = [self.box.toPlainText(), *(each.text for each in reversed(history))]
        self._version = 0
        self.history = QComboBox()
        self.history.setAccessibleName("Earlier wordings")
        self.history.addItem(f"Current wording ({len(history)} earlier)")
        self.history.addItems([f"As it was until {when(each.time)}" for each in reversed(history)])
        self.history.currentIndexChanged.connect(self._show_version)
        self.notice = Notice()
        self.save = button("Save", self._save, "primary", name="Save (Ctrl+Enter)")
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.save.click)
        about = origin(memory) if memory else "Nosce will recall it wherever it is relevant."
        if memory and memory.kind == "belief":
            about += ". Once edited, it counts as your word. Its evidence is kept."
        self.setLayout(
            column(
                column(
                    label(self.windowTitle(), "lead"), label(about, "muted", wrap=True), spacing=3
                ),
                self.box,
                self.notice,
                row(self.kind, self.history, None, button("Cancel", self.reject), self.save),
                spacing=12,
                margins=PAGE_MARGINS,
            )
        )
        self.kind.setVisible(memory is None)
        self.history.setVisible(bool(history))
        self.box.setFocus()

    def reject(self) -> None:
        if self.save.isEnabled():  # A save under way still has to report here.
            super().reject()

    def _show_version(self, version: int) -> None:
        self._versions[self._version] = self.box.toPlainText()  # Looking back loses no typing.
        self._version = version
        self.box.setPlainText(self._versions[version])

    def _save(self) -> None:
        memories, memory = self._session.mind.memories, self._memory
        text, kind = self.box.toPlainText().strip(), self.kind.currentData()

        def store(_: Job) -> Memory:
            return memories.edit(memory.id, text) if memory else memories.add(text, kind)

        self.save.setEnabled(False)
        self._session.change(store, self._stored, self._refused)

    def _stored(self, memory: Memory) -> None:
        self.saved.emit(memory)
        self.accept()

    def _refused(self, error: NosceError) -> None:
        self.save.setEnabled(True)
        self.notice.warn(error)
