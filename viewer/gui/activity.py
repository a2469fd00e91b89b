"""The status bar's progress bar and Cancel button."""

from PySide6.QtWidgets import QProgressBar, QWidget

from viewer.gui.tasks import Runner, delayed_call
from viewer.gui.views.map_filling import MapFilling
from viewer.gui.widgets import STATUS_BUTTON_HEIGHT, plain_label, row, small_button

_PATIENCE_MS = 250  # quicker work is over before a bar could be read


class Activity(QWidget):
    """Shows the progress of the latest slow work, once it has lasted long enough to be read."""

    def __init__(self) -> None:
        super().__init__()
        self._working: dict[Runner | MapFilling, tuple[float, str]] = {}
        self._text = plain_label(role="faint")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(120, 6)
        cancel = small_button("Cancel", "Stop this work", self._cancel)
        cancel.setFixedHeight(STATUS_BUTTON_HEIGHT)
        self.setLayout(row(None, self._text, self._bar, cancel))
        self._reveal = delayed_call(self, _PATIENCE_MS, self.show)
        self.hide()

    def follow(self, runner: Runner | MapFilling) -> None:
        runner.progressed.connect(lambda done, doing: self._note(runner, (done, doing)))
        runner.worked.connect(lambda: self._note(runner, None))

    def _note(self, runner: Runner | MapFilling, report: tuple[float, str] | None) -> None:
        if report:
            self._working[runner] = report
        else:
            self._working.pop(runner, None)
        if not self._working:
            self._reveal.stop()
            self.hide()
            return
        done, doing = list(self._working.values())[-1]
        self._text.setText(doing.split(". ")[0])
        self._bar.setMaximum(100 if done else 0)
        self._bar.setValue(round(100 * done))
        if self.isHidden() and not self._reveal.isActive():
            self._reveal.start()

    def _cancel(self) -> None:
        list(self._working)[-1].cancel()
