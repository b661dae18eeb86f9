"""The search box, and the filters below it."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QDateEdit, QFrame, QLineEdit

from nosce.memory import Filters
from nosce.text.times import midnight
from nosce.ui.focus import start_at
from nosce.ui.memory.wording import KINDS, source_name
from nosce.ui.widgets import column, frame, icon, label, row

_BETWEEN = "Between…"
_DAYS = {"Any time": 0, "Today": 1, "Last 7 days": 7, "Last 30 days": 30, "Last year": 365}


class FilterBar(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit(placeholderText="Search memories")
        self.search.setAccessibleName("Search memories")
        self.search.addAction(icon("magnifying-glass"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self._changed)
        kinds = [(plural, kind) for kind, (_, plural) in KINDS.items()]
        self.kind = self._choice("Kind", [("All kinds", None), *kinds])
        self.source = self._choice("Source", [("All sources", None)])
        self.period = self._choice("Date", [*_DAYS.items(), (_BETWEEN, 0)])
        self.standing = self._choice("Show", [(n, n) for n in ("In use", "Pinned", "Forgotten")])
        today = QDate.currentDate()
        self.first, self.last = self._day("From", today.addMonths(-1)), self._day("To", today)
        self._range = frame(
            row(None, label("From", "muted"), self.first, label("to", "muted"), self.last)
        )
        choices = row(self.kind, self.source, self.period, self.standing)
        self.setLayout(column(self.search, choices, self._range))
        self._range.hide()
        start_at(self, self.search)

    @property
    def filters(self) -> Filters:
        """Empty while the user has chosen nothing."""
        filters: Filters = {}
        if self.search.text().strip():
            filters["containing"] = self.search.text()
        if kind := self.kind.currentData():
            filters["kinds"] = [kind]
        if source := self.source.currentData():
            filters["sources"] = [source]
        if days := self.period.currentData():
            filters["since"] = midnight(date.today() - timedelta(days - 1))
        if self.period.currentText() == _BETWEEN:
            first, last = sorted(date(*_parts(each.date())) for each in (self.first, self.last))
            filters["since"], filters["until"] = midnight(first), midnight(last + timedelta(1))
        if self.standing.currentData() == "Pinned":
            filters["pinned"] = True
        if self.standing.currentData() == "Forgotten":
            filters["forgotten"] = True
        return filters

    def offer_sources(self, sources: Sequence[str]) -> None:
        with QSignalBlocker(self.source):
            for source in sources:
                if self.source.findData(source) < 0:
                    self.source.addItem(source_name(source), source)

    def _choice(self, name: str, options: Iterable[tuple[str, object]]) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        box.setMinimumWidth(1)  # The four share whatever width there is.
        for text, value in options:
            box.addItem(text, value)
        box.currentIndexChanged.connect(self._changed)
        return box

    def _day(self, name: str, day: QDate) -> QDateEdit:
        box = QDateEdit(day)
        box.setAccessibleName(name)
        box.setDisplayFormat("yyyy-MM-dd")
        box.setDateRange(QDate(1971, 1, 1), QDate(2999, 1, 1))
        box.dateChanged.connect(self._changed)
        return box

    def _changed(self) -> None:
        self._range.setVisible(self.period.currentText() == _BETWEEN)
        self.changed.emit()


def _parts(day: QDate) -> tuple[int, int, int]:
    return day.year(), day.month(), day.day()
