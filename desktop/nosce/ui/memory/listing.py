"""A list of memories, two lines to each."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from nosce.memory import Memory
from nosce.ui.lists import Index, ListView, Rows, paint_row, paint_text
from nosce.ui.memory.wording import origin
from nosce.ui.theme import colours, scaled


class MemoryList(ListView):
    """``caption`` gives the second line, and ``mark`` a word to set beside the first."""

    def __init__(
        self,
        name: str,
        caption: Callable[[Memory], str] = origin,
        mark: Callable[[Memory], str] = lambda memory: "Pinned" * memory.pinned,
    ) -> None:
        def describe(memory: Memory) -> str:
            return f"{memory.text[:1000]}\n{caption(memory)}\n{mark(memory)}".strip()

        rows: Rows[Memory] = Rows(lambda memory: memory.id, describe)
        super().__init__(name, rows)
        self.rows, self.caption, self.mark = rows, caption, mark
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Delegate(self))

    @property
    def selected(self) -> list[Memory]:
        rows = sorted(index.row() for index in self.selectedIndexes() if index.isValid())
        return [self.rows.items[row] for row in rows]

    def resizeEvent(self, event: QResizeEvent) -> None:
        """What opens below the list must not cover the row that opened it."""
        super().resizeEvent(event)
        top = self.visualRect(self.currentIndex()).top()
        if self.selectedIndexes() and 0 <= top < event.oldSize().height():
            self.scrollTo(self.currentIndex())


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: MemoryList) -> None:
        super().__init__(view)
        self._rows, self._caption, self._mark = view.rows, view.caption, view.mark

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 18)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        memory, theme = self._rows.items[index.row()], colours()
        box = option.rect.adjusted(10, 8, -10, -8)
        painter.save()
        paint_row(painter, option)
        taken = 0
        if mark := self._mark(memory):
            font = scaled(option.font, 0.9, QFont.Weight.DemiBold)
            taken = QFontMetrics(font).horizontalAdvance(mark) + 2
            paint_text(
                painter, box.adjusted(box.width() - taken, 1, 0, 0), mark, font, theme.accent
            )
        paint_text(painter, box.adjusted(0, 0, -taken - 8, 0), memory.text, option.font, theme.text)
        box.translate(0, option.fontMetrics.height() + 3)
        paint_text(painter, box, self._caption(memory), scaled(option.font, 0.9), theme.muted)
        painter.restore()
