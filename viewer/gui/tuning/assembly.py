"""The tuning bench, put together."""

from viewer.gui.shell import Shell
from viewer.gui.tuning.bench import Bench
from viewer.gui.tuning.comparing import Comparing
from viewer.gui.tuning.coverage_panel import CoveragePanel
from viewer.gui.tuning.explain_panel import ExplainPanel
from viewer.gui.tuning.saving import Saving
from viewer.gui.tuning.script_editor import ScriptEditor
from viewer.gui.tuning.targets_panel import TargetsPanel
from viewer.gui.tuning.tune_tab import TuneTab


class Tuning:
    def __init__(self, shell: Shell) -> None:
        self.bench = Bench(shell)
        self.saving = Saving(shell, self.bench)
        self.targets = TargetsPanel(shell, self.bench)
        self.coverage = CoveragePanel(shell, self.bench, self.targets)
        self.editor = ScriptEditor(shell, self.bench)
        self.explain = ExplainPanel(shell, self.bench, self.editor)
        self.comparing = Comparing(shell, self.targets)
        self.tab = TuneTab(shell, self.bench, self.targets, self.saving)
        for title, part in (
            ("Coverage", self.coverage),
            ("Explain", self.explain),
            ("Targets", self.targets),
            ("Script", self.editor),
            ("Compare", self.comparing),
        ):
            self.tab.link_to(title, part.action)
