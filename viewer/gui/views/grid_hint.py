"""The hint over the map for a grid that is switched on but cannot be seen."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from viewer.core.formatting import short_block_text
from viewer.core.grid import Axis, GridLevel
from viewer.gui.shell import Shell
from viewer.gui.widgets import flat_button, plain_label, push_button, row
from viewer.render.camera import Viewport, nearest_zoom
from viewer.render.grid_lines import is_too_dense
from viewer.render.view_kinds import ViewKind

_SPACING = 48  # logical pixels between the lines, once zoomed to


class GridHint(QFrame):
    """Says why the grid that was switched on last shows no line, with a button that makes it show one."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self.setObjectName("banner")
        self.label = plain_label(wrap=True)
        self.button = push_button("Zoom to them", "Move the map so that the grid shows", self._reveal)
        self.setLayout(
            layout := row(self.label, self.button, flat_button("mdi6.close", "Dismiss", self.hide))
        )
        layout.setContentsMargins(10, 4, 4, 4)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        shell.add_notice(self, Qt.AlignmentFlag.AlignLeft)
        self._session.watch(self._hidden_level, self._tell)

    def _hidden_level(self) -> tuple[GridLevel, bool] | None:
        """The level that shows no line, and whether that is because its lines are too dense."""
        state = self._session.state
        if not state.grids or state.kind is ViewKind.BORDERS:
            return None
        levels = {level.name: level for level in state.levels(self._session.world)}
        view = Viewport(state.camera, *self._session.map_size)
        for level in filter(None, map(levels.get, reversed(state.grids))):
            if is_too_dense(level, view.scale, self.devicePixelRatioF()):
                return level, True
            area = view.area
            if not (
                level.borders("x", area.x, area.x + area.width)
                or level.borders("z", area.z, area.z + area.height)
            ):
                return level, False
        return None

    def _tell(self) -> None:
        if hidden := self._hidden_level():
            level, is_dense = hidden
            pitch = short_block_text(level.pitch_x)
            far = f"No {level.title} border is in view. They are {pitch} blocks apart."
            self.label.setText(f"The {level.title} lines are too dense to draw here." if is_dense else far)
            self.button.setText("Zoom to them" if is_dense else "Go to the nearest")
        self.setVisible(bool(hidden))

    def _reveal(self) -> None:
        if not (hidden := self._hidden_level()):
            return
        (level, is_dense), camera = hidden, self._session.state.camera
        if is_dense:
            pixels = _SPACING * self.devicePixelRatioF()
            camera = replace(camera, scale=nearest_zoom(min(level.pitch_x, level.pitch_z) / pixels))
        else:
            camera = camera.at(_nearest(level, "x", camera.block[0]), _nearest(level, "z", camera.block[1]))
        self._session.update(camera=camera)


def _nearest(level: GridLevel, axis: Axis, block: int) -> int:
    return level.border(axis, level.index(axis, block + level.pitch(axis) // 2))
