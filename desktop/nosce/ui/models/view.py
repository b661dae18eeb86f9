"""The Models view."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QFrame, QLineEdit, QMessageBox, QWidget

from nosce.ui.models.cards import found_card, installed_card, offer_card, part_card, unfinished_card
from nosce.ui.models.connecting import ConnectDialog
from nosce.ui.models.picking import add_files
from nosce.ui.models.state import ModelsState
from nosce.ui.widgets import (
    Notice,
    ProgressStrip,
    button,
    card,
    clear,
    column,
    heading,
    label,
    row,
    scrolling,
)
from nosce.weights import QUANTS, ModelFile


class Section(QFrame):
    """A titled list of cards, which is hidden while it has none."""

    def __init__(self, title: str, note: str = "") -> None:
        super().__init__()
        self.note = label(note, "small", wrap=True)
        self.note.setVisible(bool(note))
        self._cards = column()
        self._shown: object = None
        top = column(label(title, "section"), self.note, spacing=2)
        self.setLayout(column(top, self._cards, margins=(0, 12, 0, 0)))
        self.hide()

    def fill(self, shown: object, cards: Iterable[QWidget]) -> None:
        """The cards are made only if what they show has changed, since focus would be lost."""
        if shown != self._shown:
            self._shown = shown
            clear(self._cards)
            for each in cards:
                self._cards.addWidget(each)
            self.setVisible(self._cards.count() > 0)


class ModelsView(QFrame):
    def __init__(self, state: ModelsState) -> None:
        super().__init__()
        self.state = state
        self.progress, self.notice = ProgressStrip(), Notice()
        self.source = QLineEdit(placeholderText="Add by hub name (owner/model), link or path")
        self.source.setAccessibleName("The model to add")
        self.source.returnPressed.connect(self._add_typed)
        self.quant = QComboBox()
        self.quant.setAccessibleName("Quantization")
        self.quant.addItem("Usual size")
        for quant in QUANTS:
            self.quant.addItem(quant, quant)
        self.quant.setToolTip("The quantization to download or convert to. Q4_K_M is a good one.")
        files = row(
            label("Or drop a GGUF file on the window. It is used where it is.", "small", wrap=True),
            button("File…", partial(add_files, state, self), "link", name="Add a GGUF file"),
            button("Folder…", self._add_folder, "link", name="Add a safetensors folder"),
        )
        files.setStretch(0, 1)
        self.remote = button("Use a model on another computer…", self._connect, "link")
        typed = row(self.source, self.quant, button("Add", self._add_typed))
        adder = card(typed, files, row(self.remote, None))
        self._installed = Section("Installed")
        self._parts = Section("For memory, not yet downloaded")
        self._unfinished = Section("Unfinished downloads")
        self._offered = Section("Catalogue", "Looking at this computer…")
        self._found = Section(
            "Already on this computer",
            "Other programs keep these. Nosce uses them where they are, and never deletes them.",
        )
        self._unusable = Section("On this computer, but not usable")
        self._sections = (
            self._installed,
            self._parts,
            self._unfinished,
            self._found,
            self._offered,
            self._unusable,
        )
        top = column(
            heading("Models", "Each model has beliefs of its own. They all share one memory."),
            self.notice,
            self.progress,
            spacing=14,
            margins=(28, 22, 28, 6),
        )
        sections = column(adder, *self._sections, None, margins=(28, 4, 18, 20))
        self.setLayout(column(top, scrolling(sections)))
        self.progress.cancelled.connect(state.cancel)
        state.changed.connect(self._refresh)
        state.parts.looked.connect(self._refresh)
        state.added.connect(self._added)
        state.failed.connect(self._warn)
        state.progressed.connect(self._show_progress)
        state.session.model_changed.connect(self._explain)
        for catch_up in (self._refresh, self._show_progress, self._explain):
            catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self.state.survey()

    def _show_progress(self) -> None:
        self.progress.display(self.state.progress)

    def _warn(self, problem: str) -> None:
        if failure := self.state.failure:
            entry = failure.instead
            self.notice.warn(problem, f"Get {entry.title}", partial(self.state.add, entry.name))
        else:
            self.notice.warn(problem)

    def _explain(self) -> None:
        session = self.state.session
        # A dropped file's failure stays on show while the one dropped with it loads.
        if session.problem or not self.state.problems:
            self.notice.warn(session.problem, "Try again", session.load_model)

    def _refresh(self) -> None:
        state = self.state
        usable = [each for each in state.found if not each.problem]
        unusable = [each for each in state.found if each.problem]
        paused = [] if state.busy else state.unfinished
        self._installed.fill(
            (state.installed, state.session.model),
            (installed_card(state, each, self._confirm) for each in state.installed),
        )
        missing = [*filter(None, (state.parts.encoder, state.parts.finder))]
        self._parts.fill((missing, state.parts.busy), (part_card(state, each) for each in missing))
        self._unfinished.fill(paused, (unfinished_card(state, each) for each in paused))
        self._found.fill(usable, (found_card(state, each) for each in usable))
        offers = sorted(state.offers, key=lambda each: (not each.recommended, not each.fits))
        self._offered.fill(
            (state.offers, state.unfinished), (offer_card(state, each) for each in offers)
        )
        self._unusable.fill(unusable, (found_card(state, each) for each in unusable))
        if state.machine:
            self._offered.note.setText(f"This computer has {state.machine}.")
        for section in self._sections:
            section.setEnabled(not state.busy)

    def _confirm(self, model: ModelFile) -> None:
        box = QMessageBox(self)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("Remove a model")
        box.setTextFormat(Qt.TextFormat.PlainText)
        fate = "is deleted" if model.owned else "stays where it is"
        fate = "Its address and key are deleted" if model.address else f"Its file {fate}"
        box.setText(
            f"Remove {model.name}?\n\n{fate}. Its beliefs are kept, in case you add it again."
        )
        remove = box.addButton("Remove", QMessageBox.ButtonRole.DestructiveRole)
        remove.clicked.connect(lambda: self.state.remove(model))
        box.setDefaultButton(box.addButton("Keep it", QMessageBox.ButtonRole.RejectRole))
        box.open()

    def _connect(self) -> None:
        ConnectDialog(self.state.session, self).open()

    def _add_typed(self) -> None:
        if source := self.source.text().strip():
            self.state.add(source, self.quant.currentData())

    def _added(self, source: str) -> None:
        if self.source.text().strip() == source:
            self.source.clear()
            self.quant.setCurrentIndex(0)

    def _add_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(self, "Add a safetensors folder"):
            self.state.add(path, self.quant.currentData())
