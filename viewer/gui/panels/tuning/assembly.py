"""The tuning feature's pages and menu entries."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from viewer.engines.registry import engines
from viewer.gui.page import Page
from viewer.gui.panels.tuning.comparing import ComparePanel
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.panels.tuning.coverage_panel import CoveragePanel
from viewer.gui.panels.tuning.explain_panel import ExplainPanel
from viewer.gui.panels.tuning.saving import Saving
from viewer.gui.panels.tuning.script_editor import ScriptEditor
from viewer.gui.panels.tuning.targets_panel import TargetsPanel
from viewer.gui.shell import Shell
from viewer.gui.undo import Undo

if TYPE_CHECKING:  # these bring the fit, which the first map does not need
    from viewer.gui.panels.tuning.proposals import Proposals
    from viewer.gui.panels.tuning.tune_tab import TuneTab


class TuningPanels(QObject):
    """Adds the tuning pages and their menu entries to the shell."""

    def __init__(self, shell: Shell, undo: Undo) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self.controller = TuningController(shell, undo)
        controller, actions = self.controller, dict[str, QAction]()
        self._actions = actions
        """The menu entries, by the titles of their buttons in the Tune tab."""
        self.tab = Page(self._tab)
        self.targets = Page(lambda: TargetsPanel(shell, controller, actions["Suggest"]))
        self.coverage = Page(lambda: CoveragePanel(shell, controller, actions["Export…"]))
        self.editor = Page(lambda: ScriptEditor(shell, controller))
        self.explain = Page(lambda: ExplainPanel(shell, controller, self._open_script))
        self.comparing: Page[ComparePanel] = Page(
            lambda: ComparePanel(shell, controller, self.comparing, self._baseline_actions)
        )
        self.saving = Saving(shell, controller)
        self._add_pages()
        self._add_edits()
        self._add_comparisons()
        shell.before_leaving.append(self._may_leave)

    def _add_pages(self) -> None:
        shell, actions = self._shell, self._actions
        tab = shell.add_tab(
            "Tune", self.tab, "Ctrl+3", "Change a pack's numbers with sliders, and see the result"
        )
        for title, page, key, tip in (
            ("Coverage", self.coverage, "F7", "Measure shares and patch sizes"),
            ("Explain", self.explain, "W", "Explain why a mask has its value at a place"),
            ("Targets", self.targets, "F10", "Set targets for the world"),
            ("Script", self.editor, "Ctrl+E", "Edit the scripts. The map changes as you type"),
        ):
            actions[title] = shell.add_drawer(title, page, key, tip)
        shell.offer_when(lambda: self.controller.editable, self.tab, tab)
        shell.offer_when(lambda: len(self._session.world.layers) > 1, self.explain, actions["Explain"])
        shell.offer_when(lambda: self.controller.editable, self.targets, actions["Targets"])
        shell.offer_when(lambda: self.controller.editable, self.editor, actions["Script"])
        tip = "Save the coverage figures as CSV or JSON"
        actions["Export…"] = shell.add_action("Tools", "Export coverage…", "", tip, self._export_coverage)
        tip = "Go to the nearest patch of the layer being tuned"
        actions["Nearest"] = shell.add_action("Go", "Nearest patch", "M", tip, self.controller.go_to_nearest)

    def _add_edits(self) -> None:
        add, actions = partial(self._shell.add_action, "Edit"), self._actions
        tip = "Show the changes, then save them"
        actions["Save"] = add("Save changes…", "Ctrl+S", tip, self.saving.save)
        tip = "Start again from suggested targets for the layer being tuned"
        actions["Suggest"] = add("Suggest targets", "", tip, self._suggest_targets)
        tip = "Make ignored biome weights act, or set them to 1"
        actions["Convert…"] = add("Make the weights act…", "", tip, lambda: self.proposals.convert())
        tip = "Look for knob values that meet the targets. Tick knobs to change only those"
        actions["Fit"] = add("Fit knobs to the targets", "F9", tip, self._fit)
        self._freed = self._shell.menus["Edit"].addMenu("Let the fit also turn")
        self._freed.aboutToShow.connect(lambda: self.proposals)
        edits = (actions[title] for title in ("Save", "Suggest", "Convert…", "Fit"))
        self._shell.enable_when(lambda: self.controller.editable, *edits, self._freed)

    def _add_comparisons(self) -> None:
        shell, page, add = self._shell, self.comparing, partial(self._shell.add_action, "Compare")
        tip = "Compare with the saved files, or stop comparing"
        self._actions["Compare"] = add("With the saved files, or stop", "X", tip, lambda: page.panel.toggle())
        tip = "Keep this state as “before”, then change it"
        add("With the world as it is now", "Alt+X", tip, lambda: page.panel.keep())
        seed = add("With another seed…", "", "Compare with another seed", lambda: page.panel.ask_seed())
        shell.enable_when(lambda: self._session.world.seed is not None, seed)
        add("With another world…", "", "Compare with another pack or folder", lambda: page.panel.ask_world())
        for name in (name for engine in engines() if not engine.reads_exports for name in engine.bundled):
            add(f"With {name}", "", f"Compare with the bundled {name}", partial(self._compare_with, name))
        self._baseline_actions: list[QAction] = shell.menus["Compare"].actions()
        shell.menus["Compare"].addSeparator()
        tip = "Switch the comparison between swipe, blink and difference"
        cycle = add("Swipe, blink or difference", "Shift+X", tip, lambda: page.panel.cycle())
        shell.add_drawer("Before and after", page, "", "The figures of a comparison", menu="Compare")
        shell.enable_when(self._is_comparing, cycle)
        # A view may open with a comparison, whose divider and blinking are the panel's work.
        self._session.watch(self._is_comparing, lambda: self._is_comparing() and page.panel)

    def _is_comparing(self) -> bool:
        return self._session.state.comparison is not None

    def _compare_with(self, name: str) -> None:
        self.comparing.panel.with_world(name)

    def _export_coverage(self) -> None:
        self._shell.show_drawer(self.coverage)
        self.coverage.panel.export()

    def _suggest_targets(self) -> None:
        self._shell.show_drawer(self.targets)
        self.targets.panel.suggest()

    def _fit(self) -> None:
        self.proposals.fit(sorted(self.tab.panel.knobs.chosen))

    def _show_weights(self) -> None:
        self._shell.show_tab(self.tab)
        self.tab.panel.knobs.search.setText("Biome weights")

    def _open_script(self, file: str, line: int | None) -> None:
        if file in self.controller.texts:
            self._shell.show_drawer(self.editor)
            self.editor.panel.open_at(file, line)

    def _may_leave(self) -> bool:
        self.controller.flushing.emit()
        return not self._session.document.edits or self.saving.settle()

    @cached_property
    def proposals(self) -> "Proposals":
        from viewer.gui.panels.tuning.proposals import Proposals

        return Proposals(self._shell, self.controller, self._freed, self._show_weights)

    def _tab(self) -> "TuneTab":
        from viewer.gui.panels.tuning.tune_tab import TuneTab

        return TuneTab(self._shell, self.controller, self._actions)
