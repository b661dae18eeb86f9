"""The small parts that every view is made of. None of them reads its text as HTML."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from nosce.progress import Progress
from nosce.ui.icons import GREY
from nosce.ui.icons import icon as icon
from nosce.ui.words import stage

T = TypeVar("T")
Margins = tuple[int, int, int, int]
Part = QWidget | QLayout | int | None
"""In a row or column, a number is a gap in pixels, and None is a stretch."""

PAGE_MARGINS = (28, 22, 28, 20)
_TOOLTIP_CHARACTERS = 600
_COPIED_MS = 1500
_NARROWEST_DIALOG = 400


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so this makes it HTML that shows ``text`` as it is."""
    if len(text) > _TOOLTIP_CHARACTERS:
        text = text[:_TOOLTIP_CHARACTERS] + "…"
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    if wrap:
        made.setWordWrap(True)
        made.setMinimumWidth(1)  # Or one long word would widen the window.
    return made


def button(
    text: str, pressed: Callable[[], object], role: str = "", symbol: str = "", name: str = ""
) -> QPushButton:
    """``name`` is for screen readers and the tooltip, where the text is not enough."""
    made = QPushButton(text)
    made.setProperty("role", role)
    made.setAccessibleName(name or text)
    made.setToolTip(tooltip(name))
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if symbol:
        made.setIcon(icon(symbol, "#ffffff" if role == "primary" else GREY))
        made.setIconSize(QSize(16, 16))
    made.clicked.connect(lambda: pressed())
    return made


def tool(symbol: str, name: str, pressed: Callable[[], object]) -> QPushButton:
    """A quiet button that is only an icon."""
    return button("", pressed, "tool", symbol, name)


def copier(name: str, text: Callable[[], str]) -> QPushButton:
    """A button that copies, and shows a tick for a moment."""

    def copy() -> None:
        QApplication.clipboard().setText(text())
        made.setIcon(icon("check"))
        QTimer.singleShot(_COPIED_MS, made, lambda: made.setIcon(icon("copy")))

    made = tool("copy", name, copy)
    return made


def shortcut(keys: str, owner: QWidget, pressed: Callable[[], object]) -> QShortcut:
    """It works anywhere in the window, while ``owner`` is on show."""
    made = QShortcut(QKeySequence(keys), owner)
    made.activated.connect(pressed)
    return made


def row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def _filled(box: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: Margins) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def frame(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def card(*parts: Part, spacing: int = 6) -> QFrame:
    return frame(column(*parts, spacing=spacing, margins=(16, 14, 16, 14)), "card")


def centred(layout: QLayout, margins: Margins, widest: int = 760) -> QBoxLayout:
    """Keeps lines short enough to read in a wide window."""
    inner = frame(layout)
    inner.setMaximumWidth(widest)
    outer = row(None, inner, None, spacing=0, margins=margins)
    outer.setStretchFactor(inner, 1000)
    return outer


def heading(title: str, explanation: str) -> QBoxLayout:
    return column(label(title, "title"), label(explanation, "muted", wrap=True), spacing=4)


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(frame(layout))
    reserve_scroll_bar(area)
    return area


def reserve_scroll_bar(area: QAbstractScrollArea) -> None:
    """Keep the bar's room while it is not needed, so that its coming rewraps no text."""
    bar = area.verticalScrollBar()
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda low, high: bar.setEnabled(high > low))


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)


class Line(QLabel):
    """One line of text, which is elided where there is not room for it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, box.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)


class Dialog(QDialog):
    """Show it with ``open``. It is deleted when it closes."""

    def __init__(self, title: str, parent: QWidget | None) -> None:
        super().__init__(parent.window() if parent else None)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)

    def fill(self, *parts: Part) -> None:
        layout = column(label(self.windowTitle(), "lead"), *parts, spacing=12, margins=PAGE_MARGINS)
        layout.addStrut(_NARROWEST_DIALOG)
        self.setLayout(layout)

    def while_open(self, callback: Callable[[T], object]) -> Callable[[T], object]:
        """For the result of background work, which may arrive after the dialog has gone."""
        return lambda value: callback(value) if isValid(self) else None


class Empty(QFrame):
    """What a view shows in place of its content: why there is none, and what to do next."""

    def __init__(self, title: str, advice: str, *below: Part) -> None:
        super().__init__()
        self.title, self.advice = label(title, "lead", wrap=True), label(advice, "muted", wrap=True)
        for each in (self.title, self.advice):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self.title, self.advice, *below, None, margins=(24, 8, 24, 24)))


class Notice(QFrame):
    """An inline message, with one optional action. It is hidden while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self._message = label(wrap=True)
        self._message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._act: Callable[[], object] | None = None
        self.action = button("", self._acted, "link")
        self.dismiss = button("", self.hide, "quiet", "x", "Dismiss")
        layout = row(self._message, self.action, self.dismiss, margins=(12, 6, 6, 6))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    @property
    def text(self) -> str:
        return "" if self.isHidden() else self._message.text()

    def tell(self, text: str, action: str = "", act: Callable[[], object] | None = None) -> None:
        self._act = act
        self._message.setText(text)
        self.setAccessibleName(text)
        self.action.setText(action)
        self.action.setAccessibleName(action)
        self.action.setVisible(act is not None)
        restyle(self, "role", "notice")
        self.setVisible(bool(text))

    def warn(
        self, problem: object, action: str = "", act: Callable[[], object] | None = None
    ) -> None:
        self.tell(str(problem), action, act)
        restyle(self, "role", "problem")

    def _acted(self) -> None:
        self.hide()
        if self._act:
            self._act()


class ProgressStrip(QFrame):
    """A long job's stage, bar and Cancel button."""

    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._stage, self._bar = label(role="muted", wrap=True), QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", self.cancelled.emit)
        layout = row(column(self._stage, self._bar, spacing=6), self.cancel, spacing=14)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def display(self, progress: Progress | None) -> None:
        self.setVisible(progress is not None)
        if progress:
            share = progress.done / progress.total if progress.total else None
            self._stage.setText(stage(progress))
            # Thousandths, since a count of bytes overflows the bar's 32 bits.
            self._bar.setRange(0, 0 if share is None else 1000)
            self._bar.setValue(int(1000 * (share or 0)))
