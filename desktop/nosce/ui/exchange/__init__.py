"""Import and export in the window: the File menu, dropped files, and how each went."""

from nosce.ui.exchange.drops import Drops
from nosce.ui.exchange.menu import FileMenu
from nosce.ui.exchange.transfers import Transfers

__all__ = ["Drops", "FileMenu", "Transfers"]
