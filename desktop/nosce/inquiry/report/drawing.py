"""Lays a chart out as lines, marks and text, which SVG and Qt can both draw as they stand."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from nosce.inquiry.report.figures import Chart, Plot, Ranges, Series, Tone

FONT = 12
"""The height of all text, in the drawing's own units."""

XY = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

# No font is at hand here, so text is given the room that a wide one would take.
_LETTER = 0.56 * FONT
_LEADING = 15
_MARK = 4.0
_DODGE = 9
_MOST_FULL_SIZE = 45
_TONES: tuple[Tone, ...] = ("accent", "caution", "good", "bad", "text")
_OUTLINES: tuple[tuple[XY, ...], ...] = (
    (),
    ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, -1.25), (1.2, 0.9), (-1.2, 0.9)),
    ((0, 1.25), (1.2, -0.9), (-1.2, -0.9)),
)


class Stroke(NamedTuple):
    points: tuple[XY, ...]
    tone: Tone
    width: float = 1.0
    dashed: bool = False
    opacity: float = 1.0


class Mark(NamedTuple):
    """A polygon, or a circle if it has no ``corners``."""

    x: float
    y: float
    radius: float
    corners: tuple[XY, ...]
    tone: Tone
    fill: Tone
    tip: str


class Text(NamedTuple):
    """``y`` is the baseline."""

    x: float
    y: float
    text: str
    anchor: Anchor = "start"
    tone: Tone = "muted"


@dataclass
class Drawing:
    """Strokes are drawn first, then marks, then text."""

    width: float
    height: float = 0
    strokes: list[Stroke] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)


def draw(chart: Chart, width: float) -> Drawing:
    drawing = Drawing(width)
    _legend(drawing, [series for series in chart.series if series.name])
    if isinstance(chart, Plot):
        _plot(drawing, chart)
    else:
        _ranges(drawing, chart)
    return drawing


def _legend(drawing: Drawing, named: Sequence[Series]) -> None:
    x, y = 0.0, 9.0
    for series in named:
        [name] = _wrapped(series.name, drawing.width - 24, 1)
        if x and x + 24 + len(name) * _LETTER > drawing.width:
            x, y = 0, y + _LEADING + 3
        if series.look is None:
            drawing.strokes.append(Stroke(((x, y), (x + 20, y)), "muted", 1.5, dashed=True))
            x += 9
        else:
            drawing.marks.append(_mark((x + 6, y), series.look))
        drawing.texts.append(Text(x + 17, y + 4, name, tone="text"))
        x += 32 + len(name) * _LETTER
    drawing.height = y + 13 if named else 0


def _plot(drawing: Drawing, plot: Plot) -> None:
    if plot.y_title:
        drawing.texts.append(Text(0, drawing.height + 14, plot.y_title))
        drawing.height += 22
    left, right, top = 42, drawing.width - (4 if plot.dodged else 18), drawing.height + 10
    bottom, (first, last) = top + plot.height, plot.span

    def at(x: float, rate: float, shift: float = 0) -> XY:
        across = left + (right - left) * (x - first) / (last - first)
        return across + shift, bottom - plot.height * rate / plot.top

    steps = 2 if plot.height < 140 else 4
    for step in range(steps + 1):
        rate = plot.top * step / steps
        ends, ruled = (at(first, rate), at(last, rate)), rate == plot.rule
        drawing.strokes.append(Stroke(ends, "edge" if ruled or not step else "line", dashed=ruled))
        drawing.texts.append(Text(left - 8, ends[0][1] + 4, f"{rate:.0%}", "end"))
    room = (right - left) / len(plot.ticks)
    labels = _tick_lines([label for _, label in plot.ticks], room)
    for (x, _), lines in zip(plot.ticks, labels, strict=True):
        for number, line in enumerate(lines):
            half = len(line) * _LETTER / 2
            middle = min(at(x, 0)[0], drawing.width - half)
            if line:
                drawing.texts.append(Text(middle, bottom + 20 + number * _LEADING, line, "middle"))
    drawing.height = bottom + 28 + _LEADING * max(map(len, labels))
    drawing.texts.append(Text((left + right) / 2, drawing.height - 5, plot.x_title, "middle"))

    if plot.stems:
        for one, other in zip(plot.series[0].points, plot.series[1].points, strict=True):
            drawing.strokes.append(Stroke((at(one.x, one.y), at(other.x, other.y)), "edge", 1.5))
    for number, series in enumerate(plot.series):
        shift = _shift(number, len(plot.series), room) if plot.dodged else 0
        places = tuple(at(point.x, point.y, shift) for point in series.points)
        if series.look is None:
            drawing.strokes.append(Stroke(places, "muted", 1.5, dashed=True))
            continue
        if series.joined and len(places) > 1:
            drawing.strokes.append(Stroke(places, _tone(series.look), 1.5))
        radius = _MARK if len(places) <= _MOST_FULL_SIZE else 0.75 * _MARK
        for point, place in zip(series.points, places, strict=True):
            if point.interval:
                ends_of_bar = tuple(at(point.x, end, shift) for end in point.interval)
                drawing.strokes.append(_bar(ends_of_bar, series.look))
            drawing.marks.append(_mark(place, series.look, point.tip, radius))


