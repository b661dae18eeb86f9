from .comparison import NO_OTHER
from .figures import Chart, Figure, Section, Table
from .study import Study, Tested
from .timeline import KINDS, Moment, matching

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
