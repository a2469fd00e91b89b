"""The seam scan: one button, then the findings, worst first."""

from dataclasses import replace
from functools import partial
from itertools import chain

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from viewer.analysis.seams import Finding, Scan, scan
from viewer.app.warm_up import SEAMS, warm_up
from viewer.core.formatting import counted, listed, short_block_text
from viewer.core.grid import Area
from viewer.core.progress import Progress
from viewer.engines.source import Source
from viewer.gui.keys import hint
from viewer.gui.opening import Opening
from viewer.gui.panels.profile import ProfilePanel
from viewer.gui.shell import Shell
from viewer.gui.widgets import (
    check_box,
    column,
    combo_box,
    plain_label,
    push_button,
    report_button,
    row,
    small_button,
    swatch_icon,
)
from viewer.render.marks import Mark, Shape
from viewer.render.profile import Block
from viewer.render.seam_view import FOUND_GRID, finding_color, finding_line, finding_marks, finding_view

WHOLE, VIEW, CHOSEN = "the whole world", "this view", "an area that I drag"
ALL_LAYERS, SHOWN_LAYERS = "all layers", "the shown layers"
ANY_GRID, SHOWN_GRIDS = "any grid", "the shown grids"
_EXAMPLE = "faulty-tiles"  # a bundled world
_MOST_MARKED = 200
_MOST_PROBLEMS = 3
_MOST_FILES = 2
_INTRODUCTION = "Looks for breaks along chunk and tile borders, and says what usually causes them."


