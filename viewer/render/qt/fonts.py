"""The bundled font, so that a picture looks the same on every machine."""

from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from viewer.core.paths import RESOURCES


@cache
def font(pixels: int = 12) -> QFont:
    """Return the bundled font at a size. It needs a running application."""
    face = QFont(_family())
    face.setPixelSize(pixels)
    face.setFeature(QFont.Tag("tnum"), 1)  # digits of one width, so that changing numbers do not jitter
    face.setFeature(QFont.Tag("calt"), 0)  # or the x of 64x32 would turn into a times sign
    face.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    face.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return face


@cache
def metrics(pixels: int = 12) -> QFontMetricsF:
    return QFontMetricsF(font(pixels))


@cache
def _family() -> str:
    identity = QFontDatabase.addApplicationFont(str(RESOURCES / "fonts" / "Inter-Regular.otf"))
    return QFontDatabase.applicationFontFamilies(identity)[0]
