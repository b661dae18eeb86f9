"""The dialog that sets one chat's instructions."""

from PySide6.QtWidgets import QWidget

from nosce.errors import NosceError
from nosce.instructions import clean_instructions
from nosce.ui.chat.state import ChatState
from nosce.ui.chat.wording import excerpt
from nosce.ui.instructions import InstructionsEditor
from nosce.ui.widgets import Dialog, Notice, button, label, row


class InstructionsDialog(Dialog):
    def __init__(self, state: ChatState, parent: QWidget) -> None:
        super().__init__("Instructions for this chat", parent)
        self._state, self._chat_id = state, state.chat_id
        self.editor = InstructionsEditor(state.session, self.windowTitle())
        self.editor.box.setPlainText(state.instructions)
        self.notice = Notice()
        about = "The model reads them before every message in this chat, and in no other."
        if state.private:
            about += " They are not saved, unless you make a preset of them."
        if general := state.session.mind.settings.instructions:
            about += f" They follow those for all chats, in Settings: “{excerpt(general, 120)}”"
        self.clear = button("Clear", lambda: self.editor.display(""))
        self.save = button("Apply", self._apply, "primary")
        buttons = row(self.clear, None, button("Cancel", self.reject), self.save)
        self.fill(label(about, "muted", wrap=True), self.editor, self.notice, buttons)
        self.resize(640, 400)

    def _apply(self) -> None:
        state = self._state
        try:
            text = clean_instructions(self.editor.setting)
        except NosceError as error:
            self.notice.warn(error)
            return
        # A new chat may have been stored since this opened, and a stored one deleted.
        if chat_id := self._chat_id or state.chat_id:
            state.session.change(
                lambda _: state.session.mind.chats.set_instructions(chat_id, text),
                self.while_open(lambda _: self.accept()),
                self.while_open(self.notice.warn),
            )
        else:
            state.hold_instructions(text)
            self.accept()
