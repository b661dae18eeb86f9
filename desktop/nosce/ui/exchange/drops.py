"""Files and links that are dropped on the window, sorted by what they are."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFrame, QWidget

from nosce import exchange
from nosce.engine.split import whole_name
from nosce.memory.document_text import is_readable
from nosce.ui.widgets import column, label
from nosce.weights import links_to_a_model

_MODEL_SUFFIXES = (".gguf", ".safetensors")
_PROMISES = {
    "exports": "import the chats",
    "documents": "add the documents to memory",
    "attachments": "attach to this chat",
    "models": "add the model",
}


class Drops(QFrame):
    """While files are held over the window, it shows what dropping them will do."""

    exports = Signal(list)
    documents = Signal(list)
    attachments = Signal(list)
    models = Signal(list)

    def __init__(self, window: QWidget, in_chat: Callable[[], bool]) -> None:
        super().__init__(window)
        self._in_chat = in_chat
        self._held: dict[str, list[Path | str]] = {}
        self.hint = label(role="lead")
        self.setProperty("role", "notice")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(self.hint, margins=(40, 32, 40, 32)))
        self.hide()
        self._window = window
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and watched is self._window:
            # The native window hears first, before a text box can take a file for its address.
            self._window.windowHandle().installEventFilter(self)
        elif event.type() == QEvent.Type.DragLeave:
            self.hide()
        elif isinstance(event, QDropEvent):
            if event.type() != QEvent.Type.DragMove:  # Sorting looks inside the files.
                self._held = _sorted(event, self._in_chat())
            if not (sorted_paths := self._held):
                return False
            # After a move, the file manager would delete the user's file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            if event.type() == QEvent.Type.DragEnter:
                self._promise(" and ".join(_PROMISES[kind] for kind in sorted_paths))
            elif event.type() == QEvent.Type.Drop:
                self.hide()
                for kind, paths in sorted_paths.items():
                    getattr(self, kind).emit(paths)
            return True
        return False

    def _promise(self, outcome: str) -> None:
        self.hint.setText(f"Drop to {outcome}")
        self.adjustSize()
        self.move(self._window.rect().center() - self.rect().center())
        self.raise_()
        self.show()


def _sorted(event: QDropEvent, in_chat: bool) -> dict[str, list[Path | str]]:
    found: dict[str, list[Path | str]] = {}
    if event.possibleActions() & Qt.DropAction.CopyAction:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                path = Path(url.toLocalFile())
                found.setdefault(_kind(path, in_chat), []).append(path)
            elif links_to_a_model(link := bytes(url.toEncoded().data()).decode()):
                found.setdefault("models", []).append(link)
    return found


def _kind(path: Path, in_chat: bool) -> str:
    if path.is_dir():
        holds_model = any(any(path.glob(f"*{suffix}")) for suffix in _MODEL_SUFFIXES)
        return "models" if holds_model else "exports" if exchange.holds_chats(path) else "documents"
    suffix = Path(whole_name(path.name)).suffix.lower()
    # Ollama's files have only a hash for a name.
    if suffix in _MODEL_SUFFIXES or (not suffix and path.name.startswith("sha256-")):
        return "models"
    if exchange.holds_chats(path):
        return "exports"
    return "attachments" if in_chat else "documents" if is_readable(path) else "exports"
