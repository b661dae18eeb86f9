"""Paints a chart."""

import math

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from nosce.inquiry.report import Chart
from nosce.inquiry.report.drawing import FONT, Drawing, draw
from nosce.ui.theme import colours
from nosce.ui.widgets import tooltip

_NARROWEST = 200
_REACH = 12
_LEFT_OF_ANCHOR = {"start": 0.0, "middle": 0.5, "end": 1.0}


class ChartView(QWidget):
    """It is laid out afresh for its width, and grows with the application's font."""

    def __init__(self, chart: Chart, name: str) -> None:
        super().__init__()
        self.chart = chart
        self._drawn: Drawing | None = None
        self.setAccessibleName(name)
        tips = (
            point.tip for each in chart.series if each.look is not None for point in each.points
        )
        self.setAccessibleDescription(". ".join(tips))
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._drawing(width).height * self._scale())

    def sizeHint(self) -> QSize:
        return QSize(_NARROWEST, _NARROWEST // 2)

    def tip_at(self, place: QPointF) -> str:
        x, y = place.x() / self._scale(), place.y() / self._scale()
        marks = self._drawing(self.width()).marks
        near = [(math.hypot(mark.x - x, mark.y - y), mark.tip) for mark in marks if mark.tip]
        distance, tip = min(near, default=(math.inf, ""))
        return tip if distance <= _REACH else ""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self.tip_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, drawing, font = colours(), self._drawing(self.width()), QFont(self.font())
        font.setPixelSize(FONT)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._scale(), self._scale())
            for stroke in drawing.strokes:
                colour = QColor(getattr(theme, stroke.tone))
                colour.setAlphaF(stroke.opacity)
                pen = QPen(colour, stroke.width, c=Qt.PenCapStyle.RoundCap)
                if stroke.dashed:
                    pen.setDashPattern([4 / stroke.width] * 2)
                painter.setPen(pen)
                painter.drawPolyline([QPointF(*point) for point in stroke.points])
            for mark in drawing.marks:
                painter.setPen(QColor(getattr(theme, mark.tone)))
                painter.setBrush(QColor(getattr(theme, mark.fill)))
                if mark.corners:
                    painter.drawPolygon([QPointF(*corner) for corner in mark.corners])
                else:
                    painter.drawEllipse(QPointF(mark.x, mark.y), mark.radius, mark.radius)
            painter.setFont(font)
            for text in drawing.texts:
                width = painter.fontMetrics().horizontalAdvance(text.text)
                painter.setPen(QColor(getattr(theme, text.tone)))
                start = QPointF(text.x - width * _LEFT_OF_ANCHOR[text.anchor], text.y)
                painter.drawText(start, text.text)

    def _scale(self) -> float:
        return max(1.0, 0.9 * self.fontInfo().pixelSize() / FONT)

    def _drawing(self, pixels: int) -> Drawing:
        width = max(pixels, _NARROWEST) / self._scale()
        if self._drawn is None or self._drawn.width != width:
            self._drawn = draw(self.chart, width)
        return self._drawn
