"""The figures behind the Inquiry view and ``nosce report``. Nothing here changes the record."""

from nosce.inquiry.report.comparison import NO_OTHER
from nosce.inquiry.report.figures import Chart, Figure, Section, Table
from nosce.inquiry.report.study import Study, Tested
from nosce.inquiry.report.timeline import KINDS, Moment, matching

__all__ = [
    "KINDS",
    "NO_OTHER",
    "Chart",
    "Figure",
    "Moment",
    "Section",
    "Study",
    "Table",
    "Tested",
    "matching",
]
