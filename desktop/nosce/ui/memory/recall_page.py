"""The page on which the user chooses the encoder, and has recall learn from their chats."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QFrame

from nosce.memory import Encoder, encoder_name
from nosce.progress import OnProgress
from nosce.ui.background import Job
from nosce.ui.encoders import MULTILINGUAL, UNCHANGED, change_encoder
from nosce.ui.memory.task import Task
from nosce.ui.session import Session
from nosce.ui.widgets import button, card, column, label, row, scrolling

_SUGGESTED = (
    Encoder.name,
    MULTILINGUAL,
    "sentence-transformers/all-MiniLM-L6-v2",
)
_ABOUT_ENCODER = (
    "It finds memories by their meaning. The default reads English; for other languages, choose "
    "a multilingual one. Any sentence-transformers model will do, by its name on the Hugging Face "
    "hub or its folder. One from the hub is downloaded, which is usually 100 to 500 MB. The "
    "present one stays in use until the new one has read every memory."
)
_ABOUT_LEARNING = (
    "Recall can tune itself to which memories helped the model in your own chats. It all happens "
    "on this computer, and the result is kept only if it does better on turns that were held back."
)


class RecallPage(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._learned = False
        self._in_use = ""
        self.task = Task(session)
        self.encoder, self.weights = label(role="small", wrap=True), label(role="small", wrap=True)
        self.choice = QComboBox(editable=True)
        self.choice.setAccessibleName("The encoder to use")
        self.choice.setMinimumWidth(1)
        self.choice.addItems(_SUGGESTED)
        self.use = button("Use", self._use, name="Use this encoder")
        self._folder = button("Folder…", self._choose_folder, name="Choose an encoder's folder")
        self.learn = button("Improve recall", self._learn)
        self.restore = button("Restore the shipped weights", self._restore)
        chooser = row(self.choice, self._folder, self.use)
        chooser.setStretch(0, 1)
        cards = column(
            card(
                *(label("Encoder", "strong"), label(_ABOUT_ENCODER, "muted", wrap=True)),
                *(4, chooser, self.encoder),
            ),
            card(
                *(label("Learning", "strong"), label(_ABOUT_LEARNING, "muted", wrap=True)),
                *(4, row(self.learn, None), self.weights, row(self.restore, None)),
            ),
            None,
            spacing=12,
        )
        self.setLayout(column(self.task, scrolling(cards), spacing=12))
        self.choice.currentTextChanged.connect(self._enable)
        self.task.changed.connect(self._read)
        session.model_changed.connect(self._enable)

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        mind = self._session.mind

        def read(_: Job) -> tuple[str, bool]:
            return encoder_name(mind.record), bool(mind.recall.learned)

        self._enable()
        self._session.background.latest("recall page", read, self._show)

    def _show(self, found: tuple[str, bool]) -> None:
        name, self._learned = found
        if name != self._in_use:
            self._in_use = name
            self.choice.setCurrentText(name)
        self.encoder.setText(f"In use: {name}. {self._session.mind.recall.problem or ''}")
        weights = "weights learnt from your chats" if self._learned else "the shipped weights"
        self.weights.setText(f"In use: {weights}.")
        self._enable()

    def _enable(self) -> None:
        free = not self.task.busy
        self.choice.setEnabled(free)
        self._folder.setEnabled(free)
        self.use.setEnabled(free and self.choice.currentText().strip() not in ("", self._in_use))
        self.learn.setEnabled(free and self._session.usable)
        self.restore.setEnabled(free and self._learned)

    def _choose_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(self, "Choose an encoder's folder"):
            self.choice.setCurrentText(path)

    def _use(self) -> None:
        mind, name = self._session.mind, self.choice.currentText()
        self.task.start(partial(change_encoder, mind, name), UNCHANGED)

    def _learn(self) -> None:
        mind = self._session.mind
        self.task.start(lambda report: mind.recall.learn(mind.engine, report).summary, UNCHANGED)

    def _restore(self) -> None:
        def restore(_: OnProgress) -> str:
            self._session.mind.recall.restore_shipped()
            return "Recall uses the shipped weights again."

        self.task.start(restore, UNCHANGED)
