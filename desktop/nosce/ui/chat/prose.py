"""Selectable text that is as tall as it needs to be."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSizeF, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocumentFragment,
    QTextLength,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QPushButton, QTextBrowser

from nosce.ui.chat.markdown import code_blocks, split, style_sheet, to_html
from nosce.ui.theme import colours
from nosce.ui.widgets import clear, column, copier, discard

_LONGEST_IN_ONE_PIECE = 5000
_NUMBERING = re.compile(r"(?m)^\s*\d+[.)] ")


class Marked(NamedTuple):
    """A claim's place among its reply's claims, and in a text."""

    number: int
    start: int
    end: int
    doubtful: bool


class Prose(QTextBrowser):
    """``code`` gives the text of its nth code block, for that block's Copy button."""

    def __init__(self, name: str, code: Callable[[int], str] = str) -> None:
        super().__init__()
        self.copiers: list[QPushButton] = []
        self.marks: Sequence[Marked] = ()
        self._source, self._code = "", code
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
        self.mark(self.marks)
        self._place_copiers()

    def mark(self, marks: Sequence[Marked]) -> None:
        """Their offsets are into the text as it is drawn."""
        self.marks, text = marks, self.toPlainText() if marks else ""
        for number, start, end, doubtful in marks:
            cursor, style = QTextCursor(self.document()), QTextCharFormat()
            cursor.setPosition(_units(text[:start]))
            cursor.setPosition(_units(text[:end]), QTextCursor.MoveMode.KeepAnchor)
            lines = QTextCharFormat.UnderlineStyle
            style.setUnderlineStyle(lines.WaveUnderline if doubtful else lines.DotLine)
            style.setUnderlineColor(QColor(self._theme.bad if doubtful else self._theme.accent))
            style.setAnchor(True)
            style.setAnchorHref(f"claim:{number}")
            style.setToolTip(f"{'Doubtful' if doubtful else 'Supported'}. Click to see why.")
            cursor.mergeCharFormat(style)

    def loadResource(self, type: int, name: QUrl | str) -> None:
        """Nothing is ever loaded."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_copiers()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._source and self._theme != colours():
            self.set_markdown(self._source)

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(math.ceil(size.height()) + 1)

    def _place_copiers(self) -> None:
        # A code block is drawn as a table, and is the only kind that is given a width.
        blocks = [
            table
            for table in self.document().rootFrame().childFrames()
            if table.frameFormat().width().type() == QTextLength.Type.PercentageLength
        ]
        while len(self.copiers) > len(blocks):
            discard(self.copiers.pop())
        for number, block in enumerate(blocks):
            if number == len(self.copiers):
                self.copiers.append(copier("Copy the code", partial(self._code, number)))
                self.copiers[number].setParent(self)
                self.copiers[number].show()
            top = self.cursorRect(block.firstCursorPosition()).top()
            self.copiers[number].move(self.width() - self.copiers[number].width() - 6, top - 5)


class MarkdownText(QFrame):
    """A growing reply, in pieces, so that only the last piece is drawn again."""

    clicked = Signal(int)
    """With the number of a claim that is marked."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.pieces: list[Prose] = []
        self._marks: Sequence[Marked] = ()
        self._tail, self._blocks_before = "", 0
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self._add_piece()

    def grow_to(self, text: str) -> None:
        """Show ``text``. That is quick if it starts with what is shown already."""
        if text == self.text:
            return
        if not text.startswith(self.text):
            clear(self._column)
            self.text, self.pieces, self._tail, self._blocks_before = "", [], "", 0
            self._add_piece()
        # A selection cannot cross pieces, so a text that arrives whole stays whole if it can.
        whole = not self.text and len(text) <= _LONGEST_IN_ONE_PIECE
        self._tail += text[len(self.text) :]
        self.text = text
        if whole:
            self.pieces[-1].set_markdown(self._tail)
        else:
            self._draw()

    def mark(self, marks: Sequence[Marked]) -> None:
        """Their offsets are into the Markdown. One that is not drawn as written is passed over."""
        self._marks, texts = marks, [piece.toPlainText() for piece in self.pieces if marks]
        placed: list[list[Marked]] = [[] for _ in texts]
        for mark in marks:
            html = to_html(self.text[mark.start : mark.end], colours())
            # Emphasis that began or ended outside it is left over as stars.
            drawn = QTextDocumentFragment.fromHtml(html).toPlainText().strip().strip("*_")
            places = [
                (marked, found.span())
                for marked, text in zip(placed, texts, strict=True)
                for found in re.finditer(re.escape(drawn), text)
            ]
            earlier = _NUMBERING.sub("", self.text[: mark.start]).count(drawn)
            for marked, (start, end) in places[earlier : earlier + 1] if drawn else ():
                marked.append(mark._replace(start=start, end=end))
        for piece, marked in zip(self.pieces, placed, strict=False):
            piece.mark(marked)

    def _add_piece(self) -> None:
        first = self._blocks_before
        name = "The reply, continued" if self.pieces else "The reply"
        self.pieces.append(Prose(name, lambda number: self._code(first + number)))
        self.pieces[-1].anchorClicked.connect(lambda link: self.clicked.emit(int(link.path())))
        self._column.addWidget(self.pieces[-1])

    def _code(self, number: int) -> str:
        return "".join(code_blocks(self.text)[number : number + 1]).removesuffix("\n")

    def _draw(self) -> None:
        """One piece at each turn of the event loop."""
        piece, self._tail = split(self._tail)
        self.pieces[-1].set_markdown(piece or self._tail)
        if piece:
            cut_in_code = piece.endswith(("`", "~"))
            self._blocks_before += len(code_blocks(piece)) - cut_in_code
            self._add_piece()
            QTimer.singleShot(0, self, self._draw)
        else:
            self.mark(self._marks)


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le", "replace")) // 2
