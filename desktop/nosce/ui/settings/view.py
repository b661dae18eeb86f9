"""The settings as a form. Theme, encoder and learning apply at once, the rest on Save."""

from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
)

from nosce.settings import Settings
from nosce.ui.encoders import EncoderSwitch
from nosce.ui.instructions import InstructionsEditor
from nosce.ui.serving import Serving
from nosce.ui.session import Session
from nosce.ui.settings.controls import Choice, Number, NumberBox, Switch, field, learning_field
from nosce.ui.settings.keys import KeysDialog
from nosce.ui.settings.languages import LanguagesRow
from nosce.ui.settings.offload import OffloadRow
from nosce.ui.settings.programs import ProgramsCard
from nosce.ui.widgets import Notice, button, card, column, heading, label, row, scrolling

_MAKERS = "The model's own"
_PORT = Number("serve_port", "Port", "", 1, 65_535, 1)
_THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


_SECTIONS: dict[str, list[Number | Choice]] = {
    "Confidence": [
        Number(
            "warn_below",
            "Warning level",
            "A reply whose confidence is below this gets a warning.",
            0,
            100,
            5,
            percent=True,
        ),
        Choice(
            "decline_when_unsure",
            "Decline when unsure",
            "Below the warning level it says so, and gives no answer. "
            "A factual reply then shows only once it is rated.",
        ),
        Choice(
            "find_answers",
            "Check answers against documents",
            "A small second model reads the passage. The Models view offers it (330 MB). "
            "Without it, the check goes by words.",
        ),
    ],
    "Replies": [
        Choice(
            "thinking",
            "Thinking",
            "A model that can reason does so first, in trials too, and keeps those beliefs apart. "
            "It takes longer.",
        ),
        Number(
            "temperature",
            "Temperature",
            "At 0 it always picks the likeliest word.",
            -0.1,
            2,
            0.1,
            _MAKERS,
        ),
        Number("top_p", "Top-p", "Lower keeps to likelier words.", 0, 1, 0.05, _MAKERS),
        Number(
            "repeat_penalty",
            "Repeat penalty",
            "Above 1 discourages repeats.",
            0.95,
            2,
            0.05,
            _MAKERS,
        ),
        Number("max_reply_tokens", "Longest reply", "In tokens.", 16, 32_768, 128),
    ],
    "Unattended runs": [
        Number(
            "idle_minutes",
            "Idle after",
            "Minutes without chatting, before it runs by itself.",
            0,
            1440,
            0.5,
        ),
        Number(
            "duty_cycle",
            "Duty cycle",
            "The share of the time that it may work.",
            5,
            100,
            5,
            percent=True,
        ),
        Choice("pause_on_battery", "Pause on battery", "It goes on once there is mains power."),
    ],
    "Engine (a change reloads the model)": [
        Number(
            "context", "Context", "Tokens read at once. More needs more RAM.", 1024, 262_144, 1024
        ),
        Number(
            "gpu_layers",
            "GPU layers",
            "Automatic offloads all that fit. 0 keeps to the CPU.",
            -1,
            999,
            1,
            "Automatic",
        ),
        Number("threads", "Threads", "At most. Automatic is one per core.", 0, 512, 1, "Automatic"),
    ],
}


class SettingsView(QFrame):
    def __init__(self, session: Session, switch: EncoderSwitch, serving: Serving) -> None:
        super().__init__()
        self._session = session
        self.theme = QComboBox()
        for key, title in _THEMES.items():
            self.theme.addItem(title, key)
        self.theme.setCurrentIndex(self.theme.findData(session.mind.settings.theme))
        self.theme.currentIndexChanged.connect(self._change_theme)
        self.notice = Notice()
        self.save = button("Save", self._save, "primary")
        self.boxes: dict[str, NumberBox | Switch] = {}
        form = column(card(field("Theme", "", self.theme)), margins=(28, 4, 18, 8))
        self.languages = LanguagesRow(switch)
        form.addSpacing(4)
        form.addWidget(label("Languages", "section"))
        form.addWidget(card(self.languages))
        self.learning, learning = learning_field(session)
        form.addSpacing(4)
        form.addWidget(label("About you", "section"))
        form.addWidget(card(learning))
        self.instructions = InstructionsEditor(session, "Instructions for all chats")
        self.instructions.box.setFixedHeight(84)
        about = "The model reads them before a chat's own. Trials never get them."
        form.addSpacing(4)
        form.addWidget(label("Instructions for all chats", "section"))
        form.addWidget(card(label(about, "small", wrap=True), self.instructions))
        for title, entries in _SECTIONS.items():
            self.boxes |= {
                e.key: NumberBox(e) if isinstance(e, Number) else Switch() for e in entries
            }
            fields = [field(e.title, e.explanation, self.boxes[e.key]) for e in entries]
            form.addSpacing(4)
            form.addWidget(label(title, "section"))
            form.addWidget(card(*fields, spacing=10))
        self.offload = OffloadRow(session)
        form.addWidget(card(self.offload))
        self.programs, self.boxes[_PORT.key] = ProgramsCard(session, serving), NumberBox(_PORT)
        port = field(_PORT.title, _PORT.explanation, self.boxes[_PORT.key])
        form.addSpacing(4)
        form.addWidget(label("Other programs", "section"))
        form.addWidget(card(self.programs, port, spacing=10))
        form.addStretch(1)
        top = heading("Settings", f"Your data is kept in {session.mind.home}")
        top.setContentsMargins(28, 22, 28, 4)
        defaults = button("Fill in the defaults", lambda: self._display(Settings()))
        keys = button("Shortcuts", lambda: KeysDialog(self).open(), "link", "keyboard")
        foot = column(self.notice, row(keys, None, defaults, self.save), margins=(28, 0, 28, 16))
        self.setLayout(column(top, scrolling(form), foot))
        self._display(session.mind.settings)
        for box in self.boxes.values():
            (box.toggled if isinstance(box, Switch) else box.valueChanged).connect(self._enable)
        self.instructions.changed.connect(self._enable)
        session.settings_changed.connect(self._enable)
        self._enable()

    def _display(self, settings: Settings) -> None:
        for key, box in self.boxes.items():
            box.display(settings.chosen(key))
        self.instructions.display(settings.instructions)

    def _changes(self) -> dict[str, float | str | None]:
        saved = self._session.mind.settings
        shown: dict[str, float | str | None] = {k: box.setting for k, box in self.boxes.items()}
        shown["instructions"] = self.instructions.setting
        return {key: value for key, value in shown.items() if value != saved.chosen(key)}

    def _enable(self) -> None:
        self.save.setEnabled(bool(self._changes()))

    def _save(self) -> None:
        self.notice.hide()
        self._session.change_settings(self._changes(), self.notice.warn)

    def _change_theme(self) -> None:
        self._session.change_settings({"theme": self.theme.currentData()}, self.notice.warn)
