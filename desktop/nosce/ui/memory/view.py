"""The Memory view: everything that is remembered, and how it is recalled."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QMenu, QTabWidget

from nosce.errors import Cancelled, NosceError
from nosce.memory import DocumentReport, add_documents
from nosce.memory.document_text import SUFFIXES
from nosce.progress import OnProgress, Progress
from nosce.ui.focus import start_at
from nosce.ui.memory.browser import Browser
from nosce.ui.memory.editor import Editor
from nosce.ui.memory.probe import Probe
from nosce.ui.memory.recall_page import RecallPage
from nosce.ui.memory.state import MemoryState
from nosce.ui.memory.task import Task
from nosce.ui.profile.page import ProfilePage
from nosce.ui.widgets import PAGE_MARGINS, button, column, heading, row, tooltip

_REASONS_SHOWN = 3


class MemoryView(QFrame):
    chat_requested = Signal(str, str)
    """With the id of a chat, and of the memory to show in it."""
    test_requested = Signal(str)
    """With a hypothesis, in the user's words."""

    def __init__(self, state: MemoryState) -> None:
        super().__init__()
        self.state, session = state, state.session
        self.browser, self.probe, self.recall = Browser(state), Probe(session), RecallPage(session)
        self.profile = ProfilePage(session)
        self.adding = Task(session)
        self._waiting: list[Path] = []
        self.add = button("Add", self._add, "primary", "plus", "Add a memory")
        self._files = button("Files", self._offer_files, "", "file-plus", "Add files or a folder")
        self._menu = QMenu(self)
        self._menu.addAction("Add text, Markdown or PDF files…", self._choose_files)
        self._menu.addAction("Add a folder…", self._choose_folder)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Memory pages")
        self.tabs.setAccessibleName("Memory pages")
        self.tabs.addTab(self.browser, "Memories")
        self.tabs.addTab(self.profile, "About you")
        self.tabs.addTab(self.probe, "Try a query")
        self.tabs.addTab(self.recall, "Recall")
        top = row(heading("Memory", "Everything that Nosce can recall."), self._files, self.add)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.adding, self.tabs, spacing=10, margins=PAGE_MARGINS))
        start_at(self, self.browser)
        self.tabs.currentChanged.connect(self._turned)
        self.adding.changed.connect(self._add_waiting)
        self.browser.test_requested.connect(self.test_requested)
        self.probe.detail.test_requested.connect(self.test_requested)
        for detail in (self.browser.detail, self.probe.detail):
            detail.chat_requested.connect(self.chat_requested)

    def add_files(self, paths: Iterable[str | Path]) -> None:
        """Remember files and folders, after any that are being read."""
        self._waiting += map(Path, paths)
        self.tabs.setCurrentWidget(self.browser)
        self._add_waiting()

    def showEvent(self, event: QShowEvent) -> None:
        self.state.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.state.watch(False)

    def _turned(self) -> None:
        page = self.tabs.currentWidget()
        start_at(self, page)
        name = "Add something about you" if page is self.profile else "Add a memory"
        self.add.setAccessibleName(name)
        self.add.setToolTip(tooltip(name))

    def _add(self) -> None:
        if self.tabs.currentWidget() is self.profile:
            self.profile.add()
            return
        editor = Editor(self.state.session, self)
        editor.saved.connect(lambda: self.tabs.setCurrentWidget(self.browser))
        editor.open()

    def _offer_files(self) -> None:
        self._menu.popup(self._files.mapToGlobal(self._files.rect().bottomLeft()))

    def _choose_files(self) -> None:
        kinds = f"Documents ({' '.join('*' + suffix for suffix in SUFFIXES)});;All files (*)"
        self.add_files(QFileDialog.getOpenFileNames(self, "Add files to memory", "", kinds)[0])

    def _choose_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(self, "Add a folder to memory"):
            self.add_files([path])

    def _add_waiting(self) -> None:
        if self.adding.busy or not self._waiting:
            return
        mind, paths, self._waiting = self.state.session.mind, self._waiting, []

        def add(on_progress: OnProgress) -> str:
            total = DocumentReport()
            for path in paths:
                try:
                    total.include(add_documents(mind.memories, path, on_progress))
                except Cancelled:
                    raise
                except NosceError as error:
                    total.skipped.append(str(error))
            on_progress(Progress("Preparing them for recall"))
            mind.recall.sync(on_progress)
            lines = [total.summary, *total.skipped[:_REASONS_SHOWN]]
            if len(total.skipped) > _REASONS_SHOWN:
                lines.append(f"And {len(total.skipped) - _REASONS_SHOWN:,} more.")
            return "\n".join(lines)

        self.adding.start(add, "Stopped. The files that had been read are kept.")
