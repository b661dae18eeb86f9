"""The page that lists memories, and changes them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from nosce.memory import Memory, Revision
from nosce.selfmodel import Belief
from nosce.ui.background import Job
from nosce.ui.focus import start_at
from nosce.ui.memory import wording
from nosce.ui.memory.changes import Changes
from nosce.ui.memory.detail import Detail
from nosce.ui.memory.editor import Editor
from nosce.ui.memory.filter_bar import FilterBar
from nosce.ui.memory.forget_dialog import ForgetDialog
from nosce.ui.memory.listing import MemoryList
from nosce.ui.memory.state import MemoryState
from nosce.ui.widgets import Empty, Notice, button, column, label, row

_LONGEST_EDITABLE = 300_000


class Browser(QFrame):
    test_requested = Signal(str)

    def __init__(self, state: MemoryState) -> None:
        super().__init__()
        self.state, self._session = state, state.session
        self.changes = Changes(state.session)
        self.bar, self.detail = FilterBar(), Detail(state.session)
        self.list, self.notice, self.count = MemoryList("Memories"), Notice(), label(role="muted")
        self.list.setSelectionMode(MemoryList.SelectionMode.ExtendedSelection)
        self.pin = button("Pin", self._pin, "", "push-pin")
        self.edit = button("Edit", self._edit, "", "pencil-simple", "Edit (Enter)")
        self.forget = button("Forget", self._forget, "", "trash", "Forget (Delete)")
        self.restore = button("Restore", self._restore, "", "arrow-counter-clockwise")
        self.erase = button("Erase", self._forget, "", "trash", "Erase from the disk (Delete)")
        self._empty, self._stack = Empty("", ""), QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.list)
        actions = row(self.count, None, self.pin, self.edit, self.forget, self.restore, self.erase)
        layout = column(self.bar, self._stack, self.detail, self.notice, actions, spacing=10)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        start_at(self, self.bar)

        self.bar.changed.connect(self._search)
        self.list.doubleClicked.connect(self._edit)
        self.list.entered_row.connect(self._edit)
        self.list.selectionModel().selectionChanged.connect(self._follow_selection)
        self.list.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.detail.test_requested.connect(self.test_requested)
        self.changes.made.connect(lambda text: self.notice.tell(text, "Undo", self.changes.undo))
        self.changes.told.connect(self.notice.tell)
        self.changes.failed.connect(self.notice.warn)
        _shortcut(QKeySequence.StandardKey.Delete, self.list, self._forget)
        _shortcut(QKeySequence.StandardKey.Undo, self, self.changes.undo)
        state.changed.connect(self._refresh)
        self._follow_selection()

    def _search(self) -> None:
        self.list.scrollToTop()
        self.state.search(self.bar.filters)

    def _scrolled(self, position: int) -> None:
        if self.list.verticalScrollBar().maximum() - position < 2 * self.list.height():
            self.state.read_more()

    def _refresh(self) -> None:
        state = self.state
        self.list.rows.replace(state.memories)
        self.bar.offer_sources(state.sources)
        if state.filters == {"forgotten": True}:
            title, advice = "Nothing is forgotten", "What you forget waits here, to be restored."
        elif state.filters:
            title, advice = "Nothing matches", "Try other words, or fewer filters."
        else:
            title, advice = "Nothing remembered", "Start a chat, or press Add to tell it a fact."
        self._empty.title.setText(title)
        self._empty.advice.setText(advice)
        self._stack.setCurrentWidget(self.list if state.memories else self._empty)
        self._follow_selection()

    def _follow_selection(self) -> None:
        chosen, filters = self.list.selected, self.state.filters
        for each in (self.pin, self.edit, self.forget, self.restore, self.erase):
            each.setEnabled(len(chosen) == 1 if each is self.edit else bool(chosen))
            each.setHidden((each in (self.restore, self.erase)) != filters.get("forgotten", False))
        self.pin.setText("Unpin" if chosen and all(m.pinned for m in chosen) else "Pin")
        self.pin.setAccessibleName(self.pin.text())
        total = wording.memories(self.state.total)
        self.count.setText(f"{len(chosen):,} of {total}" if len(chosen) > 1 else total)
        self.detail.display(chosen[0] if len(chosen) == 1 else None, filters.get("containing", ""))

    def _pin(self) -> None:
        chosen = self.list.selected
        self.changes.pin(chosen, not all(memory.pinned for memory in chosen))

    def _forget(self) -> None:
        if chosen := self.list.selected:
            ForgetDialog(self._session, self.changes, chosen, self).open()

    def _restore(self) -> None:
        self.changes.restore([memory.id for memory in self.list.selected])

    def _edit(self) -> None:
        store, chosen = self._session.mind.memories, self.list.selected

        def read(_: Job) -> tuple[Memory, list[Revision]]:
            return store.get(chosen[0].id), store.history(chosen[0].id)

        if len(chosen) == 1 and not chosen[0].forgotten:
            self._session.background.latest("edit", read, lambda found: self._open_editor(*found))

    def _open_editor(self, memory: Memory, history: list[Revision]) -> None:
        if len(memory.text) > _LONGEST_EDITABLE:
            self.notice.warn("It is too long to edit here. Change its file, and add that again.")
            return
        editor = Editor(self._session, self, memory, history)
        editor.saved.connect(partial(self._edited, memory))
        editor.open()

    def _edited(self, before: Memory, after: Memory) -> None:
        if before.text != after.text:
            self.changes.edited(before)
            if before.kind == "belief" and (beliefs := self._session.beliefs):
                self._session.background.run(lambda _: beliefs.behind(after.id), self._offer_test)

    def _offer_test(self, belief: Belief | None) -> None:
        if belief and belief.grade == "told":
            test = partial(self.test_requested.emit, belief.statement)
            self.notice.tell("Saved as your word. Nosce can check it.", "Test it", test)


def _shortcut(key: QKeySequence.StandardKey, within: QWidget, act: Callable[[], object]) -> None:
    shortcut = QShortcut(key, within)
    shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.activated.connect(act)
