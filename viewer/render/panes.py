"""Several maps side by side with one camera: what each pane shows, and where it lies."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from viewer.core.layer import Role
from viewer.core.world import World
from viewer.render.state import OVER_CLAY, ViewState, first_layers
from viewer.render.style import Mode, Style
from viewer.render.view_kinds import MAX_PANES, PaneContent

MASK_ROLES = (Role.TEMPERATURE, Role.RAINFALL, Role.DESERT, Role.BADLANDS, Role.MOUNTAINS)
GUTTER = 4  # device pixels
SHEET_COLUMNS = 5  # close-ups of each level, on the border sheet
_SHAPE = 1.25  # the width of a good pane, in heights
_RESEEDED = LRUCache[Hashable, World](2 * MAX_PANES)


@dataclass(frozen=True)
class Pane:
    """One of several maps side by side: its title, its state, and which seed or version it shows."""

    title: str
    state: ViewState
    seed: int | None = None
    is_baseline: bool = False


class PaneLayout(NamedTuple):
    """A grid of equal panes within a picture, in device pixels. They are numbered row by row."""

    panes: int
    columns: int
    width: int
    height: int

    @staticmethod
    def fitting(panes: int, width: int, height: int) -> "PaneLayout":
        """Choose the grid whose panes show the most. A long border sheet gives each level a row."""

        def layout(columns: int) -> PaneLayout:
            rows = math.ceil(panes / columns)
            sides = ((side + GUTTER) // parts - GUTTER for side, parts in ((width, columns), (height, rows)))
            return PaneLayout(panes, columns, *(max(side, 1) for side in sides))

        if panes > MAX_PANES and panes % SHEET_COLUMNS == 0:
            return layout(SHEET_COLUMNS)
        return max(map(layout, range(1, panes + 1)), key=lambda each: min(each.width / _SHAPE, each.height))

    def corner(self, number: int) -> tuple[int, int]:
        row, column = divmod(number, self.columns)
        return column * (self.width + GUTTER), row * (self.height + GUTTER)

    def nearest(self, x: int, y: int) -> int:
        """Return the number of the pane that holds a pixel, or else of one beside it."""
        column = min(max(x // (self.width + GUTTER), 0), self.columns - 1)
        return min(max(y // (self.height + GUTTER), 0) * self.columns + column, self.panes - 1)


def pane_content(world: World, state: ViewState) -> PaneContent:
    """Return what the panes differ in. That is their layers, if the state's own choice does not apply."""
    applies = {
        PaneContent.SEEDS: world.seed is not None and state.panes.seeds,
        PaneContent.COMPARISON: state.comparison,
    }
    return state.panes.content if applies.get(state.panes.content) else PaneContent.LAYERS


def pane_styles(world: World, state: ViewState) -> list[Style]:
    """List the styles that would each get a pane of their own."""
    shown = (style for style in state.styles if style.visible and style.layer in world.layers)
    return [style for style in shown if style.mode not in OVER_CLAY]


def plan_panes(world: World, state: ViewState) -> list[Pane]:
    """List a view's panes. There is at least one."""
    content = pane_content(world, state)
    if content is PaneContent.SEEDS:
        others = (Pane(f"seed {seed}", state, seed) for seed in state.panes.seeds)
        return [Pane(f"seed {world.seed}", state), *others]
    if content is PaneContent.COMPARISON and state.comparison:
        return [Pane(state.comparison.title, state, is_baseline=True), Pane("now", state)]
    shared = tuple(style for style in state.styles if style.mode in OVER_CLAY)
    # Clay would make every pane the same.
    state = replace(state, light=state.light and replace(state.light, clay=False))
    return [
        Pane(
            style.label(world.layers[style.layer]),
            replace(state, styles=(replace(style, opacity=1.0), *shared)),
        )
        for style in pane_styles(world, state)[-MAX_PANES:]
    ] or [Pane("", state)]


def overview_layers(world: World, state: ViewState) -> list[tuple[str, Mode]]:
    """List the terrain and the five main masks. A world that has none of the masks gives its first layers."""
    terrain, roles = first_layers(world), state.roles(world)
    names = [roles[role] for role in MASK_ROLES if role in roles] or [
        name for name, layer in world.layers.items() if not (layer.parent or layer.on_demand)
    ]
    others = [(name, Mode.COLOR) for name in dict.fromkeys(names) if (name, Mode.COLOR) not in terrain]
    return [*terrain, *others[: len(MASK_ROLES)]]


@cached(_RESEEDED, key=lambda world, seed: (world, seed), lock=Lock())
def reseeded(world: World, seed: int) -> World:
    """Return the world from another seed. It is slow the first time."""
    return world.reseeded(seed)


def is_reseeded(world: World, seed: int) -> bool:
    return (world, seed) in _RESEEDED