def _ranges(drawing: Drawing, ranges: Ranges) -> None:
    left, right, top = 0.46 * drawing.width, drawing.width - 18, drawing.height + 22
    pitch = 2 * _LEADING + 8
    bottom = top + pitch * len(ranges.labels)

    def at(row: float, rate: float, shift: float = 0) -> XY:
        return left + (right - left) * rate, top + pitch * (row + 0.5) + shift

    for rate in (0, 0.5, 1):
        x, ruled = at(0, rate)[0], rate == 0.5
        ends = ((x, top), (x, bottom))
        drawing.strokes.append(Stroke(ends, "edge" if ruled else "line", dashed=ruled))
        drawing.texts.append(Text(x, top - 7, f"{rate:.0%}", "middle"))
    for row, label in enumerate(ranges.labels):
        drawing.strokes.append(Stroke(((0, top + pitch * row), (right, top + pitch * row)), "line"))
        lines = _wrapped(label, left - 14, 2)
        for number, line in enumerate(lines):
            y = at(row, 0)[1] + 4 + (number - (len(lines) - 1) / 2) * _LEADING
            drawing.texts.append(Text(0, y, line, tone="text"))
    for number, series in enumerate(ranges.series):
        shift, look = 1.4 * _shift(number, len(ranges.series), pitch), series.look or 0
        for point in series.points:
            if point.interval:
                bar = tuple(at(point.x, end, shift) for end in point.interval)
                drawing.strokes.append(_bar(bar, look))
            drawing.marks.append(_mark(at(point.x, point.y, shift), look, point.tip))
    drawing.height = bottom + 2


def _tick_lines(labels: Sequence[str], room: float) -> list[list[str]]:
    """Wrapped; or, where a word would be cut, on alternate lines with twice the room."""
    wrapped = [_wrapped(label, room, 2) for label in labels]
    if [" ".join(lines) for lines in wrapped] == list(labels):
        return wrapped
    return [[""] * (n % 2) + _wrapped(label, 2 * room - 8, 1) for n, label in enumerate(labels)]


def _shift(number: int, count: int, room: float) -> float:
    return (number - (count - 1) / 2) * min(_DODGE, 0.8 * room / count)


def _tone(look: int) -> Tone:
    return _TONES[look % len(_TONES)]


def _bar(ends: tuple[XY, ...], look: int) -> Stroke:
    return Stroke(ends, _tone(look), 5, opacity=0.32)


def _mark(place: XY, look: int, tip: str = "", radius: float = _MARK) -> Mark:
    """Once the shapes are used up, they come round again hollow."""
    (x, y), tone = place, _tone(look)
    outline = _OUTLINES[look % len(_OUTLINES)]
    corners = tuple((x + radius * across, y + radius * down) for across, down in outline)
    return Mark(x, y, radius, corners, tone, tone if look < len(_OUTLINES) else "card", tip)


def _wrapped(text: str, room: float, most_lines: int) -> list[str]:
    letters = max(2, int(room / _LETTER))
    lines = textwrap.wrap(text, letters, break_long_words=False) or [""]
    kept = [*lines[: most_lines - 1], " ".join(lines[most_lines - 1 :])][: len(lines)]
    return [line if len(line) <= letters else line[: letters - 1] + "…" for line in kept]
