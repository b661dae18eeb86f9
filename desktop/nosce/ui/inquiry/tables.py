"""Trials and predictions as tables."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTableView

from nosce.inquiry import Iteration
from nosce.selfmodel import Grade, Trial
from nosce.ui.inquiry.wording import ORIGINS, Verdict, full_score, outcome, tally_of, verdict
from nosce.ui.theme import colours

_REWRAP_MS = 30


def trial_table(trials: Sequence[Trial], grade: Grade) -> QTableView:
    return _Table(
        "Trials",
        {"Prompt": None, "Reply": None, "Expected": 120, "Verdict": 116},
        [(t.prompt, t.reply.strip(), t.expected, outcome(t, grade)) for t in trials],
    )


def prediction_table(iterations: Sequence[Iteration], grade: Grade) -> QTableView:
    return _Table(
        "Predictions",
        {
            "Iteration": 84,
            "Origin": None,
            "It expected": 104,
            "What happened": None,
            "Verdict": None,
        },
        [
            (
                str(each.number),
                ORIGINS[each.origin],
                f"{each.prediction:.0%} right",
                full_score(tally_of(each.trials), grade),
                verdict(each.status, grade),
            )
            for each in iterations
        ],
    )


class _Table(QTableView):
    """``columns`` maps titles to widths; those with none share what is left."""

    def __init__(
        self, name: str, columns: Mapping[str, int | None], rows: Sequence[Sequence[str | Verdict]]
    ) -> None:
        super().__init__()
        model = QStandardItemModel(self)
        model.setHorizontalHeaderLabels(list(columns))
        for cells in rows:
            model.appendRow([_item(cell) for cell in cells])
        self.setModel(model)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for position, width in enumerate(columns.values()):
            if width is None:
                header.setSectionResizeMode(position, QHeaderView.ResizeMode.Stretch)
            else:
                header.resizeSection(position, width)
        self._rewrap = QTimer(self, singleShot=True, interval=_REWRAP_MS)
        self._rewrap.timeout.connect(self._fit_rows)
        header.sectionResized.connect(self._resized)

    def _resized(self) -> None:
        self._rewrap.start()

    def _fit_rows(self) -> None:
        self.resizeRowsToContents()


def _item(cell: str | Verdict) -> QStandardItem:
    item = QStandardItem(cell if isinstance(cell, str) else cell.text)
    item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
    if isinstance(cell, Verdict):
        item.setForeground(QColor(getattr(colours(), cell.tone)))
    return item
