"""The profile line: drawn on the map, plotted beneath it."""

from html import escape
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from viewer.core.formatting import measure_text
from viewer.core.progress import Progress
from viewer.gui.shell import Shell
from viewer.gui.theme import legible
from viewer.gui.widgets import ElidedLabel, column, row
from viewer.render.marks import Mark, Shape
from viewer.render.profile import Block, Profile, sample_profile

if TYPE_CHECKING:
    from viewer.gui.plots.profile import ProfilePlot

_MAX_LAYERS = 4
_LAYOUT_MS = 50
_SNAP = 8  # a line this many times longer than it is off an axis follows the axis


class ProfilePanel(QWidget):
    """The page that plots the shown layers along a line."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self.profile: Profile | None = None
        self.plot: ProfilePlot | None = None
        self.line: tuple[Block, Block] | None = None
        self.also_shown_in: list[QWidget] = []
        """Other panels that follow the line, and that stay in front when it is drawn."""
        self._seam_in = ""
        self._sampler = shell.runner(watched=False)
        self._summary, self._key = ElidedLabel("faint"), QLabel(textFormat=Qt.TextFormat.RichText)
        heading = row(self._summary, self._key, grow=self._summary)
        self._layout = column(heading, margin=4)
        self.setLayout(self._layout)
        shell.drawers.addTab(self, "Profile")
        shell.bottom.toggleViewAction().toggled.connect(lambda shown: None if shown else self.clear())
        tip = "Drag a line on the map to plot the layers along it. Shift+drag does the same"
        draw = shell.add_action("Tools", "Profile line", "L", tip, self._arm)
        draw.setCheckable(True)
        shell.pointer.tool_changed.connect(lambda: draw.setChecked(shell.pointer.tool == self._drag))
        shell.pointer.shift_tool = self._drag
        shell.add_button(draw, "Profile", "mdi6.chart-line-variant", "measure")
        session = self._session
        session.watch(
            lambda: (session.spec.layers, session.spec.y, session.state.own_grids, shell.settings.theme),
            self._sample,
        )
        session.opened.connect(self._put_away)
        shell.before_leaving.append(self._make_room)
        shell.escaped.connect(self._put_away)
        self.clear()

    def show_line(self, start: Block, end: Block, seam_in: str = "") -> None:
        """Plot the shown layers, or only the one whose seam the line crosses at its middle."""
        self.line, self._seam_in = (start, end), seam_in
        self._mark(start, end)
        if seam_in or not any(panel.isVisible() for panel in self.also_shown_in):
            self._shell.show_drawer(self)
        self._sample()

    def clear(self) -> None:
        self.line = self.profile = None
        self._sampler.cancel()
        self._session.set_marks(self, ())
        self._summary.setText("Hold Shift and drag on the map to draw a line.")
        self._key.clear()
        if self.plot:
            self.plot.hide()

    def _put_away(self) -> None:
        self.clear()
        self._shell.hide_drawer(self)

    def _make_room(self) -> bool:
        """Close the plot, or the next world would be fitted to what it leaves of the map."""
        self._put_away()
        return True

    def _arm(self) -> None:
        self._shell.pointer.use(None if self._shell.pointer.tool == self._drag else self._drag)
        self._shell.prompt("Drag a line on the map.")

    def _drag(self, start: Block, end: Block, finished: bool) -> None:
        across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
        end = (start[0] if across * _SNAP < down else end[0], start[1] if down * _SNAP < across else end[1])
        if start != end and finished:
            self.show_line(start, end)
            QTimer.singleShot(_LAYOUT_MS, self, self._keep_in_sight)
        elif start != end:
            self._mark(start, end)

    def _keep_in_sight(self) -> None:
        """Move the line back into view, since opening the panel has taken room from the map."""
        if self.line and not all(self._shell.canvas.viewport.area.contains(*end) for end in self.line):
            camera, middle = self._session.state.camera, (self.line[0][1] + self.line[1][1]) // 2
            self._session.update(camera=camera.at(camera.block[0], middle))

    def _mark(self, start: Block, end: Block, *more: Mark) -> None:
        self._session.set_marks(self, [Mark(Shape.LINE, *start, *end), *more])

    def _sample(self) -> None:
        if not (line := self.line):
            return
        world, state = self._session.world, self._session.state
        shown = list(reversed(self._session.spec.layers))[:_MAX_LAYERS]
        seam = world.layers.get(self._seam_in)

        def sample(progress: Progress) -> Profile:
            import_module("viewer.gui.plots.profile")  # pyqtgraph is slow to load, so not on the GUI thread
            return sample_profile(
                world, [seam] if seam else shown, *line, state.levels(world), state.y, bool(seam)
            )

        self._sampler.start(sample, self._show, interrupt=False)

    def _show(self, profile: Profile) -> None:
        from viewer.gui.plots.profile import ProfilePlot

        if not self.line:
            return
        if self.plot is None:
            self.plot = ProfilePlot()
            self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.plot.pointed.connect(self._point)
            self._layout.addWidget(self.plot, 1)
        self.profile = profile
        self.plot.show_profile(profile)
        self.plot.show()
        self._summary.setText(profile.caption)
        key = "<span style='color: {}'>&nbsp;¦ {}&nbsp;</span>".format
        keys = (key(legible(each.color).name(), escape(each.level)) for each in profile.borders)
        self._key.setText(" &nbsp; ".join(keys))

    def _point(self, index: int) -> None:
        if self.profile and self.line:
            block, texts = self.profile.blocks[index], []
            for layer in self.profile.layers:
                value = self.profile.values[layer.name][index]
                titles = (*layer.category_labels, None)
                texts.append(measure_text(titles[value] if layer.categories else float(value), layer.unit))
            self._mark(*self.line, Mark(Shape.PIN, *block, *block, " · ".join(texts)))
