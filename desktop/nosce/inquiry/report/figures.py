"""What a report is made of. The window and the HTML page both show these, and compute nothing."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from nosce.selfmodel import Tally

Tone = Literal["accent", "caution", "good", "bad", "text", "muted", "edge", "line", "card"]
"""The name of a colour, in the window's theme and in the page's style sheet."""


class Point(NamedTuple):
    """``y`` and the ends of its interval are rates, from 0 to 1. ``tip`` says it all in words."""

    x: float
    y: float
    tip: str
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Series:
    """Each ``look`` has a colour and a shape. With none, it is a dashed line for reference."""

    name: str
    points: tuple[Point, ...]
    look: int | None = 0
    joined: bool = True


@dataclass(frozen=True)
class Plot:
    """Rates against ``x``, which runs over ``span``.

    ``stems`` joins the points of the first two series that share an ``x``. ``dodged`` sets them
    side by side. ``rule`` is a rate to mark.
    """

    series: tuple[Series, ...]
    span: tuple[float, float]
    ticks: tuple[tuple[float, str], ...]
    x_title: str
    y_title: str = ""
    height: int = 200
    top: float = 1.0
    rule: float | None = None
    stems: bool = False
    dodged: bool = False


@dataclass(frozen=True)
class Ranges:
    """A row for each label, with rates running across. A point's ``x`` is the number of its row."""

    series: tuple[Series, ...]
    labels: tuple[str, ...]


Chart = Plot | Ranges


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Figure:
    """``finding`` is in plain words. ``method`` and ``numbers`` are one click behind it.

    A figure has a ``chart`` or a ``summary``. Those with a ``group`` are small, and share a grid.
    """

    title: str
    finding: str
    chart: Chart | None = None
    method: str = ""
    numbers: Table | None = None
    summary: Table | None = None
    group: str = ""


@dataclass(frozen=True)
class Section:
    """With no ``figures``, ``headline`` says why, and ``lead`` what to do about it."""

    headline: str
    lead: str
    figures: tuple[Figure, ...] = ()


INTERVALS = (
    "A bar covers the pass rates that the trials do not rule out, at 95% confidence. It stays "
    "valid however often the loop looks at it. An ungraded trial widens it."
)


def point_of(x: float, tally: Tally, what: str) -> Point:
    """A pass rate with its interval. Some trial must have been graded."""
    tip = f"{what}: right on {tally.passes} of {tally.graded} ({interval_of(tally)})"
    return Point(x, tally.passes / tally.graded, tip, (tally.low, tally.high))


def interval_of(tally: Tally) -> str:
    return f"{tally.low:.0%} to {tally.high:.0%}"
