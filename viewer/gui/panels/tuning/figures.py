"""The few figures that follow a slider."""

from dataclasses import replace
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel

from viewer.analysis.coverage import QUICK, measure_coverage, percent
from viewer.analysis.coverage.measuring import MASKS
from viewer.analysis.targets import Target, evaluate_targets
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.gui.keys import hint
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.shell import Shell
from viewer.gui.theme import ink

Row = tuple[str, str, str, str]
"""A name, its figure, a remark, and the figure's ink."""

_MOST_TARGETS = 6
_ONLY_ESTIMATES = "Estimates on one seed. F8 checks in full."
_TIP = "Quick estimates for the whole world. Click a target to outline it on the map."


class LiveFigures(QLabel):
    """Quick estimates of the tuned layer's shares and of the targets."""

    shown = Signal()

    def __init__(self, shell: Shell, controller: TuningController) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setToolTip(hint(_TIP))
        self.linkActivated.connect(self._outline)
        self.rows: list[Row] = []
        self._session, self._controller = shell.session, controller
        self._measurer = shell.runner(watched=False)
        self._saved: tuple[object, dict[str, float]] = (None, {})
        session = self._session
        shell.watch_while_shown(
            self,
            lambda: (
                session.world,
                controller.subject,
                controller.targets,
                session.state.y,
                shell.settings.theme,
            ),
            self._measure,
        )

    def _measure(self) -> None:
        loaded, y = self._session.document.loaded, self._session.state.y
        subject, targets = self._controller.subject, self._controller.targets

        def measure(progress: Progress) -> list[Row]:
            if self._saved[0] != (key := (loaded.saved, subject, y)):
                self._saved = key, _shares(loaded.saved, subject, y)
            now = _shares(loaded.world, subject, y)
            before = self._saved[1] if len(self._saved[1]) == len(now) else now
            rows = [
                (name, percent(share), "" if was == share else f"was {percent(was)}", "")
                for (name, share), was in zip(now.items(), before.values(), strict=True)
            ]
            return rows + _target_rows(loaded.world, targets, y)

        self._measurer.start(measure, self._show, interrupt=False)

    def _outline(self, link: str) -> None:
        for target in self._controller.targets[int(link) :][:1]:
            is_shown = str(target.condition) == self._session.state.outline
            self._controller.outline(None if is_shown else target.condition)

    def _show(self, rows: list[Row]) -> None:
        self.rows, cells, targets = rows, [], [target.name for target in self._controller.targets]
        link = f"color: {ink('link')}; text-decoration: none"
        for name, figure, remark, figure_ink in rows:
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, self.width() - 112)
            text = escape(short)
            if name in targets:
                text = f"<a href='{targets.index(name)}' style='{link}'>{text}</a>"
            color = f"color: {ink(figure_ink)}" if figure_ink else ""
            cells.append(
                f"<tr><td style='white-space: pre'>{text}</td>"
                f"<td align='right' style='{color}'>{escape(figure)}</td>"
                f"<td align='right' nowrap style='color: {ink('faint')}'>{escape(remark)}</td></tr>"
            )
        note = f"<div style='color: {ink('faint')}'>{hint(_ONLY_ESTIMATES)}</div>" * bool(rows)
        self.setText(f"<table width='100%'>{''.join(cells)}</table>{note}")
        self.shown.emit()


def _shares(world: World, subject: str, y: int | None) -> dict[str, float]:
    shares: dict[str, float] = {}
    if subject in world.layers:
        found = measure_coverage(world, [subject], scope=replace(QUICK, patch_side=0, y=y)).shares
        shares = {share.title: share.estimate.value for share in found if share.section == MASKS}
        shares |= {
            f"{share.dominant.title} is dominant": share.dominant.estimate.value
            for share in found
            if share.dominant
        }
    return shares


def _target_rows(world: World, targets: tuple[Target, ...], y: int | None) -> list[Row]:
    outcomes = (
        evaluate_targets(world, targets[:_MOST_TARGETS], replace(QUICK, y=y)).outcomes if targets else ()
    )
    rows = [
        (
            each.target.name,
            percent(each.estimate.value),
            _short(each.target.goal_text),
            "" if each.met else "bad",  # never green: one quick seed cannot tell that a target is met
        )
        for each in outcomes
    ]
    if unseen := len(targets) - len(rows):
        rows.append((f"{unseen} more under Targets", "", "", ""))
    return rows


def _short(goal: str) -> str:
    return goal.replace("at most ", "≤ ").replace("at least ", "≥ ").replace("% to ", "–")
