"""Telling the artist what is wrong with the world, as soon as it is known."""

from PySide6.QtCore import QObject

from viewer.core.formatting import counted
from viewer.core.problems import Problem, Severity
from viewer.gui.page import Page
from viewer.gui.panels.check.panel import CheckPanel
from viewer.gui.shell import Shell
from viewer.gui.widgets import STATUS_BUTTON_HEIGHT, set_role, small_button

_HEADINGS = {
    Severity.ERROR: "Some layers cannot be computed. The others are right.",
    Severity.REFUSED: "The map is shown, but the engine will not load this pack.",
    Severity.WARNING: "The map is shown, with a warning.",
    Severity.NOTE: "The map is shown, with a note.",
}


class Problems(QObject):
    """Shows a world's problems in the banner and the status bar, and owns the Check page."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._faults: tuple[Problem, ...] = ()
        self._explained = b""
        self._finder = shell.runner(watched=False)
        self._button = small_button("", "Show the world's problems", self._show)
        set_role(self._button, "bad")
        self._button.setFixedHeight(STATUS_BUTTON_HEIGHT)
        shell.statusBar().insertPermanentWidget(1, self._button)
        self.check = Page(lambda: CheckPanel(shell))
        tip = "Look for errors, unused settings, missed targets and seams"
        shell.drawers.setTabToolTip(shell.drawers.addTab(self.check, "Check"), f"{tip} (F8)")
        check = shell.add_action("Tools", "Check the world", "F8", tip, self._check)
        shell.add_button(check, "Check", "mdi6.clipboard-check-outline")
        document = self._session.document
        self._session.watch(
            lambda: (document.world.problems, document.world.unread, document.refusal, document.remarks),
            self._show,
        )
        self._session.watch(lambda: self._session.world.digest, self._forget_faults)
        document.about_to_leave.connect(lambda: shell.hide_drawer(self.check))  # it would stay open, empty
        shell.canvas.painted.connect(self._explain_fault)

    def _show(self) -> None:
        document, world = self._session.document, self._session.world
        faults = document.loaded.faults or self._faults
        standing = (
            *world.problems,
            *world.unread,
            *document.loaded.side_problems,
            *document.remarks,
            *faults,
        )
        problems = list(dict.fromkeys(document.refusal or standing))
        if document.refusal and document.opening:
            heading = "It did not open."
        elif document.refusal:
            heading = "That change does not work, so this is the last good map."
        elif faults:
            heading = "A script fails at some places, drawn chequered. The engine would stop there."
        elif world.unread and all(each.severity in (Severity.WARNING, Severity.NOTE) for each in problems):
            heading = "The map may be incomplete, since not everything was read."
        else:
            severities = {problem.severity for problem in problems}
            heading = next((text for severity, text in _HEADINGS.items() if severity in severities), "")
        self._shell.banner.tell(heading, problems)
        count = sum(problem.severity is not Severity.NOTE for problem in problems)
        self._button.setText(counted(count, "problem"))
        self._button.setVisible(bool(count))

    def _check(self) -> None:
        self._show()
        if self._session.is_open:
            self._shell.show_drawer(self.check)
            self.check.panel.start()

    def _forget_faults(self) -> None:
        self._finder.cancel()
        self._faults, self._explained = (), b""
        self._show()

    def _explain_fault(self) -> None:
        spec, frame = self._session.spec, self._shell.canvas.frame
        if frame and (block := frame.fault) and spec.key != self._explained:
            self._explained = spec.key
            self._finder.start(lambda _: spec.world.faults_at(*block, spec.y), self._note_faults)

    def _note_faults(self, faults: list[Problem]) -> None:
        known = {(fault.file, fault.line) for fault in self._faults}
        if new := [fault for fault in faults if (fault.file, fault.line) not in known]:
            self._faults += tuple(new)
            self._show()
