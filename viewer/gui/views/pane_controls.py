"""Choosing what the panes show: layers, seeds, or before and after."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton

from viewer.core.parsing import parse_seed
from viewer.core.problems import InputError
from viewer.gui.shell import Shell
from viewer.render.panes import overview_layers, pane_content, pane_styles
from viewer.render.state import AS_SAVED, OVER_CLAY, Comparison, ViewState, first_layers
from viewer.render.style import Mode
from viewer.render.view_kinds import MAX_PANES, PaneContent, Panes, ViewKind

_SUGGESTED_SEEDS = 5
Shown = set[tuple[str, Mode]]


class PaneControls(QObject):
    """The menu of the Panes button, and the button that shows the terrain beside the five masks."""

    def __init__(self, shell: Shell, button: QToolButton) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._on_map: Shown | None = None  # what was shown before the overview took its place
        session, add = self._session, partial(shell.add_action, "View")
        tip = "Show the terrain, temperature, rain, desert, badlands and mountains side by side"
        overview = add("Terrain and masks in panes", "Shift+J", tip, self.show_overview)
        layers = add("Shown layers in panes", "", "Give each shown layer a pane", self._show_layers)
        seeds = add("Seeds in panes…", "", "Show the same place from several seeds", self._ask_seeds)
        tip = "Show both sides of a comparison, or else the saved files beside your edits"
        sides = add("Before and after in panes", "", tip, self._show_comparison)
        shell.enable_when(lambda: session.is_open, overview, layers, sides)
        shell.enable_when(lambda: session.world.seed is not None, seeds)
        menu = QMenu(button, toolTipsVisible=True)
        menu.addActions([overview, layers, seeds, sides])
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        shell.add_button(overview, "All masks", "mdi6.view-module-outline", "views")
        session.opened.connect(self._forget)
        session.watch(lambda: session.state.kind, self._forget_outside_panes)
        session.watch(self._left_out, self._tell_left_out)

    def toggle(self) -> None:
        """Go to the panes, or back to the map. With only one layer shown, they are the overview."""
        state = self._session.state
        if state.kind is ViewKind.PANES:
            self.leave_for(ViewKind.MAP)
        elif state.comparison:
            self._enter(state, PaneContent.COMPARISON)
        elif len(pane_styles(self._session.world, state)) > 1:
            self._show_layers()
        else:
            self.show_overview()

    def leave_for(self, kind: ViewKind) -> None:
        self._session.set_state(replace(self._without_overview(), kind=kind))

    def show_overview(self) -> None:
        session = self._session
        state, world = session.state, session.world
        wanted = overview_layers(world, state)
        if self._on_map is None and not self._is_overview:
            self._on_map = _shown(state)
        state = _showing(state, set()).with_layers(world, session.document.loaded.ranges, wanted)
        self._enter(state, PaneContent.LAYERS)
        if len(pane_styles(world, state)) < 2:
            self._shell.say(
                "This world has only one layer. Its gradient or curvature gets a pane of its own."
            )

    def show_seeds(self, text: str) -> None:
        """Show panes of the seeds in a text, after the world's own."""
        typed = map(parse_seed, text.replace(", ", " ").split())
        seeds = tuple(seed for seed in dict.fromkeys(typed) if seed != self._session.world.seed)
        if not 0 < len(seeds) < MAX_PANES:
            raise InputError(f"give from 1 to {MAX_PANES - 1} seeds besides the world's own")
        self._enter(replace(self._without_overview(), panes=Panes(seeds=seeds)), PaneContent.SEEDS)

    @property
    def _is_overview(self) -> bool:
        state, world = self._session.state, self._session.world
        wanted = {entry for entry in overview_layers(world, state) if entry[1] not in OVER_CLAY}
        return state.kind is ViewKind.PANES and _shown(state) == wanted

    def _without_overview(self) -> ViewState:
        """Return the state with the map's own layers, since the overview's six would be mud on one map."""
        state, earlier = self._session.state, self._on_map
        if earlier is None and self._is_overview:  # as after a restart
            earlier = set(first_layers(self._session.world))
        self._on_map = None
        return _showing(state, earlier) if earlier and state.kind is ViewKind.PANES else state

    def _enter(self, state: ViewState, content: PaneContent) -> None:
        self._session.set_state(
            replace(state, kind=ViewKind.PANES, panes=replace(state.panes, content=content))
        )

    def _show_layers(self) -> None:
        self._enter(self._session.state, PaneContent.LAYERS)
        self._shell.say("Each layer that you switch on gets a pane.")

    def _show_comparison(self) -> None:
        session = self._session
        if not session.state.comparison:
            session.compare(Comparison(session.state.source, AS_SAVED), session.document.loaded.saved)
        self._enter(self._without_overview(), PaneContent.COMPARISON)

    def _ask_seeds(self) -> None:
        own = self._session.world.seed or 0
        seeds = self._session.state.panes.seeds or range(own + 1, own + 1 + _SUGGESTED_SEEDS)
        prompt = f"Up to {MAX_PANES - 1} seeds to show beside {own}, with spaces between them:"
        text, accepted = QInputDialog.getText(
            self._shell, "Seeds in panes", prompt, text=" ".join(map(str, seeds))
        )
        if accepted:
            self.show_seeds(text)

    def _forget(self) -> None:
        self._on_map = None

    def _forget_outside_panes(self) -> None:
        if self._session.state.kind is not ViewKind.PANES:
            self._forget()

    def _left_out(self) -> int:
        state, world = self._session.state, self._session.world
        by_layer = state.kind is ViewKind.PANES and pane_content(world, state) is PaneContent.LAYERS
        return max(len(pane_styles(world, state)) - MAX_PANES, 0) if by_layer else 0

    def _tell_left_out(self) -> None:
        if self._left_out():
            self._shell.say(f"There are at most {MAX_PANES} panes, so the lowest layers are left out.")


def _shown(state: ViewState) -> Shown:
    return {
        (style.layer, style.mode) for style in state.styles if style.visible and style.mode not in OVER_CLAY
    }


def _showing(state: ViewState, shown: Shown) -> ViewState:
    """Show these styles and hide the others, except for shading and contours."""
    styles = (
        style if style.mode in OVER_CLAY else replace(style, visible=(style.layer, style.mode) in shown)
        for style in state.styles
    )
    return replace(state, styles=tuple(styles))
