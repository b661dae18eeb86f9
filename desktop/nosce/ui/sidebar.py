"""The way between views, and the list of chats."""

from functools import partial

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QPushButton

from nosce.chat import Chat
from nosce.paths import asset
from nosce.ui.chat import ChatState
from nosce.ui.lists import ListView, Rows
from nosce.ui.widgets import button, column, label, row

VIEWS = {
    "Chat": "chat-circle",
    "Inquiry": "flask",
    "Memory": "books",
    "Models": "cube",
    "Settings": "gear-six",
}


class Sidebar(QFrame):
    chosen = Signal(str)

    def __init__(self, chats: ChatState) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(208)
        self._chats = chats
        self.buttons: dict[str, QPushButton] = {}
        for number, (name, symbol) in enumerate(VIEWS.items(), 1):
            made = button(f"  {name}", partial(self.chosen.emit, name), "nav", symbol, name)
            made.setCheckable(True)
            made.setToolTip(f"Ctrl+{number}")
            self.buttons[name] = made
        self._rows: Rows[Chat] = Rows(lambda chat: chat.id, lambda chat: chat.title)
        self.list = ListView("Chats", self._rows)
        self.list.setObjectName("chats")
        self.list.setUniformItemSizes(True)
        self.list.clicked.connect(self._open)
        self.list.entered_row.connect(self._open)
        self._no_chats = label("Your chats will be listed here.", "small", wrap=True)
        self._no_chats.setContentsMargins(10, 2, 0, 0)
        self.new_chat = button("New chat", self.start_chat, "quiet", "plus", "New chat (Ctrl+N)")
        logo = label()
        logo.setPixmap(QIcon(str(asset("resources/icons/nosce.svg"))).pixmap(26, 26))
        *views, settings = self.buttons.values()
        self.setLayout(
            column(
                row(logo, label("Nosce", "lead"), None, spacing=10, margins=(8, 6, 0, 14)),
                *views,
                14,
                row(label("Chats", "section"), None, self.new_chat, margins=(10, 0, 0, 0)),
                self._no_chats,
                self.list,
                settings,
                spacing=2,
                margins=(10, 12, 10, 10),
            )
        )
        chats.listed.connect(self._refresh)
        chats.opened.connect(self._refresh)

    def mark(self, view: str) -> None:
        for name, each in self.buttons.items():
            each.setChecked(name == view)

    def start_chat(self) -> None:
        self._chats.open(None)
        self.chosen.emit("Chat")

    def _open(self, index: QModelIndex) -> None:
        self._chats.open(self._rows.items[index.row()].id)
        self.chosen.emit("Chat")

    def _refresh(self) -> None:
        self._rows.replace(self._chats.chats)
        self._no_chats.setVisible(not self._chats.chats)
        current = self._rows.find(self._chats.chat_id)
        if not (current.isValid() and self.list.hasFocus()):
            self.list.setCurrentIndex(current)
