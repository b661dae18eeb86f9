"""The Models view."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QLineEdit, QMessageBox, QWidget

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
    tooltip,
)
from nosce.ui.words import size
from nosce.weights import CatalogueEntry, ModelFile


class ModelsView(QFrame):
    def __init__(self, state: ModelsState) -> None:
        super().__init__()
        self.state = state
        self._shown: object = None
        self.progress, self.notice = ProgressStrip(), Notice()
        self.source = QLineEdit(placeholderText="A hub name (owner/model), or a path")
        self.source.setAccessibleName("The model to add")
        self.source.returnPressed.connect(self._add_typed)
        self._adder = card(
            label(
                "A GGUF file is used where it is. A Llama-architecture safetensors model, in a "
                "folder or on the Hugging Face hub, is converted.",
                "muted",
                wrap=True,
            ),
            row(
                self.source,
                button("Add", self._add_typed),
                button("File…", self._add_file, name="Add a GGUF file"),
                button("Folder…", self._add_folder, name="Add a safetensors folder"),
            ),
            spacing=10,
        )
        self._installed, self._offered = column(), column()
        top = column(
            heading("Models", "Each model has beliefs of its own. They all share one memory."),
            self.notice,
            self.progress,
            spacing=14,
            margins=(28, 22, 28, 6),
        )
        sections = column(
            *(label("Installed", "section"), self._installed, 10),
            *(label("Catalogue", "section"), self._offered, 10),
            *(label("Add your own", "section"), self._adder, None),
            margins=(28, 4, 18, 20),
        )
        self.setLayout(column(top, scrolling(sections)))
        self.progress.cancelled.connect(state.cancel)
        state.changed.connect(self._refresh)
        state.added.connect(self._added)
        state.failed.connect(self.notice.warn)
        state.progressed.connect(self._show_progress)
        state.session.model_changed.connect(self._explain)

    def showEvent(self, event: QShowEvent) -> None:
        self.state.refresh()

    def _show_progress(self) -> None:
        self.progress.display(self.state.progress)

    def _explain(self) -> None:
        session = self.state.session
        self.notice.warn(session.problem, "Try again", session.load_model)

    def _refresh(self) -> None:
        state = self.state
        shown = (state.installed, state.session.model, state.busy)
        if shown == self._shown:
            return
        self._shown = shown
        self._adder.setEnabled(not state.busy)
        clear(self._installed)
        clear(self._offered)
        for model in state.installed:
            self._installed.addWidget(self._installed_card(model))
        if not state.installed:
            self._installed.addWidget(label("None yet. Download one, or add your own.", "muted"))
        for entry in state.catalogue:
            self._offered.addWidget(self._offer_card(entry))

    def _installed_card(self, model: ModelFile) -> QWidget:
        if model == self.state.session.model:
            use: QWidget = label("✓ In use", "strong")
            use.setProperty("tone", "good")
        else:
            use = button("Use", partial(self.state.use, model.name), name=f"Use {model.name}")
        remove = button("Remove", partial(self._confirm, model), name=f"Remove {model.name}")
        made = self._card(model.name, f"{size(model.size)} · {model.path.name}", use, remove)
        made.setToolTip(tooltip(str(model.path)))
        return made

    def _offer_card(self, entry: CatalogueEntry) -> QWidget:
        if any(model.name == entry.name for model in self.state.installed):
            action: QWidget = label("Installed", "muted")
        else:
            add = partial(self.state.add, entry.name)
            action = button("Download", add, "", "download-simple", f"Download {entry.title}")
        facts = f"{entry.description}\n{size(entry.download_bytes)} download · {entry.licence}"
        return self._card(entry.title, facts, action)

    def _card(self, title: str, facts: str, *actions: QWidget) -> QWidget:
        text = column(
            label(title, "strong", wrap=True), label(facts, "small", wrap=True), spacing=3
        )
        line = row(text, *actions, spacing=12)
        line.setStretch(0, 1)
        made = card(line)
        made.setEnabled(not self.state.busy)
        return made

    def _confirm(self, model: ModelFile) -> None:
        box = QMessageBox(self)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("Remove a model")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(
            f"Remove {model.name}?\n\nIts file is deleted only if Nosce made it. "
            "Its beliefs are kept, in case you add it again."
        )
        remove = box.addButton("Remove", QMessageBox.ButtonRole.DestructiveRole)
        remove.clicked.connect(lambda: self.state.remove(model))
        box.setDefaultButton(box.addButton("Keep it", QMessageBox.ButtonRole.RejectRole))
        box.open()

    def _add_typed(self) -> None:
        if source := self.source.text().strip():
            self.state.add(source)

    def _added(self, source: str) -> None:
        if self.source.text().strip() == source:
            self.source.clear()

    def _add_file(self) -> None:
        kinds = "GGUF models (*.gguf);;All files (*)"
        if path := QFileDialog.getOpenFileName(self, "Add a GGUF file", "", kinds)[0]:
            self.state.add(path)

    def _add_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(self, "Add a safetensors folder"):
            self.state.add(path)
