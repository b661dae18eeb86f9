"""Adds a memory, or changes one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QComboBox, QDialog, QPlainTextEdit, QWidget

from nosce.errors import NosceError
from nosce.memory import Memory
from nosce.ui.background import Job
from nosce.ui.session import Session
from nosce.ui.widgets import PAGE_MARGINS, Notice, button, column, label, row
from nosce.ui.words import provenance


class Editor(QDialog):
    """It closes only once the text is stored, so a refused text can be mended."""

    def __init__(self, session: Session, memory: Memory | None, parent: QWidget) -> None:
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
        self.notice = Notice()
        self.save = button("Save", self._save, "primary", name="Save (Ctrl+Enter)")
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.save.click)
        about = provenance(memory) if memory else "Nosce will recall it wherever it is relevant."
        if memory and memory.kind == "belief":
            about += ". Once edited, it counts as your word, not as a measurement."
        self.setLayout(
            column(
                column(
                    label(self.windowTitle(), "lead"), label(about, "muted", wrap=True), spacing=3
                ),
                self.box,
                self.notice,
                row(self.kind, None, button("Cancel", self.reject), self.save),
                spacing=12,
                margins=PAGE_MARGINS,
            )
        )
        self.kind.setVisible(memory is None)
        self.box.setFocus()

    def reject(self) -> None:
        if self.save.isEnabled():  # A save under way still has to report here.
            super().reject()

    def _save(self) -> None:
        memories, memory = self._session.mind.memories, self._memory
        text, kind = self.box.toPlainText().strip(), self.kind.currentData()

        def store(_: Job) -> Memory:
            return memories.edit(memory.id, text) if memory else memories.add(text, kind)

        self.save.setEnabled(False)
        self._session.change(store, lambda _: self.accept(), self._refused)

    def _refused(self, error: NosceError) -> None:
        self.save.setEnabled(True)
        self.notice.warn(error)
