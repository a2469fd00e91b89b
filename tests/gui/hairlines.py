"""Prints the colours across a flat map. A process of its own, since Qt fixes its scaling at the start."""

import sys

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from tests.images import pixels_of
from viewer.app.settings import Settings
from viewer.engines.source import Source
from viewer.gui.window import MainWindow

app = QApplication([])
window = MainWindow(Settings())
window.resize(1201, 703)
window.show()
window.opening.open(Source((sys.argv[1],)))
canvas, ratio, colors = window.canvas, window.devicePixelRatioF(), set()
while not window.session.is_open:
    app.processEvents()
for _ in range(3):
    window.session.update(legend=False, camera=window.session.state.camera.panned(37, 101))
    canvas.repaint()
    while canvas.frame.done < 1:
        app.processEvents()
    corner = canvas.mapTo(window, QPoint())
    left, top = int(corner.x() * ratio) + 1, int(corner.y() * ratio) + 1
    width, height = int(canvas.width() * ratio) - 1, int((canvas.height() - 70) * ratio)  # above the caption
    colors.update(
        np.unique(pixels_of(window.grab().toImage())[top : top + height, left : left + width]).tolist()
    )
window.close()
print(ratio, *(f"{color:x}" for color in colors))
