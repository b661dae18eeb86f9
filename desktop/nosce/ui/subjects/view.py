"""The Subjects view, and its page on the user."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar

from nosce.inquiry import Finding
from nosce.ui.focus import start_at
from nosce.ui.inquiry.state import InquiryState
from nosce.ui.settings.controls import field, live_switch
from nosce.ui.subjects.cards import UserCard
from nosce.ui.subjects.page import SubjectPage
from nosce.ui.subjects.topics import TopicsPage
from nosce.ui.widgets import Empty, card, column, heading, row


class UserPage(SubjectPage):
    def __init__(self, state: InquiryState) -> None:
        advice = "Once this is on, press Explore. It believes only what it can quote you on."
        super().__init__(state, "user", "I have a dog", Empty("No guesses about you", advice))
        self.switch = live_switch(self.session, "know_user")
        explanation = (
            "It guesses from your messages, and tests each guess on later ones, in unattended runs "
            "too. Chat is told only those that you confirm. It never reads a private chat."
        )
        line = field("Get to know me", explanation, self.switch)
        self.switch.setFixedWidth(80)
        self.lay_out(card(line))
        start_at(self, self.switch)
        self.session.settings_changed.connect(self._switched)

    @property
    def subject(self) -> str | None:
        return "user" if self.session.mind.settings.know_user else None

    def listed_subject(self) -> str:
        """What it holds stays in sight while it is off, so that it can be removed."""
        return "user"

    def card_for(self, finding: Finding) -> UserCard:
        return UserCard(finding, self.chat_requested.emit, self.session)

    def _switched(self) -> None:
        if self.subject is None and self.state.order and self.state.order.subject == "user":
            self.state.pause()
        self.enable()


class SubjectsView(QFrame):
    chat_requested = Signal(str, str)

    def __init__(self, state: InquiryState) -> None:
        super().__init__()
        self.user, self.topics = UserPage(state), TopicsPage(state)
        self.tabs, pages = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.tabs.setAccessibleName("Subjects")
        for title, page in (("You", self.user), ("Topics", self.topics)):
            self.tabs.addTab(title)
            pages.addWidget(page)
            page.chat_requested.connect(self.chat_requested)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        start_at(self, self.tabs)
        explanation = "The same loop, turned on you or on a topic. Its evidence is quotes."
        top = column(
            heading("Subjects", explanation), row(self.tabs, None), margins=(28, 22, 28, 0)
        )
        self.setLayout(column(top, pages))
