"""Switching between the map, the panes and the 3D view, and switching the light on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QPointF, QRectF
from PySide6.QtGui import QAction

from viewer.analysis.seams import Finding
from viewer.gui.shell import Shell
from viewer.gui.views.light_card import LightCard
from viewer.gui.views.light_dial import light_at
from viewer.gui.views.pane_controls import PaneControls
from viewer.render.seam_view import border_axis, light_across, terrain_view
from viewer.render.state import ViewState
from viewer.render.view_kinds import Light, ViewKind

_SKY = 0.6  # of the map's shorter side: how far from its centre a dragged light reaches the horizon
_NO_HEIGHTS = "This world has no heights. Choose a layer to take as its relief, at the top right."


class ViewSwitch(QObject):
    """The toolbar buttons, menu entries and keys for the three kinds of view and for the light."""

    def __init__(self, shell: Shell, chosen_finding: Callable[[], Finding | None]) -> None:
        super().__init__(shell)
        self._shell, self._session, self._chosen_finding = shell, shell.session, chosen_finding
        self._opener = shell.runner(watched=False)
        self._last_light = Light()
        self._raked_at: object = None
        self._faced: tuple[ViewState, ViewState] | None = None
        """The view before and after 3D turned it to face a finding."""
        session = self._session
        shell.menus["View"].addSeparator()
        flat = self._add_kind("Map", "", "Show one map", ViewKind.MAP, self._show_map)
        side_by_side = self._add_kind(
            "Panes", "J", "Show several maps side by side", ViewKind.PANES, lambda: self.panes.toggle()
        )
        tip = "Show the area in 3D. A selected seam shows as a wall"
        terrain = self._add_kind("3D", "O", tip, ViewKind.TERRAIN, self._toggle_terrain)
        shell.add_button(flat, "Map", "mdi6.map-outline", "views")
        button = shell.add_button(side_by_side, "Panes", "mdi6.view-grid-outline", "views")
        shell.add_button(terrain, "3D", "mdi6.rotate-orbit", "views")
        self.panes: PaneControls = PaneControls(shell, button)
        tip = "Light the ground with a sun that you can move. A low sun shows seams"
        light = shell.add_action(
            "View",
            "Light",
            "Shift+Y",
            tip,
            self._toggle_light,
            checked=lambda: session.state.light is not None,
        )
        tip = "Shine a low light across the border in view. Press again to turn it"
        across = shell.add_action("View", "Light across the border", "Y", tip, self._rake)
        shell.menus["View"].addSeparator()
        shell.add_button(light, "Light", "mdi6.white-balance-sunny", "views")
        shell.enable_when(lambda: session.is_open, flat, side_by_side, terrain, across)
        shell.enable_when(lambda: session.is_open and session.state.kind is not ViewKind.TERRAIN, light)
        self.card = LightCard(shell, across)
        shell.pointer.control_drag = self._drag_light
        session.watch(chosen_finding, self._follow_finding)
        session.opened.connect(self._stop_facing)

    def _add_kind(self, title: str, key: str, tip: str, kind: ViewKind, act: Callable[[], None]) -> QAction:
        return self._shell.add_action(
            "View", title, key, tip, act, checked=lambda: self._session.state.kind is kind
        )

    def _finding_in_view(self) -> Finding | None:
        finding, area = self._chosen_finding(), self._shell.canvas.viewport.area
        is_there = finding and finding.layer in self._session.world.layers and area.contains(*finding.place)
        return finding if is_there else None

    def _show_map(self) -> None:
        """Go back to the map, without the clay and the zoom that 3D chose for a finding."""
        session, state = self._session, self._session.state
        if self._faced and state.kind is ViewKind.TERRAIN:
            before, after = self._faced
            scale = before.camera.scale if state.camera.scale == after.camera.scale else state.camera.scale
            session.update(kind=ViewKind.MAP, light=before.light, camera=replace(state.camera, scale=scale))
        else:
            self.panes.leave_for(ViewKind.MAP)
        self._stop_facing()

    def _stop_facing(self) -> None:
        self._opener.cancel()
        self._faced = None

    def _toggle_terrain(self) -> None:
        session = self._session
        if session.state.kind is ViewKind.TERRAIN:
            self._show_map()
            return
        self._stop_facing()
        self.panes.leave_for(ViewKind.TERRAIN)
        self._follow_finding()
        if session.spec.relief:
            self._shell.say("Drag to orbit, drag with the right button to pan, and scroll to zoom.")
        else:
            self._shell.say(_NO_HEIGHTS)

    def _follow_finding(self) -> None:
        """In 3D, turn to face the chosen finding. Which way that is has to be sampled."""
        session = self._session
        state, world, ranges = session.state, session.world, session.document.loaded.ranges
        if state.kind is ViewKind.TERRAIN and (finding := self._finding_in_view()):
            self._opener.start(
                lambda _: terrain_view(state, world, ranges, finding), partial(self._face, state)
            )

    def _face(self, asked_from: ViewState, facing: ViewState) -> None:
        if self._session.state == asked_from:
            self._faced = self._faced[0] if self._faced else asked_from, facing
            self._session.set_state(facing)

    def _set_light(self, light: Light) -> None:
        session = self._session
        session.set_state(session.state.with_light(session.world, light))
        if not session.spec.relief:
            self._shell.say(_NO_HEIGHTS)

    def _toggle_light(self) -> None:
        if light := self._session.state.light:
            self._last_light = light
            self._session.update(light=None)
        else:
            self._set_light(self._last_light)

    def _drag_light(self, position: QPointF) -> None:
        state, room = self._session.state, QRectF(self._shell.canvas.rect())
        radius = _SKY * min(room.width(), room.height())
        north = state.orbit.turn if state.kind is ViewKind.TERRAIN else 0
        light = light_at(state.light or self._last_light, position - room.center(), radius, north)
        if light != state.light:
            self._set_light(light)

    def _rake(self) -> None:
        state, finding = self._session.state, self._finding_in_view()
        if state.light and self._raked_at == (state.camera, state.light):
            light = replace(state.light, azimuth=(state.light.azimuth + 90) % 360)
        else:
            axis = (
                finding.axis
                if finding
                else border_axis(state, self._session.world, self._shell.canvas.viewport.area)
            )
            light = light_across(state.light or self._last_light, axis or "x")
        self._raked_at = state.camera, light
        self._shell.say(f"A low light shines from the {light.side}. Y turns it by a quarter.")
        self._set_light(light)
