"""The main window: the sidebar, the selected view and the self-knowledge panel."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget, QWidget

from nosce.mind import Mind
from nosce.record import Backup
from nosce.ui import focus
from nosce.ui.care.keeper import Keeper
from nosce.ui.care.menu import HelpMenu
from nosce.ui.chat import ChatState, ChatView
from nosce.ui.chat.drafts import saved_drafts
from nosce.ui.encoders import EncoderSwitch, MultilingualOffer
from nosce.ui.exchange import Drops, FileMenu, Transfers
from nosce.ui.inquiry import InquiryState, Panel
from nosce.ui.invitation import Invitation
from nosce.ui.models import ModelsState
from nosce.ui.models.parts import PartOffer
from nosce.ui.profile.offer import ReadingOffer
from nosce.ui.saved import Saved
from nosce.ui.serving import Serving
from nosce.ui.session import Session
from nosce.ui.sidebar import VIEWS, Sidebar
from nosce.ui.status import StatusBar
from nosce.ui.theme import apply_theme
from nosce.ui.widgets import Notice, column, frame, row
from nosce.ui.zoom import Zoom

if TYPE_CHECKING:
    from nosce.ui.constitution import ConstitutionView
    from nosce.ui.inquiry import InquiryView
    from nosce.ui.memory import MemoryView
    from nosce.ui.models import ModelsView, Welcome
    from nosce.ui.settings.view import SettingsView
    from nosce.ui.subjects import SubjectsView
    from nosce.ui.thoughts import ThoughtsView

_View = TypeVar("_View", bound=QWidget)

_AUTOSAVE_MS = 1000
_NEED_A_MODEL = ("Inquiry", "Subjects", "Thoughts")


class Window(QMainWindow):
    """It owns ``mind`` from here on, and closes it when it is closed itself.

    A view that the first screen does not need is imported and built when it is first shown.
    """

    def __init__(self, mind: Mind) -> None:
        super().__init__()
        self.setWindowTitle("Nosce")
        self.session = session = Session(mind, self)
        self._apply_theme()
        self._closed = self._warned_of_loss = self._lacking = False
        self.backup_to_restore: Backup | None = None
        self._autosave = QTimer(self, interval=_AUTOSAVE_MS, singleShot=True)
        self.view = "Chat"

        self.chat = ChatView(ChatState(session))
        self.loop = InquiryState(session)
        self._library = ModelsState(session)
        self.sidebar = Sidebar(self.chat.state)
        self.panel = Panel(self.loop)
        self.show_panel = QAction("&Self-knowledge panel", self)
        self.show_panel.setCheckable(True)
        self.show_panel.setChecked(True)
        self.show_panel.setShortcut(QKeySequence("F9"))
        self.show_panel.toggled.connect(self.panel.setVisible)
        self.panel.hide_wanted.connect(self.show_panel.toggle)
        self.invitation = Invitation(self.loop)
        self.status = StatusBar(session)
        self.notice, self.no_model = Notice(), Notice()
        self.transfers = Transfers(session)
        self.reading_offer = ReadingOffer(session)
        self.encoder_switch = EncoderSwitch(session)
        self.multilingual_offer = MultilingualOffer(session, self.encoder_switch)
        self.part_offer = PartOffer(session, self._library.parts)
        self.file_menu = FileMenu(self.transfers, self.chat.state, self)
        self.file_menu.backups.triggered.connect(self._show_backups)
        self.help_menu = HelpMenu(session, self)
        self.keeper = Keeper(session)
        self.serving = Serving(session)
        self.drops = Drops(self, lambda: self._stack.currentWidget() is self.chat)
        self._stack, self._splitter = QStackedWidget(), QSplitter()
        self._lay_out()

        self.sidebar.chosen.connect(self.show_view)
        self.panel.view_requested.connect(self.show_view)
        self.invitation.wants_models.connect(partial(self.show_view, "Models"))
        self.chat.composer.box.textChanged.connect(self._typed)
        self.drops.exports.connect(self.transfers.import_paths)
        self.drops.documents.connect(self._add_documents)
        self.drops.attachments.connect(self.chat.state.attach)
        self.chat.state.models_wanted.connect(partial(self.show_view, "Models"))
        self.drops.models.connect(self._add_models)
        self.transfers.imported.connect(self.reading_offer.consider)
        self._library.parts.encoder_arrived.connect(self.reading_offer.consider)
        self.reading_offer.taken.connect(self._read_chats)
        self.chat.state.told.connect(self.notice.tell)
        self._autosave.timeout.connect(self._save)
        self.chat.state.changed.connect(self._save_soon)
        self.keeper.warned.connect(self.notice.warn)
        self.serving.failed.connect(self.notice.warn)
        session.background.failed.connect(self.notice.warn)
        session.model_changed.connect(self._choose_page)
        session.status_changed.connect(self._choose_page)
        session.settings_changed.connect(self._apply_theme)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._add_shortcuts()
        self._restore()
        session.start()

    @cached_property
    def inquiry(self) -> "InquiryView":
        from nosce.ui.inquiry import InquiryView

        return self._stacked(InquiryView(self.loop))

    @cached_property
    def memory(self) -> "MemoryView":
        from nosce.ui.memory import MemoryState, MemoryView

        view = MemoryView(MemoryState(self.session))
        view.chat_requested.connect(self._show_message)
        view.test_requested.connect(self._test)
        return self._stacked(view)

    @cached_property
    def subjects(self) -> "SubjectsView":
        from nosce.ui.subjects import SubjectsView

        view = SubjectsView(self.loop)
        view.chat_requested.connect(self._show_message)
        return self._stacked(view)

    @cached_property
    def thoughts(self) -> "ThoughtsView":
        from nosce.ui.thoughts import ThoughtsView

        view = ThoughtsView(self.session)
        view.test_requested.connect(self.loop.test_thought)
        return self._stacked(view)

    @cached_property
    def constitution(self) -> "ConstitutionView":
        from nosce.ui.constitution import ConstitutionView

        return self._stacked(ConstitutionView(self.session))

    @cached_property
    def models(self) -> "ModelsView":
        from nosce.ui.models import ModelsView

        return self._stacked(ModelsView(self._library))

    @cached_property
    def welcome(self) -> "Welcome":
        from nosce.ui.models import Welcome

        view = Welcome(self._library)
        view.wants_models.connect(partial(self.show_view, "Models"))
        return self._stacked(view)

    @cached_property
    def settings(self) -> "SettingsView":
        from nosce.ui.settings.view import SettingsView

        return self._stacked(SettingsView(self.session, self.encoder_switch, self.serving))

    def show_view(self, name: str) -> None:
        self.view = name
        self.sidebar.mark(name)
        self._choose_page()
        if page := self._stack.currentWidget():
            focus.enter(page)

    def closeEvent(self, event: QCloseEvent) -> None:
        unsent = self.chat.state.unsent()
        if not (self._closed or self._save() or self._warned_of_loss) and unsent:
            self._warned_of_loss, self.backup_to_restore = True, None
            self.notice.warn(
                "Your unsent text cannot be saved: the disk is full or read-only. Copy it "
                "somewhere, or close the window again to discard it.",
                "Copy it",
                lambda: QApplication.clipboard().setText("\n\n".join(unsent.values())),
            )
            event.ignore()
            return
        self.shut_down()
        event.accept()

    def shut_down(self) -> None:
        """Close, whatever could not be saved."""
        if not self._closed:
            self._closed = True
            self._autosave.stop()
            self._save()
            self.hide()
            self.keeper.close()
            self.chat.state.close()
            self.serving.close()
            self.session.close()

    def _stacked(self, view: _View) -> _View:
        self._stack.addWidget(view)
        return view

    def _lay_out(self) -> None:
        self.chat.below_greeting.addWidget(self.invitation)
        self._stack.addWidget(self.chat)
        parts = (self._library.parts, self.part_offer)
        encoders = (*parts, self.multilingual_offer, self.encoder_switch)
        banners = (self.notice, self.no_model, self.transfers, self.reading_offer, *encoders)
        for banner in banners:
            banner.setObjectName("banner")
        centre = frame(column(*banners, self._stack, spacing=0))
        centre.setMinimumWidth(440)
        self._splitter.addWidget(centre)
        self._splitter.addWidget(self.panel)
        self._splitter.setChildrenCollapsible(False)
        self._splitter.setHandleWidth(1)
        self._splitter.setStretchFactor(0, 1)
        self._splitter.setSizes([700, 372])
        self.setCentralWidget(frame(row(self.sidebar, self._splitter, spacing=0)))
        self.setStatusBar(self.status)
        self.menuBar().addMenu(self.file_menu)
        view_menu = self.menuBar().addMenu("&View")
        view_menu.addAction(self.show_panel)
        self.zoom = Zoom(self.chat, view_menu)
        self.menuBar().addMenu(self.help_menu)

    def _show_backups(self) -> None:
        from nosce.ui.care.backups import BackupsDialog

        BackupsDialog(self.session, self._close_to_restore, self).open()

    def _close_to_restore(self, backup: Backup) -> None:
        self.backup_to_restore = backup
        if self.close():
            QApplication.exit()

    def _show_message(self, chat_id: str, memory_id: str) -> None:
        self.chat.show_message(chat_id, memory_id)
        self.show_view("Chat")

    def _typed(self) -> None:
        self._save_soon()
        if not self.chat.composer.box.document().isEmpty():
            self.session.note_typing()

    def _test(self, hypothesis: str) -> None:
        self.show_view("Inquiry")
        self.loop.test(hypothesis)

    def _read_chats(self) -> None:
        self.memory.tabs.setCurrentWidget(self.memory.profile)
        self.show_view("Memory")
        self.memory.profile.read_chats()

    def _add_documents(self, paths: list[Path]) -> None:
        self.show_view("Memory")
        self.memory.add_files(paths)

    def _add_models(self, sources: list[Path | str]) -> None:
        self.show_view("Models")
        for source in sources:
            self.models.state.add(str(source))

    def _add_shortcuts(self) -> None:
        loop = self.loop
        shortcuts: dict[str, Callable[[], object]] = {
            "Ctrl+N": self.sidebar.start_chat,
            "Ctrl+F": partial(self.show_view, "Memory"),
            "Ctrl+,": partial(self.show_view, "Settings"),
            "F5": lambda: loop.pause() if loop.running else loop.run(),
            "F6": self._go_to_beliefs,
            "F10": loop.step,
        }
        for number, name in enumerate(VIEWS, 1):
            shortcuts[f"Ctrl+{number}"] = partial(self.show_view, name)
        for keys, action in shortcuts.items():
            QShortcut(QKeySequence(keys), self).activated.connect(action)

    def _go_to_beliefs(self) -> None:
        self.show_panel.setChecked(True)
        self.panel.beliefs.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _choose_page(self) -> None:
        session = self.session
        stuck = session.phase in ("missing", "failed") or session.progress is not None
        needs_model = self.view == "Chat" and self.chat.state.chat_id is None
        page = self.welcome if stuck and needs_model else getattr(self, self.view.lower())
        if page is not self._stack.currentWidget():
            had_focus = self._stack.isAncestorOf(self.focusWidget() or self)
            self._stack.setCurrentWidget(page)
            if had_focus:
                focus.enter(page)
        lacking = session.phase in ("missing", "failed") and self.view in _NEED_A_MODEL
        if lacking != self._lacking:
            self._lacking, choose = lacking, partial(self.show_view, "Models")
            self.no_model.tell("This needs a working model." * lacking, "Choose one", choose)

    def _apply_theme(self) -> None:
        apply_theme(self.session.mind.settings.theme)

    def _restore(self) -> None:
        saved = Saved(self.session.mind.home)
        geometry, splitter = saved.value("geometry"), saved.value("splitter")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(1280, 720)
        if isinstance(splitter, QByteArray):
            self._splitter.restoreState(splitter)
        self.show_panel.setChecked(saved.value("panel") != "hidden")
        drafts = saved_drafts(saved, self.session.mind.home)
        self._drafts_written = dict(drafts)
        chat_id, instructions = str(saved.value("chat", "")), str(saved.value("instructions", ""))
        self.chat.state.resume(chat_id or None, drafts, instructions)
        view = str(saved.value("view"))
        self.show_view(view if view in VIEWS else "Chat")

    def _save_soon(self) -> None:
        if not (self._closed or self._autosave.isActive()):
            self._autosave.start()

    def _save(self) -> bool:
        saved = Saved(self.session.mind.home)
        saved.setValue("geometry", self.saveGeometry())
        saved.setValue("splitter", self._splitter.saveState())
        saved.setValue("view", self.view)
        saved.setValue("panel", "shown" if self.show_panel.isChecked() else "hidden")
        saved.setValue("chat", self.chat.state.chat_id or "")
        saved.setValue("instructions", self.chat.state.new_chat_instructions)
        self.chat.state.follow_saved(self._drafts_written, saved.drafts())
        saved.set_drafts(unsent := self.chat.state.unsent())
        if written := saved.write():
            self._drafts_written = unsent
        return written
