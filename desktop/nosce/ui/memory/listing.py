"""The list of memories."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from nosce.memory import Memory
from nosce.ui.lists import Index, ListView, Rows, paint_row, paint_text
from nosce.ui.memory.state import MemoryState
from nosce.ui.theme import colours, scaled
from nosce.ui.words import provenance


class MemoryList(ListView):
    """It asks for the next page as the end of this one scrolls near."""

    def __init__(self, state: MemoryState) -> None:
        rows: Rows[Memory] = Rows(lambda m: m.id, lambda m: f"{m.text[:1000]}\n{provenance(m)}")
        super().__init__("Memories", rows)
        self.rows, self._state = rows, state
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Delegate(self))
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    @property
    def selected(self) -> Memory | None:
        chosen = [index for index in self.selectedIndexes() if index.isValid()]
        return self.rows.items[chosen[0].row()] if chosen else None

    def _scrolled(self, position: int) -> None:
        if self.verticalScrollBar().maximum() - position < 2 * self.height():
            self._state.read_more()


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: MemoryList) -> None:
        super().__init__(view)
        self._rows = view.rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 22)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        memory, theme = self._rows.items[index.row()], colours()
        box = option.rect.adjusted(10, 10, -10, -10)
        painter.save()
        paint_row(painter, option)
        paint_text(painter, box, memory.text, option.font, theme.text)
        box.translate(0, option.fontMetrics.height() + 3)
        paint_text(painter, box, provenance(memory), scaled(option.font, 0.9), theme.muted)
        painter.restore()
