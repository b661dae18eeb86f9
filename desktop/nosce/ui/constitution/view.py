"""The constitution: its text, the model's rewrite, and the earlier versions."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QPlainTextEdit

from nosce.errors import Cancelled, NosceError
from nosce.inquiry.constitution import LONGEST, Version, diff
from nosce.ui.background import Job
from nosce.ui.focus import start_at
from nosce.ui.session import Session
from nosce.ui.settings.controls import field, live_switch
from nosce.ui.widgets import (
    Notice,
    button,
    card,
    clear,
    column,
    frame,
    heading,
    label,
    restyle,
    row,
    scrolling,
)
from nosce.ui.words import when

_AUTHORS = {"nosce": "as shipped", "user": "by you", "model": "by the model"}
_MARKS = {" ": ("", "muted"), "-": ("−", "bad"), "+": ("+", "good")}


class Diff(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.changes: list[tuple[str, str]] = []
        self._lines = column(spacing=3)
        self.setLayout(self._lines)

    def display(self, old: str, new: str) -> None:
        if (changes := diff(old, new)) == self.changes:
            return
        self.changes = list(changes)
        clear(self._lines)
        for change, sentence in changes:
            sign, tone = _MARKS[change]
            mark, text = label(sign, "strong"), label(sentence, wrap=True)
            mark.setFixedWidth(12)
            for part in (mark, text):
                restyle(part, "tone", tone)
            self._lines.addWidget(frame(row(mark, text, spacing=6)))


class ConstitutionView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._constitution = session, session.mind.constitution
        self._versions: list[Version] = []
        self._proposed: str | None = None
        self._asking = False
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setAccessibleName("The constitution")
        self.editor.setFixedHeight(108)
        self.length, self.notice = label(role="small"), Notice()
        self.save = button("Save", self._save, "primary")
        self.ask = button("Ask for a rewrite", self._ask, "", "magic-wand")
        self.rewrite, self.changes = Diff(), Diff()
        self.accept = button("Accept", self._accept, "primary")
        self.reject = button("Reject", lambda: self._change(self._constitution.reject))
        self.waiting = card(
            label("The model proposes a rewrite", "strong"),
            self.rewrite,
            row(None, self.reject, self.accept),
        )
        self.waiting.hide()
        self.history = QComboBox()
        self.history.setAccessibleName("Version")
        self.restore = button("Go back to this", self._restore)
        self.allow = live_switch(session, "allow_rewrites")
        self._lay_out()
        start_at(self, self.editor)
        self.editor.textChanged.connect(self._enable)
        self.history.currentIndexChanged.connect(self._show_version)
        session.model_changed.connect(self._enable)
        session.record_changed.connect(self._refresh)
        self._enable()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _lay_out(self) -> None:
        allowing = field(
            "Allow rewrites in advance",
            "It proposes one every 50 iterations. Each is kept as a version, so you can go back.",
            self.allow,
        )
        self.allow.setFixedWidth(80)
        choice = row(self.history, self.restore)
        choice.setStretch(0, 1)
        body = column(
            self.editor,
            row(self.length, None, self.ask, self.save),
            self.notice,
            self.waiting,
            card(allowing),
            label("Versions", "section"),
            card(choice, self.changes, spacing=10),
            None,
            spacing=10,
            margins=(28, 4, 18, 20),
        )
        top = heading(
            "Constitution", "It steers what the model explores, never how evidence is judged."
        )
        top.setContentsMargins(28, 22, 28, 4)
        self.setLayout(column(top, scrolling(body)))

    @property
    def _edited(self) -> bool:
        return bool(self._versions) and self.editor.toPlainText().strip() != self._versions[-1].text

    def _enable(self) -> None:
        length = len(self.editor.toPlainText().strip())
        self.length.setText(f"{length:,} of {LONGEST:,} characters")
        restyle(self.length, "tone", "bad" if length > LONGEST else "muted")
        self.save.setEnabled(self._edited and 0 < length <= LONGEST)
        self.ask.setEnabled(self._session.usable and not (self._asking or self._edited))
        self.ask.setText("Writing…" if self._asking else "Ask for a rewrite")

    def _refresh(self) -> None:
        if self.isVisible():
            held = self._constitution
            self._session.background.latest(
                "constitution", lambda _: (held.versions(), held.proposed()), self._display
            )

    def _display(self, found: tuple[list[Version], str | None]) -> None:
        versions, self._proposed = found
        if versions != self._versions:
            unsaved, self._versions = self._edited, versions
            if not unsaved:
                self.editor.setPlainText(versions[-1].text)
            self.history.clear()
            self.history.addItems([_title(version) for version in reversed(versions)])
        self.waiting.setVisible(self._proposed is not None)
        self.rewrite.display(versions[-1].text, self._proposed or "")
        self._enable()

    def _chosen(self) -> Version:
        return self._versions[-1 - max(self.history.currentIndex(), 0)]

    def _show_version(self) -> None:
        chosen = self._chosen()
        self.changes.display(self._versions[max(chosen.number - 2, 0)].text, chosen.text)
        self.restore.setEnabled(chosen.text != self._versions[-1].text)

    def _change(self, work: Callable[[], object]) -> None:
        self.notice.hide()
        self._session.change(lambda _: work(), failed=self.notice.warn)

    def _save(self) -> None:
        text = self.editor.toPlainText()
        self._change(lambda: self._constitution.edit(text))

    def _restore(self) -> None:
        text = self._chosen().text
        self._change(lambda: self._constitution.edit(text))

    def _accept(self) -> None:
        seen = self._proposed
        self._change(lambda: self._constitution.accept(seen))

    def _ask(self) -> None:
        def ask(job: Job) -> bool | None:
            return self._session.mind.rewrite_constitution(job.cancel)

        def ended(outcome: bool | NosceError | None) -> None:
            self._asking = False
            if outcome is None:
                self.notice.tell("The model had no new idea this time. Try again.")
            elif isinstance(outcome, NosceError) and not isinstance(outcome, Cancelled):
                self.notice.warn(outcome)
            self._enable()

        self._asking = True
        self.notice.hide()
        self._session.change(ask, ended, ended)
        self._enable()


def _title(version: Version) -> str:
    time = f" · {when(version.time)}" if version.time else ""
    return f"Version {version.number}, {_AUTHORS[version.author]}{time}"
