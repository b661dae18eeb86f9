"""The Memory view: search, add, edit and forget."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QStackedWidget

from nosce.memory import Memory
from nosce.ui.memory.editor import Editor
from nosce.ui.memory.listing import MemoryList
from nosce.ui.memory.state import MemoryState, Query
from nosce.ui.widgets import PAGE_MARGINS, Empty, Notice, button, column, heading, icon, label, row
from nosce.ui.words import counted

_FILTERS = {
    "Everything": Query(),
    "Facts": Query(kinds=("fact",)),
    "Messages": Query(kinds=("message",)),
    "Beliefs": Query(kinds=("belief",)),
    "About itself": Query(kinds=("self",)),
    "Forgotten": Query(forgotten=True),
}


class MemoryView(QFrame):
    def __init__(self, state: MemoryState) -> None:
        super().__init__()
        self.state = state
        self.search = QLineEdit(placeholderText="Search memories")
        self.search.setAccessibleName("Search memories")
        self.search.addAction(icon("magnifying-glass"), QLineEdit.ActionPosition.LeadingPosition)
        self.filter = QComboBox()
        self.filter.setAccessibleName("Show")
        self.filter.addItems(list(_FILTERS))
        self.add = button(
            "Add", partial(self._open_editor, None), "primary", "plus", "Add a memory"
        )
        self.edit = button("Edit", self._edit, "", "pencil-simple", "Edit (Enter)")
        self.forget = button("Forget", self._forget, "", "trash", "Forget (Delete)")
        self.restore = button("Restore", self._restore_selected, "", "arrow-counter-clockwise")
        self.list, self.notice, self.count = MemoryList(state), Notice(), label(role="muted")
        self._empty, self._stack = Empty("", ""), QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.list)
        layout = column(
            heading("Memory", "Everything that Nosce can recall. You can change any of it."),
            row(self.search, self.filter, self.add),
            self._stack,
            self.notice,
            row(self.count, None, self.edit, self.forget, self.restore),
            spacing=14,
            margins=PAGE_MARGINS,
        )
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._search)
        self.filter.currentIndexChanged.connect(self._search)
        self.list.doubleClicked.connect(self._edit)
        self.list.entered_row.connect(self._edit)
        self.list.selectionModel().selectionChanged.connect(self._enable)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        delete.activated.connect(self._forget)
        state.changed.connect(self._refresh)
        self._enable()

    def showEvent(self, event: QShowEvent) -> None:
        self.state.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.state.watch(False)

    def _search(self) -> None:
        chosen = _FILTERS[self.filter.currentText()]
        self.list.scrollToTop()
        self.state.search(Query(self.search.text(), chosen.kinds, chosen.forgotten))

    def _refresh(self) -> None:
        state = self.state
        self.list.rows.replace(state.memories)
        self.count.setText(counted(state.total, "memory", "memories"))
        if state.query == Query():
            title, advice = (
                "Nothing remembered yet",
                "Start a chat, or press Add to tell it a fact.",
            )
        else:
            title, advice = "Nothing matches", "Try other words, or show Everything."
        self._empty.title.setText(title)
        self._empty.advice.setText(advice)
        self._stack.setCurrentWidget(self.list if state.memories else self._empty)
        self._enable()

    def _enable(self) -> None:
        forgotten = self.state.query.forgotten
        for each in (self.edit, self.forget, self.restore):
            each.setEnabled(self.list.selected is not None)
            each.setVisible((each is self.restore) == forgotten)

    def _open_editor(self, memory: Memory | None) -> None:
        Editor(self.state.session, memory, self).open()

    def _edit(self) -> None:
        if (memory := self.list.selected) and not memory.forgotten:
            self._open_editor(memory)

    def _forget(self) -> None:
        session, memory = self.state.session, self.list.selected
        if memory and not memory.forgotten:
            forget = session.mind.memories.forget
            session.change(lambda _: forget(memory.id), self._forgot, self.notice.warn)

    def _forgot(self, reached: list[Memory]) -> None:
        text = "Forgotten."
        if echoes := len(reached) - 1:
            text = f"Forgotten, with {counted(echoes, 'memory', 'memories')} that repeated it."
        self.notice.tell(text, "Undo", partial(self._restore, reached[0]))

    def _restore_selected(self) -> None:
        if memory := self.list.selected:
            self._restore(memory)

    def _restore(self, memory: Memory) -> None:
        session = self.state.session
        self.notice.hide()
        session.change(lambda _: session.mind.memories.restore(memory.id), failed=self.notice.warn)
