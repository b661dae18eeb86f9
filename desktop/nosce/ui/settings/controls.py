"""The controls that settings are changed with."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QDoubleSpinBox,
    QWidget,
)

from nosce.errors import NosceError
from nosce.ui.session import Session
from nosce.ui.theme import colours
from nosce.ui.widgets import column, label, row


@dataclass(frozen=True)
class Number:
    """Where there is an ``unset`` wording, ``low`` stands for None."""

    key: str
    title: str
    explanation: str
    low: float
    high: float
    step: float
    unset: str = ""
    percent: bool = False


@dataclass(frozen=True)
class Choice:
    key: str
    title: str
    explanation: str


class NumberBox(QDoubleSpinBox):
    def __init__(self, number: Number) -> None:
        super().__init__()
        self._number = number
        self.setDecimals(2 if number.step < 1 else 0)
        self.setRange(number.low, number.high)
        self.setSingleStep(number.step)
        self.setSuffix("%" if number.percent else "")
        self.setSpecialValueText(number.unset)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def setting(self) -> float | None:
        if self._number.unset and self.value() == self.minimum():
            return None
        if self._number.percent:
            return self.value() / 100
        return self.value() if self.decimals() else int(self.value())

    def display(self, setting: float | None) -> None:
        scale = 100 if self._number.percent else 1
        self.setValue(self.minimum() if setting is None else setting * scale)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the page must not change a setting.


class Switch(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setFixedHeight(26)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def setting(self) -> bool:
        return self.isChecked()

    def display(self, setting: bool) -> None:
        self.setChecked(setting)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, on, track = colours(), self.isChecked(), QRectF(self.width() - 39, 3, 38, 20)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.muted))
            words = QRectF(0, 3, track.left() - 8, 20)
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(words, right, "On" if on else "Off")
            painter.setPen(QColor(theme.text if self.hasFocus() else "transparent"))
            painter.setBrush(QColor(theme.solid if on else theme.edge))
            painter.drawRoundedRect(track, 10, 10)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("white"))
            painter.drawEllipse(QRectF(track.left() + (21 if on else 3), 6, 14, 14))


def live_switch(session: Session, key: str) -> Switch:
    """One that saves its setting at once, and follows it."""
    made = Switch()

    def follow() -> None:
        made.display(getattr(session.mind.settings, key))

    def failed(error: NosceError) -> None:
        follow()
        session.background.failed.emit(str(error))

    follow()
    made.clicked.connect(lambda: session.change_settings({key: made.setting}, failed))
    session.settings_changed.connect(follow)
    return made


def learning_field(session: Session) -> tuple[Switch, QBoxLayout]:
    switch = live_switch(session, "learn_profile")
    explanation = (
        "Lasting facts and wishes that you state are added to “About you”, except in a private "
        "chat. While this is off, chats still get what is listed."
    )
    return switch, field("Learn from my chats", explanation, switch)


def field(title: str, explanation: str, control: QWidget) -> QBoxLayout:
    control.setAccessibleName(title)
    control.setAccessibleDescription(explanation)
    control.setFixedWidth(172)
    text = column(label(title), spacing=1)
    if explanation:
        text.addWidget(label(explanation, "small", wrap=True))
    line = row(text, control, spacing=16)
    line.setStretch(0, 1)
    return line
