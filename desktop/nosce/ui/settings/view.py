"""The settings as a form. The theme applies at once, and the rest on Save."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QDoubleSpinBox, QFrame, QWidget

from nosce.settings import Settings
from nosce.ui.session import Session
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


_SECTIONS = {
    "Replies": [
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
        self.setSpecialValueText(number.unset)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def setting(self) -> float | None:
        if self._number.unset and self.value() == self.minimum():
            return None
        return self.value() if self.decimals() else int(self.value())

    def display(self, setting: float | None) -> None:
        self.setValue(self.minimum() if setting is None else setting)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the page must not change a setting.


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
        self.boxes: dict[str, _NumberBox] = {}
        form = column(card(_field("Theme", "", self.theme)), margins=(28, 4, 18, 8))
        for title, numbers in _SECTIONS.items():
            self.boxes |= {number.key: _NumberBox(number) for number in numbers}
            fields = [_field(n.title, n.explanation, self.boxes[n.key]) for n in numbers]
            form.addSpacing(4)
            form.addWidget(label(title, "section"))
            form.addWidget(card(*fields, spacing=10))
        form.addStretch(1)
        top = heading("Settings", f"Your data is kept in {session.mind.home}")
        top.setContentsMargins(28, 22, 28, 4)
        defaults = button("Fill in the defaults", lambda: self._display(Settings.model_construct()))
        foot = column(self.notice, row(None, defaults, self.save), margins=(28, 0, 28, 16))
        self.setLayout(column(top, scrolling(form), foot))
        self._display(session.mind.settings)
        for box in self.boxes.values():
            box.valueChanged.connect(self._enable)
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
