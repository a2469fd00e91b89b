"""Runs the real program, makes three kinds of unsaved edit and a note, and then waits in a dialog."""

import sys

from PySide6.QtCore import QTimer

from viewer.engines.source import Source
from viewer.gui import app
from viewer.render.marks import Mark, Shape


class EditingWindow(app.MainWindow):
    def __init__(self, settings):
        super().__init__(settings)
        self.session.opened.connect(lambda: QTimer.singleShot(0, self.edit))

    def edit(self):
        controller, editor = self.tuning.controller, self.tuning.editor.panel
        (knob,) = (knob.id for knob in self.session.world.knobs().values() if knob.value == 0.75)
        controller.change(self.session.world.turned({knob: 0.25}))
        controller.change({"seamscope-targets.toml": "[[target"})
        self.session.update(notes=(Mark(Shape.PIN, 1, 2, 1, 2, "mine"),))
        editor.open_at("other.lua")
        editor.box.insertPlainText("half typed (")
        self.close()  # which asks whether to save


if __name__ == "__main__":
    app.MainWindow = EditingWindow
    app.run(Source((sys.argv[1],)))
