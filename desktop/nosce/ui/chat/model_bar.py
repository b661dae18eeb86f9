"""Below the message box: which model answers, and how full its context is."""

from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QProgressBar

from nosce.engine import leaving_for
from nosce.errors import NosceError
from nosce.ui.background import Job
from nosce.ui.chat.state import ChatState
from nosce.ui.chat.wording import excerpt
from nosce.ui.widgets import Line, button, column, label, row, tooltip
from nosce.weights import ModelFile

_LONGEST_NAME = 32
_EXPLAINED = (
    "What the model reads of this chat before your next message. When that nears its context, "
    "older messages are summarised, and of a file it gets the passages that matter. "
    "Settings has the size."
)


class ModelBar(QFrame):
    def __init__(self, state: ChatState) -> None:
        super().__init__()
        self._state, self._session = state, state.session
        self._installed: list[ModelFile] = []
        self._counted: object = None
        self.picker = button("", self._show_models, "quiet", "caret-down", "Choose the model")
        self.held, self.meter = Line(role="small"), QProgressBar(textVisible=False)
        self.meter.setAccessibleName("Context in use")
        self.meter.setFixedWidth(56)
        for each in (self.held, self.meter):
            each.setToolTip(tooltip(_EXPLAINED))
        self.leaving = label(role="small", wrap=True)
        self.leaving.setContentsMargins(8, 0, 8, 0)
        self.leaving.hide()
        line = row(self.picker, None, self.held, self.meter, margins=(0, 0, 8, 0))
        self.setLayout(column(line, self.leaving, spacing=0))
        state.changed.connect(self._refresh)
        self._session.model_changed.connect(self._refresh)

    def menu(self) -> QMenu:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for model in self._installed:
            use = partial(self._use, model.name)
            action = menu.addAction(model.name.replace("&", "&&"), use)
            action.setCheckable(True)
            action.setChecked(model == self._session.model)
            action.setEnabled(model != self._session.model)
        menu.addSeparator()
        menu.addAction("Get more models…", self._state.models_wanted.emit)
        return menu

    def _use(self, name: str, *_: object) -> None:
        self._session.load_model(name)

    def _show_models(self) -> None:
        def show(installed: list[ModelFile]) -> None:
            self._installed = installed
            menu = self.menu()
            corner = self.picker.mapToGlobal(self.picker.rect().topLeft())
            corner.setY(corner.y() - menu.sizeHint().height())
            menu.popup(corner)

        self._session.background.run(lambda _: self._session.mind.library.installed(), show)

    def _refresh(self) -> None:
        state, session = self._state, self._session
        name = excerpt(session.model.name, _LONGEST_NAME) if session.model else "No model"
        self.picker.setText(name.replace("&", "&&") + " (loading…)" * session.reloading)
        address = session.model.address if session.model else ""
        self.leaving.setText(address and leaving_for(address))
        self.leaving.setVisible(bool(address))
        self.picker.setEnabled(not (state.busy or session.phase == "finding"))
        # Counting would send a chat that has only been opened.
        if session.phase != "ready" or not state.turns or address:
            self._counted = None
            self._display(0)
        elif not state.busy:
            self._count()

    def _count(self) -> None:
        state, mind = self._state, self._session.mind
        said = [(turn.message.id, turn.message.text, turn.files) for turn in state.turns]
        if self._counted == (basis := (state.place, said, state.instructions, self._session.info)):
            return
        self._counted, chat_id = basis, state.chat_id
        unsaved = state.private_chat.before(None) if state.private else ([], [])

        def count(_: Job) -> int:
            try:
                return mind.tokens_held(chat_id, *unsaved)
            except NosceError:  # The next reply will say why.
                return 0

        self._session.background.latest("context", count, self._display)

    def _display(self, tokens: int) -> None:
        context = self._session.info.context if self._session.info else 0
        shown = bool(tokens and context and self._counted)
        if shown:
            self.held.setText(f"{min(tokens, context):,} of {context:,} tokens")
            self.meter.setRange(0, context)
            self.meter.setValue(min(tokens, context))
        self.held.setVisible(shown)
        self.meter.setVisible(shown)
