"""The Undo and Redo commands."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from viewer.gui.shell import Shell


class Undo(QObject):
    """Steps through the document's history, which holds edits of files, notes, layers and grids alike."""

    about_to_step = Signal()
    edits_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._document = document = shell.session.document
        tip = "Undo the last change of a knob, script, note, layer or grid"
        undo = shell.add_action("Edit", "Undo", "Ctrl+Z", tip, partial(self._step, True))
        tip = "Redo what was undone"
        redo = shell.add_action("Edit", "Redo", ("Ctrl+Y", "Ctrl+Shift+Z"), tip, partial(self._step, False))
        shell.menus["Edit"].addSeparator()
        shell.add_button(undo, "", "mdi6.undo", "edit")
        shell.add_button(redo, "", "mdi6.redo", "edit")
        shell.enable_when(lambda: bool(document.history.past), undo)
        shell.enable_when(lambda: bool(document.history.future), redo)

    def _step(self, back: bool) -> None:
        self.about_to_step.emit()
        history = self._document.history
        draft = history.now
        history.step(back)
        if history.now is not draft:
            self.edits_changed.emit()
            self._document.edit(history.now.edits)
