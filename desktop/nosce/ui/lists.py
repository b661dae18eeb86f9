"""Lists that stay smooth at any length, and keep their selection when their rows change."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QListView, QStyle, QStyleOptionViewItem

from nosce.ui.theme import colours
from nosce.ui.widgets import tooltip

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

_CHARACTERS_PER_LINE_AT_MOST = 400


class Rows(QAbstractListModel, Generic[T]):
    """``key`` tells rows apart; ``describe`` gives a row's text, which screen readers get too."""

    def __init__(self, key: Callable[[T], Hashable], describe: Callable[[T], str]) -> None:
        super().__init__()
        self.items: list[T] = []
        self._key, self._describe = key, describe
        self._positions: dict[Hashable, int] = {}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self._describe(self.items[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self._describe(self.items[index.row()]))
        return None

    def find(self, key: Hashable) -> QModelIndex:
        """The row with this key, or an invalid index."""
        return self.index(self._positions.get(key, -1))

    def replace(self, items: Sequence[T]) -> None:
        if list(items) == self.items:
            return
        self.layoutAboutToBeChanged.emit()
        held = self.persistentIndexList()
        keys = [self._key(self.items[index.row()]) for index in held]
        self.items = list(items)
        self._positions = {self._key(item): row for row, item in enumerate(items)}
        self.changePersistentIndexList(held, [self.find(key) for key in keys])
        self.layoutChanged.emit()


class ListView(QListView):
    entered_row = Signal(QModelIndex)
    """Enter or Space was pressed on a row."""

    def __init__(self, name: str, rows: Rows[Any]) -> None:
        super().__init__()
        rows.setParent(self)
        self.setModel(rows)
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(20)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        opens = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if opens and self.currentIndex().isValid():
            self.entered_row.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


def paint_row(painter: QPainter, option: QStyleOptionViewItem, fill: QColor | None = None) -> None:
    """The rounded ground of a row that is selected, hovered or focused."""
    theme, state = colours(), QStyle.StateFlag
    if fill is None and option.state & state.State_Selected:
        fill = QColor(theme.tint)
    elif fill is None and option.state & state.State_MouseOver:
        fill = QColor(theme.hover)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(fill or QColor("transparent"))
    painter.setPen(QColor(theme.accent if option.state & state.State_HasFocus else "transparent"))
    painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 8, 8)


def paint_text(
    painter: QPainter, box: QRect, text: str, font: QFont, colour: str, lines: int = 1
) -> None:
    """Wrap ``text`` from the top of ``box``, and elide the last line."""
    metrics = QFontMetrics(font)
    rest = " ".join(text[: lines * _CHARACTERS_PER_LINE_AT_MOST].split())
    painter.setFont(font)
    painter.setPen(QColor(colour))
    for number in range(lines):
        if number == lines - 1:
            line = metrics.elidedText(rest, Qt.TextElideMode.ElideRight, box.width())
        else:
            line = _first_line(rest, font, box.width())
            rest = rest[len(line) :]
        painter.drawText(box.left(), box.top() + metrics.ascent() + number * metrics.height(), line)


def count_lines(text: str, font: QFont, width: int, at_most: int) -> int:
    """How many lines ``paint_text`` needs."""
    rest, lines = " ".join(text[: at_most * _CHARACTERS_PER_LINE_AT_MOST].split()), 1
    while lines < at_most and (rest := rest[len(_first_line(rest, font, width)) :]):
        lines += 1
    return lines


def _first_line(text: str, font: QFont, width: int) -> str:
    layout, option = QTextLayout(text, font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    line = layout.createLine()
    line.setLineWidth(width)
    units = line.textLength()  # Qt counts in UTF-16.
    layout.endLayout()
    return text.encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "ignore")
