"""The messages of the open chat."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from nosce.ui.chat.messages import Answer, Question
from nosce.ui.chat.prose import MarkdownText
from nosce.ui.chat.state import ChatState, Exchange, Turn
from nosce.ui.widgets import button, centred, column, discard, frame, label, reserve_scroll_bar, row

_REDRAW_MS = 50
_NEAR_THE_END = 24


class Transcript(QScrollArea):
    """It follows the end of the chat, until the user scrolls away from there."""

    def __init__(self, state: ChatState) -> None:
        super().__init__()
        self._state = state
        self.messages: dict[Turn, QWidget] = {}
        self.streaming: MarkdownText | None = None
        self._live: tuple[Exchange, QWidget, QWidget] | None = None
        self._following = True
        self._from_end: int | None = None
        self.earlier = button("Show earlier messages", self._show_earlier)
        self._stored, self._pending = column(spacing=18), column()
        content = column(
            row(None, self.earlier, None), self._stored, self._pending, None, spacing=18
        )
        self.setWidget(frame(centred(content, (28, 22, 28, 12))))
        self.setWidgetResizable(True)
        self.setAccessibleName("Messages")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        reserve_scroll_bar(self)
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._draw_stream)
        self.verticalScrollBar().rangeChanged.connect(self._grew)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)
        state.opened.connect(self._follow)
        state.changed.connect(self._refresh)
        state.streamed.connect(self._schedule)

    def _refresh(self) -> None:
        turns, exchange = self._state.turns, self._state.exchange
        for turn in self.messages.keys() - set(turns):
            self._stored.removeWidget(self.messages[turn])
            discard(self.messages.pop(turn))
        for position, turn in enumerate(turns):
            if turn not in self.messages:
                self.messages[turn] = self._message(turn)
                self._stored.insertWidget(position, self.messages[turn])
        self.earlier.setVisible(self._state.has_earlier)
        if self._live and self._live[0] is not exchange:
            discard(self._live[1])
            self._live = self.streaming = None
        if exchange and not self._live:
            self.streaming, waiting = MarkdownText(), label("Thinking…", "muted")
            reply = column(waiting, self.streaming, spacing=0)
            pair = frame(column(Question(exchange.question), reply, spacing=18))
            self._pending.addWidget(pair)
            self._live = (exchange, pair, waiting)
            self._follow()
            self._draw_stream()

    def _message(self, turn: Turn) -> QWidget:
        text = turn.message.text
        if turn.message.role == "user":
            return Question(text)
        body = None
        if self._live and not self._state.exchange and text == self._live[0].answer.strip():
            body, self.streaming = self.streaming, None
        return Answer(text, turn.reply, body)

    def _schedule(self) -> None:
        if not self._redraw.isActive():
            self._redraw.start()

    def _draw_stream(self) -> None:
        if self._live and self.streaming:
            exchange, _, waiting = self._live
            waiting.setVisible(not exchange.answer)
            self.streaming.grow_to(exchange.answer.strip())

    def _show_earlier(self) -> None:
        bar = self.verticalScrollBar()
        self._following, self._from_end = False, bar.maximum() - bar.value()
        self._state.show_earlier()

    def _follow(self) -> None:
        self._following, self._from_end = True, None
        self._grew()

    def _grew(self) -> None:
        bar = self.verticalScrollBar()
        if self._following or self._from_end is not None:
            bar.setValue(bar.maximum() - (self._from_end or 0))

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._following = bar.maximum() - bar.sliderPosition() <= _NEAR_THE_END
        self._from_end = None
