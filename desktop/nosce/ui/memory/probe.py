"""The page on which the user tries a query, and sees what recall makes of it."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QStackedWidget

from nosce.chat.notes import Lookup, Note, gather_notes
from nosce.chat.reading import Reader
from nosce.memory import Hit, Memory
from nosce.ui.background import Job
from nosce.ui.focus import start_at
from nosce.ui.memory import wording
from nosce.ui.memory.detail import Detail
from nosce.ui.memory.listing import MemoryList
from nosce.ui.session import Session
from nosce.ui.widgets import Empty, column, label

_HITS = 10
_PASSAGE = 500
_PAUSE_MS = 250
_SIGNALS = {"cosine": "meaning", "bm25": "keywords"}


class Probe(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._hits: dict[str, Hit] = {}
        self.admitted: set[str] = set()
        self.box = QLineEdit(placeholderText="Type a message, as you would in a chat")
        self.box.setAccessibleName("A query to try")
        self.list = MemoryList("What is recalled", self._caption, self._mark)
        self.detail, self.summary = Detail(session), label(role="muted", wrap=True)
        self._empty = Empty(
            "See what Nosce would recall",
            "The best matches appear with their scores. Nothing that you type here is stored.",
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.list)
        layout = column(self.box, self.summary, self._stack, self.detail, spacing=10)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        start_at(self, self.box)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._look_up)
        self.box.textChanged.connect(lambda: self._pause.start())
        self.box.returnPressed.connect(self._look_up)
        self.list.selectionModel().selectionChanged.connect(self._follow_selection)

    def showEvent(self, event: QShowEvent) -> None:
        self._show(([], []))  # What it showed may have been forgotten since.
        self._look_up()

    def _look_up(self) -> None:
        mind, beliefs, text = self._session.mind, self._session.beliefs, self.box.text().strip()

        def look_up(_: Job) -> tuple[list[Note], list[Hit]]:
            if not text:
                return [], []
            exclude = beliefs.foreign_memories() if beliefs else set()
            parts = (Reader.at_hand(mind.recall).read(text), (), mind.recall, mind.memories)
            notes = gather_notes(
                Lookup(text, *parts, exclude=exclude, wait=False), mind.profile.all()
            )
            return notes, mind.recall.search(text, _HITS, wait=False)

        self._pause.stop()
        self._session.background.latest("probe", look_up, self._show)

    def _show(self, found: tuple[list[Note], list[Hit]]) -> None:
        notes, hits = found
        noted = {note.memory.id: note.memory for note in notes if note.memory}
        self.admitted = set(noted)
        self._hits = {hit.memory.id: hit for hit in hits}
        passages = {hit.memory.id: replace(hit.memory, text=hit.passage) for hit in hits}
        self.list.rows.replace(list((noted | passages).values()))
        self.list.viewport().update()
        self._stack.setCurrentWidget(self.list if noted or hits else self._empty)
        self._follow_selection()
        recall = self._session.mind.recall
        summary = f"In a new chat, {wording.memories(len(noted))} would go beside this message."
        if not noted:
            summary = "Nothing is relevant enough to go beside this message."
        if not recall.ready:
            summary += f" Only keywords were used. {recall.problem or 'The encoder is warming up.'}"
        self.summary.setText(summary if self.box.text().strip() else "")

    def _follow_selection(self) -> None:
        chosen = next(iter(self.list.selected), None)
        self.detail.display(chosen, chosen.text[:_PASSAGE] if chosen else "")

    def _mark(self, memory: Memory) -> str:
        return "In the prompt" if memory.id in self.admitted else ""

    def _caption(self, memory: Memory) -> str:
        hit = self._hits.get(memory.id)
        if hit is None:
            return wording.origin(memory)
        parts = [f"{word} {hit.signals[s]:.2f}" for s, word in _SIGNALS.items() if s in hit.signals]
        place = [" › ".join(hit.headings)] if hit.headings else []
        score = f"Score {hit.score:.2f} ({', '.join(parts)})"
        return " · ".join([score, *place, wording.origin(memory)])
