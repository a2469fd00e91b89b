"""Runs `seamscope` with its window, says which map it has finished and with what modules, and closes it."""

import sys

from PySide6.QtCore import QTimer

from viewer.cli import main
from viewer.gui.window import MainWindow


def show_and_watch(window, show=MainWindow.show):
    def spec():
        window.canvas.repaint()
        if window.session.is_open and window.canvas.frame.done == 1:
            timer.stop()
            print(window.session.world.name, len(set(window.canvas.frame.pixels.ravel().tolist())))
            print(*sys.modules)
            window.close()

    timer = QTimer(window, interval=50)
    timer.timeout.connect(spec)
    timer.start()
    show(window)


if __name__ == "__main__":
    MainWindow.show = show_and_watch
    main(sys.argv[1:])
