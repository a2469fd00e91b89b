"""Runs the real program, makes three kinds of unsaved edit and a note, and then waits in a dialog."""

import sys

from PySide6.QtCore import QTimer

from viewer.gui import app
from viewer.scene.marks import Mark, Shape
from viewer.sources.source import Source


class EditingWindow(app.MainWindow):
    def __init__(self, settings):
        super().__init__(settings)
        self.session.opened.connect(lambda: QTimer.singleShot(0, self.edit))

    def edit(self):
        bench, editor = self.tuning.bench, self.tuning.editor.panel
        (knob,) = (knob.id for knob in self.session.world.knobs().values() if knob.value == 0.75)
        bench.change(self.session.world.turned({knob: 0.25}))
        bench.change({"seamscope-targets.toml": "[[target"})
        self.session.update(notes=(Mark(Shape.PIN, 1, 2, 1, 2, "mine"),))
        editor.open_at("other.lua")
        editor.box.insertPlainText("half typed (")
        self.close()  # which asks whether to save


if __name__ == "__main__":
    app.MainWindow = EditingWindow
    app.run(Source((sys.argv[1],)))
