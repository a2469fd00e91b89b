"""Switching the grids on and off."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog

from viewer.core.formatting import short_block_text
from viewer.core.grid import GridLevel
from viewer.gui.shell import Shell
from viewer.gui.widgets import menu_text, swatch_icon
from viewer.render.grid_lines import level_colors

GRID_KEYS = {"chunk": "C", "group": "G", "section": "S", "region": "R", "sector": "E", "tile": "T"}


class GridControls(QObject):
    """The menu entries and toolbar buttons for the grids."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._toggles: dict[str, QAction] = {}
        session, menu = self._session, shell.menus["Grids"]
        self._end_of_menu = menu.addSeparator()
        ticks = shell.add_action(
            "Grids",
            "Ticks only",
            "K",
            "Mark borders with ticks, so that no line covers a seam",
            lambda: session.update(ticks_only=not session.state.ticks_only),
            checked=lambda: session.state.ticks_only,
        )
        shell.add_button(ticks, "Ticks", "mdi6.border-none-variant", "grids")
        self._end_of_toolbar = ticks
        menu.addAction("Hide while held\tH").setEnabled(False)
        menu.addSeparator()
        shell.add_action("Grids", "Add a grid…", "Alt+A", "Add a grid with your own spacing", self._ask_grid)
        shell.add_action(
            "Grids", "Remove added grids", "", "Remove the grids that you added", self._remove_own
        )
        session.watch(lambda: (session.world.grids, session.state.own_grids), self._list_levels)
        session.watch(lambda: session.state.grids, self._check_toggles)

    def _list_levels(self) -> None:
        for toggle in self._toggles.values():
            self._shell.menus["Grids"].removeAction(toggle)
            self._shell.map_bar.removeAction(toggle)
            toggle.deleteLater()
        levels = self._session.state.levels(self._session.world)
        colors, spare_keys = level_colors(levels), (f"Alt+{digit}" for digit in range(1, 10))
        self._toggles = {
            level.name: self._add_toggle(
                level, colors[level.name], GRID_KEYS.get(level.name) or next(spare_keys, "")
            )
            for level in levels
        }
        self._check_toggles()

    def _add_toggle(self, level: GridLevel, color: str, key: str) -> QAction:
        name = menu_text(level.name[:1].upper() + level.name[1:])
        tip = f"Show the {level.name} borders, {short_block_text(level.pitch_x)} blocks apart"
        toggle = self._shell.add_action("Grids", name, key, tip, partial(self._toggle, level.name))
        toggle.setCheckable(True)
        toggle.setIcon(swatch_icon(color))
        toggle.setIconVisibleInMenu(False)
        self._shell.menus["Grids"].insertAction(self._end_of_menu, toggle)
        self._shell.map_bar.insertAction(self._end_of_toolbar, toggle)
        return toggle

    def _toggle(self, name: str) -> None:
        shown = self._session.state.grids
        self._session.update(
            grids=tuple(grid for grid in shown if grid != name) if name in shown else (*shown, name)
        )

    def _check_toggles(self) -> None:
        for name, toggle in self._toggles.items():
            toggle.setChecked(name in self._session.state.grids)

    def _ask_grid(self) -> None:
        prompt = (
            "Its pitch in blocks, with a name and an offset if you like:\n48      48+8      cell=64x32+8,0"
        )
        text, accepted = QInputDialog.getText(self._shell, "Add a grid", prompt)
        if accepted:
            self._session.set_state(self._session.state.with_grid(self._session.world, text))

    def _remove_own(self) -> None:
        known = [level.name for level in self._session.world.grids]
        self._session.update(
            own_grids=(), grids=tuple(name for name in self._session.state.grids if name in known)
        )
