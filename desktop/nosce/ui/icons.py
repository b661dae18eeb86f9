"""The Phosphor icons, drawn from the font that QtAwesome ships.

Importing QtAwesome itself loads twelve fonts and OpenGL, which would double the window's start.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPixmap

# Legible on the light and the dark theme alike, so that icons need no redrawing.
GREY = "#82859a"

_POINTS = 16
_GLYPH_SHARE = 0.875


@cache
def icon(name: str, colour: str = GREY) -> QIcon:
    """It is drawn for each screen's scale."""
    made = QIcon()
    for scale in {1.0, 2.0, *(screen.devicePixelRatio() for screen in QGuiApplication.screens())}:
        made.addPixmap(_drawn(name, colour, scale))
        made.addPixmap(_drawn(name, GREY, scale), QIcon.Mode.Disabled)
    return made


def _drawn(name: str, colour: str, scale: float) -> QPixmap:
    family, codes = _font()
    side = round(_POINTS * scale)
    picture, font = QPixmap(side, side), QFont(family)
    picture.fill(Qt.GlobalColor.transparent)
    font.setPixelSize(round(side * _GLYPH_SHARE))
    font.setStyleStrategy(QFont.StyleStrategy.NoFontMerging)
    with QPainter(picture) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        glyph = chr(int(codes[name], 16))
        painter.drawText(QRect(0, 0, side, side), Qt.AlignmentFlag.AlignCenter, glyph)
    return picture


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Its family, and each icon's code point."""
    package = find_spec("qtawesome")
    assert package
    assert package.submodule_search_locations
    folder = Path(package.submodule_search_locations[0]) / "fonts"
    # Given a path, FreeType cannot open it on Windows if it is not ASCII.
    number = QFontDatabase.addApplicationFontFromData(
        next(folder.glob("phosphor*.ttf")).read_bytes()
    )
    codes = json.loads(next(folder.glob("phosphor-charmap*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes
