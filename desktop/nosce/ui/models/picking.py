"""The dialog that finds GGUF files."""

from PySide6.QtWidgets import QFileDialog, QWidget

from nosce.ui.models.state import ModelsState


def add_files(state: ModelsState, parent: QWidget) -> None:
    kinds = "GGUF models (*.gguf);;All files (*)"
    for path in QFileDialog.getOpenFileNames(parent, "Add a GGUF file", "", kinds)[0]:
        state.add(path)
