"""A list of the profile's entries, each over its date and a link to its message."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from nosce.chat import Entry
from nosce.ui.lists import Index, ListView, Rows, count_lines, paint_row, paint_text
from nosce.ui.theme import colours, scaled
from nosce.ui.widgets import reserve_scroll_bar
from nosce.ui.words import when

_LINK = "Show the message"
_MOST_LINES = 6
_SIDE, _ABOVE, _GAP = 10, 8, 3


class EntryList(ListView):
    """``remark`` gives a line to go under an entry's text, or nothing."""

    followed = Signal(object)
    """An entry's link was clicked."""

    def __init__(self, remark: Callable[[Entry], str]) -> None:
        def describe(entry: Entry) -> str:
            return "\n".join(filter(None, [entry.text, _marks(entry), remark(entry), _date(entry)]))

        rows: Rows[Entry] = Rows(lambda entry: entry.id, describe)
        super().__init__("Entries", rows)
        self.rows, self.remark = rows, remark
        self.setSelectionMode(ListView.SelectionMode.ExtendedSelection)
        self.setItemDelegate(_Delegate(self))
        reserve_scroll_bar(self)

    @property
    def selected(self) -> list[Entry]:
        rows = sorted(index.row() for index in self.selectedIndexes() if index.isValid())
        return [self.rows.items[row] for row in rows]

    def link_box(self, entry: Entry, row: QRect) -> QRect:
        """Empty for a fact, which has no chat."""
        if not entry.source.chat_id:
            return QRect()
        metrics = QFontMetrics(scaled(self.font(), 0.9))
        left = row.left() + _SIDE + metrics.horizontalAdvance(f"{_date(entry)} · ")
        top = row.bottom() - _ABOVE - metrics.height()
        return QRect(left, top, metrics.horizontalAdvance(_LINK) + 2, metrics.height())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        shape, over = Qt.CursorShape, self._linked_at(event.position().toPoint())
        self.viewport().setCursor(shape.PointingHandCursor if over else shape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        entry = self._linked_at(event.position().toPoint())
        if entry and event.button() == Qt.MouseButton.LeftButton and self.selected == [entry]:
            self.followed.emit(entry)

    def _linked_at(self, point: QPoint) -> Entry | None:
        if not (index := self.indexAt(point)).isValid():
            return None
        entry = self.rows.items[index.row()]
        return entry if self.link_box(entry, self.visualRect(index)).contains(point) else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: EntryList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry = self._view.rows.items[index.row()]
        small = QFontMetrics(scaled(option.font, 0.9)).height() + _GAP
        text = self._wrap(entry, option)[1] * option.fontMetrics.height()
        return QSize(0, text + small * (1 + bool(self._view.remark(entry))) + 2 * _ABOVE + 1)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, theme, small = (
            self._view.rows.items[index.row()],
            colours(),
            scaled(option.font, 0.9),
        )
        box, (width, lines) = (
            option.rect.adjusted(_SIDE, _ABOVE, -_SIDE, 0),
            self._wrap(entry, option),
        )
        painter.save()
        paint_row(painter, option)
        text = QRect(box.topLeft(), QSize(width, box.height()))
        paint_text(painter, text, entry.text, option.font, theme.text, lines)
        painter.setFont(_mark_font(option))
        painter.setPen(theme.accent)
        painter.drawText(box.adjusted(0, 1, 0, 0), Qt.AlignmentFlag.AlignRight, _marks(entry))
        box.translate(0, lines * option.fontMetrics.height() + _GAP)
        if remark := self._view.remark(entry):
            paint_text(painter, box, remark, small, theme.caution)
            box.translate(0, QFontMetrics(small).height() + _GAP)
        link = self._view.link_box(entry, option.rect)
        paint_text(painter, box, _date(entry) + " ·" * link.isValid(), small, theme.muted)
        if link.isValid():
            paint_text(painter, link, _LINK, small, theme.accent)
        painter.restore()

    def _wrap(self, entry: Entry, option: QStyleOptionViewItem) -> tuple[int, int]:
        """The width that its text has, and how many lines that takes."""
        width = self._view.viewport().width() - 2 * _SIDE
        if marks := _marks(entry):
            width -= QFontMetrics(_mark_font(option)).horizontalAdvance(marks) + _SIDE
        return width, _lines(entry.text, option.font.toString(), width)


@lru_cache(maxsize=2048)  # Each change to the list has every row measured.
def _lines(text: str, described_font: str, width: int) -> int:
    font = QFont()
    font.fromString(described_font)
    return count_lines(text, font, width, _MOST_LINES)


def _mark_font(option: QStyleOptionViewItem) -> QFont:
    return scaled(option.font, 0.9, QFont.Weight.DemiBold)


def _marks(entry: Entry) -> str:
    return " · ".join(["Pinned"] * entry.pinned + ["Wish"] * entry.wish)


def _date(entry: Entry) -> str:
    return f"{'You said it' if entry.source.chat_id else 'Added'} {_on(when(entry.time))}"


def _on(day: str) -> str:
    return f"on {day}" if day[0].isdigit() else day
