"""The settings as a form. The theme applies at once, and the rest on Save."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QWidget,
)

from nosce.settings import Settings
from nosce.ui.session import Session
from nosce.ui.settings.keys import KeysDialog
from nosce.ui.theme import colours
from nosce.ui.widgets import Notice, button, card, column, heading, label, row, scrolling

_THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


@dataclass(frozen=True)
class _Number:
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
class _Choice:
    key: str
    title: str
    explanation: str


_SECTIONS: dict[str, list[_Number | _Choice]] = {
    "Confidence": [
        _Number(
            "warn_below",
            "Warning level",
            "A reply whose confidence is below this gets a warning.",
            0,
            100,
            5,
            percent=True,
        ),
        _Choice(
            "decline_when_unsure",
            "Decline when unsure",
            "Below the warning level it says so, and gives no answer. "
            "A factual reply then shows only once it is rated.",
        ),
    ],
    "Replies": [
        _Choice("thinking", "Thinking", "A model that can reason does so first. It takes longer."),
        _Number(
            "temperature", "Temperature", "At 0 it always picks the likeliest word.", 0, 2, 0.1
        ),
        _Number("top_p", "Top-p", "Lower keeps to likelier words.", 0.01, 1, 0.05),
        _Number("repeat_penalty", "Repeat penalty", "Above 1 discourages repeats.", 1, 2, 0.05),
        _Number("max_reply_tokens", "Longest reply", "In tokens.", 16, 32_768, 128),
    ],
    "Engine (a change reloads the model)": [
        _Number(
            "context", "Context", "Tokens read at once. More needs more RAM.", 1024, 262_144, 1024
        ),
        _Number("gpu_layers", "GPU layers", "0 keeps the model on the CPU.", -1, 999, 1, "All"),
        _Number(
            "threads", "Threads", "Automatic uses every physical core.", 0, 512, 1, "Automatic"
        ),
    ],
}


class _NumberBox(QDoubleSpinBox):
    def __init__(self, number: _Number) -> None:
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


class _Switch(QAbstractButton):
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


class SettingsView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.theme = QComboBox()
        for key, title in _THEMES.items():
            self.theme.addItem(title, key)
        self.theme.setCurrentIndex(self.theme.findData(session.mind.settings.theme))
        self.theme.currentIndexChanged.connect(self._change_theme)
        self.notice = Notice()
        self.save = button("Save", self._save, "primary")
        self.boxes: dict[str, _NumberBox | _Switch] = {}
        form = column(card(_field("Theme", "", self.theme)), margins=(28, 4, 18, 8))
        for title, entries in _SECTIONS.items():
            self.boxes |= {
                e.key: _NumberBox(e) if isinstance(e, _Number) else _Switch() for e in entries
            }
            fields = [_field(e.title, e.explanation, self.boxes[e.key]) for e in entries]
            form.addSpacing(4)
            form.addWidget(label(title, "section"))
            form.addWidget(card(*fields, spacing=10))
        form.addStretch(1)
        top = heading("Settings", f"Your data is kept in {session.mind.home}")
        top.setContentsMargins(28, 22, 28, 4)
        defaults = button("Fill in the defaults", lambda: self._display(Settings.model_construct()))
        keys = button("Shortcuts", lambda: KeysDialog(self).open(), "link", "keyboard")
        foot = column(self.notice, row(keys, None, defaults, self.save), margins=(28, 0, 28, 16))
        self.setLayout(column(top, scrolling(form), foot))
        self._display(session.mind.settings)
        for box in self.boxes.values():
            (box.toggled if isinstance(box, _Switch) else box.valueChanged).connect(self._enable)
        session.settings_changed.connect(self._enable)
        self._enable()

    def _display(self, settings: Settings) -> None:
        for key, box in self.boxes.items():
            box.display(getattr(settings, key))

    def _changes(self) -> dict[str, float | None]:
        saved = self._session.mind.settings
        return {k: box.setting for k, box in self.boxes.items() if box.setting != getattr(saved, k)}

    def _enable(self) -> None:
        self.save.setEnabled(bool(self._changes()))

    def _save(self) -> None:
        self.notice.hide()
        self._session.change_settings(self._changes(), self.notice.warn)

    def _change_theme(self) -> None:
        self._session.change_settings({"theme": self.theme.currentData()}, self.notice.warn)


def _field(title: str, explanation: str, control: QWidget) -> QBoxLayout:
    control.setAccessibleName(title)
    control.setAccessibleDescription(explanation)
    control.setFixedWidth(172)
    text = column(label(title), spacing=1)
    if explanation:
        text.addWidget(label(explanation, "small", wrap=True))
    line = row(text, control, spacing=16)
    line.setStretch(0, 1)
    return line
