"""Adds an entry to the profile, or rewords one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from nosce.chat import Entry
from nosce.errors import NosceError
from nosce.ui.background import Job
from nosce.ui.session import Session
from nosce.ui.settings.controls import Switch, field
from nosce.ui.widgets import Dialog, Notice, button, frame, label, row


class EntryDialog(Dialog):
    """It closes only once the text is stored, so a refused text can be mended."""

    saved = Signal(object)

    def __init__(self, session: Session, parent: QWidget, entry: Entry | None = None) -> None:
        super().__init__("Edit an entry" if entry else "Add something about you", parent)
        self._session, self._entry = session, entry
        self.box = QLineEdit(entry.text if entry else "", placeholderText="I live in Bergen.")
        self.box.setAccessibleName("The entry's text")
        self.wish, self.notice = Switch(), Notice()
        how = "It says how replies are to be, such as “Keep it short”."
        kind = frame(field("A wish", how, self.wish))
        self.wish.setFixedWidth(80)
        about = "One sentence, in your own words."
        if entry and entry.quote != entry.text:
            about = f"It comes from your words: “{entry.quote[:400]}”"
        self.save = button("Save", self._save, "primary")
        buttons = row(None, button("Cancel", self.reject), self.save)
        self.fill(label(about, "muted", wrap=True), self.box, kind, self.notice, buttons)
        kind.setVisible(entry is None)
        self.save.setDefault(True)
        self.resize(560, self.heightForWidth(560))
        self.box.setFocus()

    def _save(self) -> None:
        profile, entry = self._session.mind.profile, self._entry
        text, wish = self.box.text(), self.wish.setting

        def store(_: Job) -> Entry:
            return profile.edit(entry.id, text) if entry else profile.add(text, wish=wish)

        self.save.setEnabled(False)
        self._session.change(store, self.while_open(self._stored), self.while_open(self._refused))

    def _stored(self, entry: Entry) -> None:
        self.saved.emit(entry)
        self.accept()

    def _refused(self, error: NosceError) -> None:
        self.save.setEnabled(True)
        self.notice.warn(error)
