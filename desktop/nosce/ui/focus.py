"""Where the keyboard goes when a page is shown.

Qt's focus proxies will not do: Tab skips the controls that come before a page's proxy, or never
leaves the page.
"""

from PySide6.QtWidgets import QWidget

_FIRST = "firstControl"


def start_at(page: QWidget, control: QWidget) -> None:
    page.setProperty(_FIRST, control)


def enter(page: QWidget) -> None:
    while control := page.property(_FIRST):
        page = control
    page.setFocus()
