"""The box that instructions are written in, with their presets."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor, QWheelEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from nosce.chat import Preset, PresetExists
from nosce.errors import NosceError
from nosce.instructions import LONGEST
from nosce.ui.session import Session
from nosce.ui.widgets import Dialog, Notice, button, column, label, restyle, row


class PresetChoice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the page must not replace the text.


class InstructionsEditor(QFrame):
    """``choice`` names the preset that has the box's text, if one does."""

    changed = Signal()

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session = session
        self._presets: list[Preset] = []
        self._last_used = ""
        self.box = QPlainTextEdit(tabChangesFocus=True)
        self.box.setAccessibleName(name)
        self.box.setPlaceholderText("For instance: Answer in French, and keep it short.")
        self.choice = PresetChoice()
        self.choice.setAccessibleName("Preset")
        self.choice.setFixedWidth(172)
        self.keep = button("Save as preset…", self._keep, "link")
        self.delete = button("Delete preset…", self._delete, "link")
        self.count = label(role="small")
        self.setLayout(column(self.box, row(self.choice, self.keep, self.delete, None, self.count)))
        self.box.textChanged.connect(self._refresh)
        self.box.textChanged.connect(self.changed)
        self.choice.activated.connect(self._apply)
        session.record_changed.connect(self._read_presets)
        self._read_presets()
        self._refresh()

    @property
    def setting(self) -> str:
        # toPlainText would turn a no-break space into another, so that the text seemed changed.
        return self.box.document().toRawText().replace("\u2029", "\n").strip()

    def display(self, setting: str) -> None:
        """As an edit, so that Undo brings back what it replaces."""
        cursor = self.box.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(setting)

    def _read_presets(self) -> None:
        presets = self._session.mind.presets
        self._session.background.latest(f"presets {id(self)}", lambda _: presets.all(), self._list)

    def _list(self, presets: list[Preset]) -> None:
        if isValid(self) and presets != self._presets:
            self._presets = presets
            self.choice.clear()
            self.choice.addItems([preset.name for preset in presets])
            self._refresh()

    def _refresh(self) -> None:
        text = self.setting
        alike = [preset for preset in self._presets if preset.text == text]
        shown = min(alike, key=lambda preset: preset.name != self._last_used, default=None)
        self.choice.setPlaceholderText("Use a preset" if self._presets else "No presets yet")
        self.choice.setCurrentIndex(self._presets.index(shown) if shown else -1)
        self.choice.setEnabled(bool(self._presets))
        self.keep.setEnabled(bool(text))
        self.delete.setVisible(shown is not None)
        self.count.setText(f"{len(text):,} of {LONGEST:,}")
        restyle(self.count, "tone", "bad" if len(text) > LONGEST else "")

    def _apply(self, position: int) -> None:
        preset = self._presets[position]
        self._use(preset)
        self.display(preset.text)

    def _use(self, preset: Preset) -> None:
        self._last_used = preset.name

    def _keep(self) -> None:
        name = self.choice.currentText() or self._last_used
        SavePresetDialog(self._session, name, self.setting, self._use, self).open()

    def _delete(self) -> None:
        DeletePresetDialog(self._session, self.choice.currentText(), self).open()


class SavePresetDialog(Dialog):
    def __init__(
        self,
        session: Session,
        name: str,
        text: str,
        on_saved: Callable[[Preset], None],
        parent: QWidget,
    ) -> None:
        super().__init__("Save as a preset", parent)
        self._session, self._text, self._on_saved = session, text, on_saved
        self.box, self.notice = QLineEdit(name), Notice()
        self.box.setAccessibleName("Name")
        self.box.setPlaceholderText("Name")
        self.box.selectAll()
        self.box.textChanged.connect(self.notice.hide)
        self.save = button("Save", lambda: self._save(self.box.text()), "primary")
        self.fill(self.box, self.notice, row(None, button("Cancel", self.reject), self.save))
        self.save.setDefault(True)

    def _save(self, name: str, replace: bool = False) -> None:
        presets, text = self._session.mind.presets, self._text
        self._session.change(
            lambda _: presets.save(name, text, replace=replace),
            self.while_open(self._saved),
            self.while_open(partial(self._refused, name)),
        )

    def _saved(self, preset: Preset) -> None:
        self._on_saved(preset)
        self.accept()

    def _refused(self, name: str, error: NosceError) -> None:
        if isinstance(error, PresetExists):
            self.notice.tell(str(error), "Overwrite it", partial(self._save, name, True))
        else:
            self.notice.warn(error)
        self.resize(self.width(), self.heightForWidth(self.width()))  # The notice may wrap.


class DeletePresetDialog(Dialog):
    def __init__(self, session: Session, name: str, parent: QWidget) -> None:
        super().__init__("Delete this preset?", parent)
        consequence = f"“{name}” will be deleted. Chats that were given it keep their instructions."
        self.cancel = button("Cancel", self.reject)
        self.delete = button("Delete", self.accept, "danger")
        self.fill(label(consequence, wrap=True), row(None, self.cancel, self.delete))
        self.accepted.connect(lambda: session.change(lambda _: session.mind.presets.remove(name)))
        self.cancel.setDefault(True)
