"""Moving about by keyboard, by coordinates and from border to border."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QComboBox

from viewer.app.home import home_camera
from viewer.core.formatting import short_block_text
from viewer.core.grid import Axis
from viewer.core.parsing import parse_position
from viewer.core.problems import InputError
from viewer.gui.shell import Shell
from viewer.gui.views.pointer import NOTCH
from viewer.gui.widgets import combo_box, line_edit, plain_label

_PAN = 96  # logical pixels
_DIRECTIONS: tuple[tuple[str, str, str, Axis, int], ...] = (
    ("west", "Left", "mdi6.arrow-collapse-left", "x", -1),
    ("east", "Right", "mdi6.arrow-collapse-right", "x", 1),
    ("north", "Up", "mdi6.arrow-collapse-up", "z", -1),
    ("south", "Down", "mdi6.arrow-collapse-down", "z", 1),
)


class Navigation(QObject):
    """The Go menu and its toolbar controls."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._shown_grids: tuple[str, ...] = ()
        self.place = line_edit(
            "Go to x z", "Such as 1200 -3000, 1e30 0, or x=5 z=7 (Ctrl+G)", "mdi6.crosshairs-gps"
        )
        self.place.setMinimumWidth(96)
        self.place.setMaximumWidth(130)
        self.place.returnPressed.connect(shell.guarded(lambda: self.go_to(self.place.text())))
        self._add_history()
        self._finder = shell.runner(watched=False)
        shell.add_action(
            "Go", "To coordinates…", "Ctrl+G", "Go to coordinates that you type or paste", self._ask_place
        )
        home = shell.add_action("Go", "Home", "Home", "Go back to the first view of this world", self._home)
        shell.add_button(home, "", "mdi6.home-outline", "place")
        shell.add_control(self.place, "place")
        shell.add_action("Go", "Zoom in", ("+", "=", "PgUp"), "Zoom in", partial(shell.pointer.zoom, NOTCH))
        shell.add_action(
            "Go", "Zoom out", ("-", "PgDown"), "Zoom out", partial(shell.pointer.zoom, 1 / NOTCH)
        )
        shell.menus["Go"].addSeparator()
        for name, key, _, axis, sign in _DIRECTIONS:
            pan = shell.add_action("Go", f"Pan {name}", key, f"Pan {name}", partial(self._pan, axis, sign))
            # Lists and sliders need the arrow keys too.
            pan.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            shell.canvas.addAction(pan)
        shell.menus["Go"].addSeparator()

        self.level = combo_box("The grid whose borders the arrows jump to (B)")
        self.level.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        shell.add_control(plain_label("Jump", "faint"), "borders")
        shell.add_control(self.level, "borders")
        for name, key, arrow, axis, sign in _DIRECTIONS:
            tip = f"Jump to the next border to the {name}"
            jump = shell.add_action(
                "Go", f"Next border {name}", f"Shift+{key}", tip, partial(self._jump, axis, sign)
            )
            shell.add_button(jump, "", arrow, "borders")
        shell.add_action(
            "Go", "Next level of borders", "B", "Choose which grid's borders to jump to", self._next_level
        )
        self._session.watch(self._level_names, self._list_levels)
        self._session.watch(lambda: self._session.state.grids, self._follow_grids)

    def _add_history(self) -> None:
        shell, session = self._shell, self._session
        back = shell.add_action(
            "Go", "Back", "Alt+Left", "Go back to the last place", partial(session.go, True)
        )
        forward = shell.add_action(
            "Go", "Forward", "Alt+Right", "Go forward again", partial(session.go, False)
        )
        shell.add_button(back, "", "mdi6.arrow-left", "place")
        shell.add_button(forward, "", "mdi6.arrow-right", "place")
        shell.enable_when(lambda: bool(session.places.behind), back)
        shell.enable_when(lambda: bool(session.places.ahead), forward)

    def _ask_place(self) -> None:
        self.place.setFocus()
        self.place.selectAll()

    def go_to(self, place: str) -> None:
        """Centre the map on a place as it was typed, and pin it."""
        x, z, y = parse_position(place)
        self._session.world.require_inside(x, z)
        state = self._session.state
        self._session.set_state(replace(state, camera=state.camera.at(x, z), y=state.y if y is None else y))
        self._session.pin((x, z))
        self._shell.canvas.setFocus()

    def _home(self) -> None:
        session, world = self._session, self._session.world
        self._finder.start(
            lambda _: home_camera(world, *session.map_size), lambda home: session.update(camera=home)
        )

    def _pan(self, axis: Axis, sign: int) -> None:
        pixels = sign * round(_PAN * self._shell.devicePixelRatioF())
        self._session.update(
            camera=self._session.state.camera.panned(*((pixels, 0) if axis == "x" else (0, pixels)))
        )

    def _jump(self, axis: Axis, sign: int) -> None:
        world, state = self._session.world, self._session.state
        if not (levels := state.levels(world)):
            raise InputError("this world has no grid; add one in the Grids menu")
        level = levels[self.level.currentIndex()]
        block = dict(zip("xz", state.camera.block, strict=True))
        block[axis] = border = level.next_border(axis, block[axis], forward=sign > 0)
        if state.camera.at(**block).within(world.bounds).block != (block["x"], block["z"]):
            self._shell.say(f"There is no further {level.name} border that way.")
            return
        self._session.set_state(replace(state, camera=state.camera.at(**block)).with_grid(world, level.name))
        cell = short_block_text(level.index(axis, border))
        self._shell.say(f"At {axis} = {short_block_text(border)}, where {level.name} {cell} begins.")

    def _level_names(self) -> list[str]:
        return [level.name for level in self._session.state.levels(self._session.world)]

    def _list_levels(self) -> None:
        self.level.clear()
        self.level.addItems(self._level_names())

    def _next_level(self) -> None:
        self.level.setCurrentIndex((self.level.currentIndex() + 1) % max(self.level.count(), 1))
        self._shell.say(f"Shift and an arrow key now jump to {self.level.currentText()} borders.")

    def _follow_grids(self) -> None:
        """Make the arrows jump along the grid that was last switched on."""
        for name in self._session.state.grids:
            if name not in self._shown_grids:
                self.level.setCurrentText(name)
        self._shown_grids = self._session.state.grids
