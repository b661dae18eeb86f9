"""The stream of free thought, live."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from nosce.chat import FAULTS, Thought
from nosce.errors import Cancelled, NosceError
from nosce.ui.background import Job
from nosce.ui.focus import start_at
from nosce.ui.session import Session
from nosce.ui.widgets import (
    Empty,
    Line,
    Notice,
    button,
    column,
    discard,
    frame,
    heading,
    label,
    restyle,
    row,
    scrolling,
    tool,
)

_SHOWN = 100


class Entry(QFrame):
    def __init__(self, thought: Thought, view: "ThoughtsView") -> None:
        super().__init__()
        self.thought = thought
        self.text = label(thought.text, "" if thought.stored else "muted", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = column(self.text, spacing=1)
        line = row(words, margins=(2, 0, 0, 0))
        line.setStretch(0, 1)
        if thought.fault:
            why = label(f"Left out: {FAULTS[thought.fault]}.", "small", wrap=True)
            restyle(why, "tone", "caution")
            words.addWidget(why)
        self.test = tool(
            "flask", "Make a hypothesis of it", partial(view.test_requested.emit, thought.id)
        )
        line.addWidget(self.test, alignment=Qt.AlignmentFlag.AlignTop)
        layout = column(spacing=6)
        if thought.start:
            start = Line(f"From the memory “{' '.join(thought.start.split())}”", "small")
            layout.addSpacing(8)
            layout.addWidget(frame(row(start, margins=(10, 5, 10, 5)), "quote"))
        layout.addLayout(line)
        self.setLayout(layout)
        self.test.setVisible(thought.stored)


class ThoughtsView(QFrame):
    test_requested = Signal(str)
    """With a thought's memory id."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._job: Job | None = None
        self._following = True
        self.entries: list[Entry] = []
        self._known: dict[str, str] = {}
        self.think = button("Think", self._start, "primary", "play")
        self.stop = button("Stop", self._stop, "", "stop")
        self.notice, self.live = Notice(), label(wrap=True)
        restyle(self.live, "tone", "accent")
        self.empty = Empty(
            "No thoughts yet", "Press Think. It starts from a memory, and goes where it will."
        )
        self.empty.setMinimumHeight(320)
        self._stream = column(spacing=6)
        area = scrolling(column(self.empty, self._stream, self.live, None, margins=(28, 0, 18, 20)))
        self._bar = area.verticalScrollBar()
        explanation = "Each follows from the last. None is a fact, and chat never recalls them."
        top = row(heading("Thoughts", explanation), self.think, self.stop, spacing=16)
        top.setStretch(0, 1)
        self.setLayout(column(column(top, self.notice, margins=(28, 22, 28, 4)), area))
        start_at(self, self.think)
        self._bar.valueChanged.connect(self._scrolled)
        self._bar.rangeChanged.connect(self._grown)
        session.model_changed.connect(self._enable)
        session.record_changed.connect(self._refresh)
        self._enable()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _enable(self) -> None:
        self.think.setEnabled(self._session.usable)
        self.think.setVisible(self._job is None)
        self.stop.setVisible(self._job is not None)
        self.empty.setVisible(not (self.entries or self._job))

    def _start(self) -> None:
        mind = self._session.mind

        def think(job: Job) -> None:
            for thought in mind.think(on_text=job.relay(self._heard), cancel=job.cancel):
                job.relay(self._thought)(thought)

        self.notice.hide()
        self._job = self._session.background.run(think, self._ended, self._ended)
        self._enable()
        self.stop.setFocus()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel.set()

    def _ended(self, error: NosceError | None) -> None:
        self._job = None
        self.live.clear()
        if error and not isinstance(error, Cancelled):
            self.notice.warn(error)
        self._enable()
        self._session.stored()

    def _heard(self, text: str) -> None:
        self.live.setText((self.live.text() + text).lstrip())

    def _thought(self, thought: Thought) -> None:
        self.live.clear()
        self._add([thought])
        self._session.poll()

    def _refresh(self) -> None:
        if self.isVisible():
            mind, known = self._session.mind, dict(self._known)

            def read(_: Job) -> tuple[bool, list[Thought]]:
                held = {m.id: m.text for m in mind.memories.many(list(known)) if not m.forgotten}
                return held == known, mind.thoughts.latest(_SHOWN)

            self._session.background.latest("thoughts", read, lambda found: self._catch_up(*found))

    def _catch_up(self, unchanged: bool, stored: list[Thought]) -> None:
        if not unchanged:
            # Something was forgotten or edited, and those that were left out may repeat it.
            self._known.clear()
            while self.entries:
                discard(self.entries.pop())
        last = max(map(int, self._known), default=0)
        self._add([thought for thought in stored if int(thought.id or 0) > last])

    def _add(self, thoughts: list[Thought]) -> None:
        for thought in thoughts:
            if thought.id not in self._known:
                self.entries.append(Entry(thought, self))
                self._stream.addWidget(self.entries[-1])
            if thought.id:
                self._known[thought.id] = thought.text
        self._known = dict(list(self._known.items())[-_SHOWN:])
        while len(self.entries) > _SHOWN:
            discard(self.entries.pop(0))
        self._enable()

    def _scrolled(self, position: int) -> None:
        self._following = position == self._bar.maximum()

    def _grown(self, _: int, end: int) -> None:
        if self._following:
            self._bar.setValue(end)