class SeamPanel(QWidget):
    def __init__(self, shell: Shell, opening: Opening, profile: ProfilePanel) -> None:
        super().__init__()
        self._shell, self._session, self._opening, self._profile = shell, shell.session, opening, profile
        self._scanner = shell.runner()
        self._scan_when_open = False
        self.scan: Scan | None = None
        self.where, self.layers, self.grids = (
            combo_box(tip) for tip in ("Where to look", "In which layers", "Along which borders")
        )
        self.where.addItems([WHOLE, VIEW, CHOSEN])
        self.layers.addItems([ALL_LAYERS, SHOWN_LAYERS])
        self.grids.addItems([ANY_GRID, SHOWN_GRIDS])
        self.verdict = plain_label(_INTRODUCTION, "faint", wrap=True)
        self.notes = plain_label(role="faint", wrap=True)
        self.list = QListWidget()
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSpacing(1)
        self.list.setWordWrap(True)
        self.list.setIconSize(QSize(12, 12))
        self.list.itemClicked.connect(self._fly)

        shell.add_tab("Seams", self, "Ctrl+2", "The seams that were found")
        self.find_action = find = shell.add_action("Tools", "Find seams", "F6", "Scan for seams", self._find)
        steps = [
            shell.add_action(
                "Tools", "Previous seam", "Shift+N", "Fly to the previous finding", partial(self._step, -1)
            ),
            shell.add_action("Tools", "Next seam", "N", "Fly to the next finding", partial(self._step, 1)),
        ]
        example = shell.add_action(
            "Help", "See a seam", "", "Open tiles that were exported wrongly, and scan them", self._example
        )
        shell.enable_when(lambda: self._session.is_open, find)
        self._example_button = push_button(
            "See a seam", example.toolTip(), example.trigger, picture="mdi6.lightbulb-outline"
        )
        self._details = self._build_details(
            [
                small_button("", step.toolTip(), step.trigger, picture)
                for picture, step in zip(("mdi6.chevron-up", "mdi6.chevron-down"), steps, strict=True)
            ]
        )
        start = row(
            push_button(
                "Find seams", find.toolTip(), find.trigger, primary=True, picture="mdi6.magnify-scan"
            ),
            shell.seam_tools,
        )
        layout = column(
            start,
            self.where,
            row(self.layers, self.grids),
            self.verdict,
            self.list,
            self.notes,
            self._example_button,
            self._details,
            margin=8,
        )
        layout.setStretchFactor(self.list, 100)
        layout.addStretch(1)
        self.setLayout(layout)
        self._session.opened.connect(self._forget)
        self._session.watch(lambda: (self._session.world.digest, self._session.world.seed), self._outdate)
        self._session.watch(self._is_close_up, self._mark)
        self._forget()

    @property
    def selected(self) -> Finding | None:
        item = self.list.currentItem()
        index = item.data(Qt.ItemDataRole.UserRole) if item else None
        return self.scan.findings[index] if self.scan and index is not None else None

    def _build_details(self, steps: list[QWidget]) -> QWidget:
        self.cause, self.facts = plain_label(wrap=True), plain_label(role="faint", wrap=True)
        self.intended = check_box("Intended")
        tip = "Mark the selected seam as intended, so that it no longer fails a check"
        self.intended.setToolTip(tip)
        self._shell.add_action("Tools", "Seam is intended", "I", tip, self.intended.click)
        self.intended.clicked.connect(self._intend)
        copy = small_button("", "Copy it in words, for a programmer", self._copy, "mdi6.content-copy")
        report = report_button("it", lambda: self._shell.finding_reported.emit(self.selected))
        details = QWidget()
        details.setLayout(column(self.cause, self.facts, row(self.intended, None, copy, report, *steps)))
        return details

    def _find(self) -> None:
        self._shell.show_tab(self)
        self._session.set_marks(self._drag_area, [])
        if self.where.currentText() == CHOSEN:
            self._shell.pointer.use(self._drag_area)
            self._shell.say("Drag a box around the area to scan.")
        else:
            self._start(self._shell.canvas.viewport.area if self.where.currentText() == VIEW else None)

    def _drag_area(self, start: Block, end: Block, finished: bool) -> None:
        self._session.set_marks(self._drag_area, [Mark(Shape.BOX, *start, *end)] if start != end else [])
        if finished and start != end:
            self._shell.say("")
            self._start(Area.between(start, end))

    def _start(self, area: Area | None) -> None:
        world, state = self._session.world, self._session.state
        names = (
            [layer.name for layer in self._session.spec.layers]
            if self.layers.currentText() == SHOWN_LAYERS
            else None
        )
        levels = [level for level in state.levels(world) if level.name != FOUND_GRID]
        shown = [level for level in levels if level.name in state.grids]
        only = shown if self.grids.currentText() == SHOWN_GRIDS else None
        if set(levels) != set(world.grids) and not only:
            world = replace(world, grids=tuple(levels))  # which are tested while others are still sought

        def work(progress: Progress) -> Scan:
            warm_up(progress, SEAMS)
            progress(0, "Looking for seams")
            return scan(world, only, names, area, state.y, progress)

        self._scanner.start(work, self._show)

    def _show(self, scan: Scan | None, keep: Finding | None = None) -> None:
        self.scan, findings = scan, scan.findings if scan else ()
        with QSignalBlocker(self.list):
            self.list.clear()
            for index, finding in enumerate(findings):
                item = self._add_item(index, finding, findings[index - 1] if index else None)
                if keep and replace(finding, intended=keep.intended) == keep:
                    self.list.setCurrentItem(item)
        if scan:
            line = scan.verdict + " Click one to see it." * bool(findings)
            self.verdict.setText("\n".join([line, *map(str, scan.problems[:_MOST_PROBLEMS])]))
        self.notes.setText("\n".join(scan.notes[:_MOST_PROBLEMS] if scan else ()))
        self.list.setVisible(bool(findings))
        self._example_button.setVisible(not findings)
        self._describe()

    def _add_item(self, index: int, finding: Finding, above: Finding | None) -> QListWidgetItem:
        if not above or above.section != finding.section:
            QListWidgetItem(finding.section.upper(), self.list).setFlags(Qt.ItemFlag.NoItemFlags)
        where = finding.course or ("everywhere" if finding.whole_grid else counted(finding.edges, "edge"))
        size = finding.size_text and f"size {finding.size_text}"
        second = " · ".join(
            filter(None, (finding.severity, size, finding.level.title if finding.level else "", where))
        )
        layer = self._session.world.layers.get(finding.layer)
        first = finding.blame or f"{layer.label if layer else finding.layer}: {finding.noun}"
        item = QListWidgetItem(
            swatch_icon(finding_color(finding)),
            f"{index + 1}. {first}\n{second}",
            self.list,
        )
        item.setData(Qt.ItemDataRole.UserRole, index)
        return item

    def _describe(self) -> None:
        finding = self.selected
        self._details.setVisible(finding is not None)
        self.notes.setVisible(finding is None and bool(self.notes.text()))
        if finding:
            self.cause.setText(finding.advice)
            place = f"x {short_block_text(finding.x)}, z {short_block_text(finding.z)}"
            also = f" Also in {' and '.join(finding.also_in)}." if finding.also_in else ""
            files = f" Files: {listed(finding.files, _MOST_FILES)}." * bool(
                finding.files and not finding.blame
            )
            self.facts.setText(f"{finding.layer}: {finding.noun}, worst at {place}.{also}{files}")
            self.intended.setChecked(finding.intended)
        self._mark()

    def _mark(self) -> None:
        findings = self.scan.findings[:_MOST_MARKED] if self.scan else ()
        boxed = not (findings and self._is_close_up())
        marks = (
            finding_marks(finding, f"{number}. {finding.kind}", boxed=boxed)
            for number, finding in enumerate(findings, 1)
        )
        self._session.set_marks(self, list(chain.from_iterable(marks)))

    def _is_close_up(self) -> bool:
        """When a box would cover the seam that it outlines."""
        finding, scale = self.selected, self._session.state.camera.scale
        layer = self._session.world.layers.get(finding.layer) if finding else None
        return layer is not None and 2 * scale < layer.cell

    def _step(self, by: int) -> None:
        items = [item for item in map(self.list.item, range(self.list.count())) if item.flags()]
        if not items:
            self._shell.say(hint("There are no findings. F6 scans for seams."))
            return
        now = items.index(self.list.currentItem()) if self.selected else -(by > 0)
        self.list.setCurrentItem(items[(now + by) % len(items)])
        self._shell.show_tab(self)
        self._fly()

    def _fly(self) -> None:
        session = self._session
        if (finding := self.selected) and (layer := session.world.layers.get(finding.layer)):
            session.set_state(
                finding_view(session.state, session.world, session.document.loaded.ranges, finding)
            )
            self._profile.show_line(*finding_line(finding, layer.cell), seam_in=layer.name)
        self._describe()

    def _intend(self, intended: bool) -> None:
        from viewer.app.suppressions import intend_seam

        world, scan, finding = self._session.world, self.scan, self.selected
        if scan and finding:
            self.intended.setChecked(finding.intended)  # until it is on disk
            self._shell.run_once(
                lambda _: intend_seam(world, scan, finding, intended), partial(self._show, keep=finding)
            )

    def _copy(self) -> None:
        if finding := self.selected:
            lines = ". ".join(dict.fromkeys((finding.lead, finding.summary)))
            QGuiApplication.clipboard().setText(f"{lines}. {finding.advice}")
            self._shell.say("Copied the finding.")

    def _example(self) -> None:
        self._scan_when_open = self._opening.open(Source((_EXAMPLE,)), as_given=True, fresh=True)

    def _forget(self) -> None:
        self._scanner.cancel()
        self._show(None)
        self.verdict.setText(_INTRODUCTION)
        if self._scan_when_open:
            self._scan_when_open = False
            self._shell.show_tab(self)
            self._start(None)

    def _outdate(self) -> None:
        if self.scan:
            self.verdict.setText(hint("The world has changed since this scan. F6 scans it again."))
