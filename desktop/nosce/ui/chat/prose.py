"""Selectable text that is as tall as it needs to be."""

import math

from PySide6.QtCore import QEvent, QSizeF, Qt, QTimer, QUrl
from PySide6.QtGui import QFontDatabase, QTextOption, QWheelEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from nosce.ui.chat.markdown import split, style_sheet, to_html
from nosce.ui.theme import colours
from nosce.ui.widgets import column

_LONGEST_IN_ONE_PIECE = 5000


class Prose(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._source = ""
        self._theme = colours()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setFixedHeight(self.fontMetrics().height())
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(22)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def set_markdown(self, source: str) -> None:
        self._source, self._theme = source, colours()
        monospace = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.document().setDefaultStyleSheet(style_sheet(self._theme, monospace))
        self.setHtml(to_html(source, self._theme))

    def loadResource(self, type: int, name: QUrl | str) -> None:
        """Nothing is ever loaded."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._source and self._theme != colours():
            self.set_markdown(self._source)

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(math.ceil(size.height()) + 1)


class MarkdownText(QFrame):
    """A growing reply, in pieces, so that only the last piece is drawn again."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.pieces = [Prose("Nosce's reply")]
        self._tail = ""
        self._column = column(self.pieces[0], spacing=0)
        self.setLayout(self._column)

    def grow_to(self, text: str) -> None:
        """Show ``text``, which starts with what is shown already."""
        if text == self.text:
            return
        # A selection cannot cross pieces, so a text that arrives whole stays whole if it can.
        whole = not self.text and len(text) <= _LONGEST_IN_ONE_PIECE
        self._tail += text[len(self.text) :]
        self.text = text
        if whole:
            self.pieces[-1].set_markdown(self._tail)
        else:
            self._draw()

    def _draw(self) -> None:
        """One piece at each turn of the event loop."""
        piece, self._tail = split(self._tail)
        self.pieces[-1].set_markdown(piece or self._tail)
        if piece:
            self.pieces.append(Prose("Nosce's reply, continued"))
            self._column.addWidget(self.pieces[-1])
            QTimer.singleShot(0, self, self._draw)
