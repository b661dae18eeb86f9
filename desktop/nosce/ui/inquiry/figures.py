"""The pages of figures: difficulty, predictions, calibration, and two models side by side."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QLabel, QWidget

from nosce.inquiry.report import NO_OTHER, Figure, Section, Study, Table, Tested
from nosce.ui.inquiry.charts import ChartView
from nosce.ui.inquiry.state import InquiryState
from nosce.ui.inquiry.tables import figure_table
from nosce.ui.widgets import (
    PAGE_MARGINS,
    Dialog,
    Empty,
    button,
    column,
    discard,
    frame,
    label,
    row,
    scrolling,
)

_NARROWEST_CARD = 290
_CARDS_AT_A_TIME = 4
_WORKING = Section("Working it out…", "")
_NO_MODEL = Section("No model is loaded", "Choose one under Models, and run the loop.")


class FigurePage(QFrame):
    """``read`` is called in the background, with the owner of the model in use."""

    def __init__(self, state: InquiryState, name: str, read: Callable[[str], Section]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.section = _WORKING
        self.cards: dict[Figure, FigureCard] = {}
        self._state, self._read = state, read
        self._owner: str | None = None
        self._titles: dict[str, QLabel] = {}
        self._columns = 1
        self.headline, self._lead = label(role="lead", wrap=True), label(role="muted", wrap=True)
        self.run = button("Run the loop", state.run, "", "play")
        self.empty = Empty("", "", 6, row(None, self.run, None))
        self._grid = QGridLayout()
        self._grid.setSpacing(10)
        body = (self.headline, self._lead, 6, self._grid, None)
        self._scroll = scrolling(column(*body, spacing=4, margins=(28, 6, 18, 20)))
        self._scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroll.setAccessibleName(name)
        self._more = QTimer(self, singleShot=True, interval=0)
        self._more.timeout.connect(self._lay_out)
        self._stack = column(self._scroll, self.empty, spacing=4)
        self.setLayout(self._stack)
        self._display(_WORKING)
        state.session.record_changed.connect(self._refresh)
        state.session.model_changed.connect(self._refresh)
        state.changed.connect(self._enable)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        columns = max(1, (self.width() - 46) // (_NARROWEST_CARD + 10))
        if columns != self._columns:
            self._columns = columns
            self._lay_out()

    def _enable(self) -> None:
        self.run.setVisible(self.section not in (_WORKING, _NO_MODEL, NO_OTHER))
        self.run.setEnabled(self._state.session.usable and not self._state.running)

    def _refresh(self) -> None:
        session = self._state.session
        owner = session.beliefs.owner if session.beliefs else None
        if owner != self._owner:
            self._owner = owner
            self._display(_WORKING)
        if self.isVisible():
            self._request(owner)

    def _request(self, owner: str | None) -> None:
        self._state.session.background.latest(
            self.accessibleName(),
            lambda _: self._read(owner) if owner else _NO_MODEL,
            lambda section: self._display(section) if owner == self._owner else None,
        )

    def _display(self, section: Section) -> None:
        changed, self.section = section != self.section, section
        for shown in (self.headline, self.empty.title):
            shown.setText(section.headline)
        for shown in (self._lead, self.empty.advice):
            shown.setText(section.lead)
        self._scroll.setVisible(bool(section.figures))
        self.empty.setVisible(not section.figures)
        self._enable()
        if changed:
            self._lay_out()

    def _lay_out(self) -> None:
        """Unchanged cards are kept. New ones come a few at a time, so as not to stall."""
        figures, grid = self.section.figures, self._grid
        missing = [figure for figure in figures if figure not in self.cards]
        stale = [self.cards.pop(old) for old in list(self.cards) if old not in figures]
        for figure in missing[: max(_CARDS_AT_A_TIME, len(stale))]:
            self.cards[figure] = FigureCard(figure)
        if len(self.cards) < len(figures):
            self._more.start()
        while grid.count():
            grid.takeAt(0)
        for card in stale:
            discard(card)
        for title in self._titles.values():
            title.hide()
        for position in range(max(grid.columnCount(), self._columns)):
            grid.setColumnStretch(position, int(position < self._columns))
        line = 0
        for group, members in groupby(filter(self.cards.get, figures), lambda each: each.group):
            across = self._columns if group else 1
            if group:
                if group not in self._titles:
                    self._titles[group] = label(group, "section")
                    self._titles[group].setContentsMargins(0, 8, 0, 0)
                grid.addWidget(self._titles[group], line, 0, 1, self._columns)
                self._titles[group].show()
                line += 1
            cards = [self.cards[figure] for figure in members]
            for number, card in enumerate(cards):
                down, along = divmod(number, across)
                grid.addWidget(card, line + down, along, 1, self._columns // across)
                card.show()
            line += -(-len(cards) // across)


class ComparePage(FigurePage):
    """Any two of the models that have been tested; at first, the one in use and the last other."""

    def __init__(self, state: InquiryState, study: Study) -> None:
        super().__init__(state, "Compare", lambda _: NO_OTHER)
        self._study = study
        self._chosen: list[str] = []
        self._shown: list[str] = []
        self.pickers = (QComboBox(), QComboBox())
        for picker, name in zip(self.pickers, ("First model", "Second model"), strict=True):
            picker.setAccessibleName(name)
            picker.setMinimumWidth(120)
            picker.activated.connect(self._choose)
        choices = row(self.pickers[0], label("against", "muted"), self.pickers[1])
        choices.setContentsMargins(28, 4, 28, 6)
        for position in (0, 2):
            choices.setStretch(position, 1)
        self._choices = frame(choices)
        self._choices.hide()
        self._stack.insertWidget(0, self._choices)

    def _choose(self) -> None:
        chosen = [picker.currentData() for picker in self.pickers]
        # Choosing the model that is on the other side swaps the two.
        self._chosen = self._shown[::-1] if chosen[0] == chosen[1] else chosen
        self._refresh()

    def _request(self, owner: str | None) -> None:
        wanted = [*self._chosen, owner]

        def read() -> tuple[list[Tested], list[Tested], Section]:
            models = self._study.models()
            pair = sorted(models, key=lambda model: [*wanted, model.owner].index(model.owner))[:2]
            return models, pair, self._study.comparison(*pair) if pair[1:] else NO_OTHER

        self._state.session.background.latest(
            "compare", lambda _: read(), lambda found: self._compared(*found)
        )

    def _compared(self, models: list[Tested], pair: list[Tested], section: Section) -> None:
        self._choices.setVisible(len(pair) == 2)
        self._shown = [model.owner for model in pair] if pair[1:] else []
        listed = sorted((model.name, model.owner) for model in models)
        for picker, owner in zip(self.pickers, self._shown, strict=False):
            if listed != [(picker.itemText(n), picker.itemData(n)) for n in range(picker.count())]:
                picker.clear()
                for name, each in listed:
                    picker.addItem(name, each)
            if picker.currentData() != owner:
                picker.setCurrentIndex(picker.findData(owner))
        self._display(section)


class FigureCard(QFrame):
    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.figure = figure
        layout = column(spacing=6, margins=(14, 10, 14, 12))
        if figure.title:
            name = f"Statistics for “{figure.title}”"
            self.statistics = button("Statistics", self._explain, "quiet", "table", name)
            top = row(label(figure.title, "strong", wrap=True), self.statistics)
            top.setStretch(0, 1)
            layout.addLayout(top)
            layout.addWidget(label(figure.finding, "small" if figure.group else "muted", wrap=True))
            layout.addStretch(1)
        if figure.chart:
            self.chart = ChartView(figure.chart, f"{figure.title}. {figure.finding}")
            layout.addWidget(self.chart)
        if figure.summary:
            layout.addLayout(_summary(figure.summary))
        self.setLayout(layout)

    def _explain(self) -> None:
        Statistics(self.figure, self).open()


class Statistics(Dialog):
    def __init__(self, figure: Figure, parent: QWidget) -> None:
        super().__init__(figure.title, parent)
        assert figure.numbers is not None
        self.table = figure_table(figure.title, figure.numbers)
        method = label(figure.method, wrap=True)
        method.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = row(None, button("Close", self.accept))
        title = label(figure.title, "lead")
        self.setLayout(column(title, method, self.table, close, spacing=12, margins=PAGE_MARGINS))
        self.resize(860, min(620, 290 + 36 * len(figure.numbers.rows)))


def _summary(table: Table) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(7)
    for down, cells in enumerate((table.columns, *table.rows)):
        for along, cell in enumerate(cells):
            role = "strong" if not down else "" if along else "muted"
            grid.addWidget(label(cell, role, wrap=True), down, along)
            grid.setColumnStretch(along, 1)
    return grid
