"""A view with its worlds opened: all that is needed to draw it, in a window or for a file."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat

import numpy as np

from viewer.core.formatting import value_text
from viewer.core.layer import Kind
from viewer.core.progress import Progress, part, silent
from viewer.core.world import World
from viewer.render.border_sheet import plan_sheet
from viewer.render.camera import Viewport
from viewer.render.comparison import CHANGE, change_world, comparable
from viewer.render.frames import Frame, TileRenderer
from viewer.render.marks import Mark
from viewer.render.panes import Pane, PaneLayout, plan_panes, reseeded
from viewer.render.relief.terrain import Projection
from viewer.render.scene import GRIDS_TITLE, ComparisonSide, Scene, build_scene
from viewer.render.spec import RenderSpec
from viewer.render.state import CompareMode, ViewState
from viewer.render.style import Mode, Style
from viewer.render.view_kinds import Light, ViewKind

_MOST_TERRAIN = 9_000_000  # pixels of a map that is draped; a larger picture enlarges it
_NO_HEIGHTS = "flat, since no layer is chosen as the relief"


@dataclass(frozen=True)
class LoadedView:
    """A view state together with its opened worlds.

    It is immutable, so a worker may draw it while the window moves on.
    """

    world: World
    state: ViewState
    baseline: World | None = None
    """The world of `state.comparison`."""

    @cached_property
    def panes(self) -> list[Pane]:
        """What each pane, or each close-up of a border sheet, shows. Other kinds of view have none."""
        state = self.state if self.baseline else replace(self.state, comparison=None)
        if state.kind is ViewKind.BORDERS:
            return plan_sheet(self.world, state)
        return plan_panes(self.world, state) if state.kind is ViewKind.PANES else []

    @cached_property
    def specs(self) -> tuple[RenderSpec, ...]:
        """What has to be drawn: one spec, one for each pane, or for a swipe or a blink before and after.

        Panes of other seeds make it slow the first time.
        """
        if self.panes:
            return tuple(map(self.pane_spec, self.panes))
        if not (self.baseline and self.state.comparison):
            return (RenderSpec(self.world, self.state),)
        if self.state.comparison.mode is CompareMode.DIFFERENCE:
            return (self._difference(self.baseline),)
        if self.state.kind is ViewKind.TERRAIN:  # two halves would meet in a wall that neither world has
            return (RenderSpec(self.baseline if self._blinks_before else self.world, self.state),)
        return RenderSpec(self.baseline, self.state), RenderSpec(self.world, self.state)

    def pane_spec(self, pane: Pane) -> RenderSpec:
        world = self.baseline if pane.is_baseline and self.baseline else self.world
        return RenderSpec(world if pane.seed is None else reseeded(world, pane.seed), pane.state)

    def layout(self, width: int, height: int) -> PaneLayout:
        """Divide a picture among the panes. Any other view is one pane."""
        return PaneLayout.fitting(len(self.panes) or 1, width, height)

    def viewport(self, width: int, height: int) -> Viewport:
        """Return the area that each map of a picture of this size shows."""
        camera, layout = self.state.camera, self.layout(width, height)
        if self.state.kind is not ViewKind.TERRAIN:
            return Viewport(camera, layout.width, layout.height)
        shrink = math.ceil(math.sqrt(width * height / _MOST_TERRAIN))
        return Viewport(
            replace(camera, scale=camera.scale * shrink), -(-width // shrink), -(-height // shrink)
        )

    def viewports(self, viewport: Viewport) -> Iterator[Viewport]:
        """Yield the area of each map in turn. Only the close-ups of a border sheet have their own cameras."""
        if self.panes and self.state.kind is ViewKind.BORDERS:
            return (replace(viewport, camera=pane.state.camera) for pane in self.panes)
        return repeat(viewport)

    def scenes(
        self,
        frames: Sequence[Frame],
        size: tuple[int, int],
        ratio: float = 1.0,
        marks: Iterable[Mark] = (),
        specs: Sequence[RenderSpec] = (),
    ) -> list[Scene]:
        """Build what `view_image` paints, from a frame for each spec: a scene for each pane, or just one."""
        if self.panes:
            return self._pane_scenes(frames, specs or self.specs, size, ratio, (*self.state.notes, *marks))
        scene = self.scene(frames, ratio, marks)
        if not (terrain := frames[0].terrain):
            return [scene]
        spec = self.specs[0]
        projection = Projection(terrain, self.state.orbit, spec.light or Light(), size, spec.world.extent)
        return [
            replace(scene, projection=projection, caption=(*scene.caption, _heights_text(spec, projection)))
        ]

    def scene(self, frames: Sequence[Frame], ratio: float = 1.0, marks: Iterable[Mark] = ()) -> Scene:
        """Build the scene of a single map, from one frame for each of `specs`."""
        frame, sides = frames[-1], list[ComparisonSide]()
        if comparison := self.state.comparison if self.baseline else None:
            width = frame.viewport.width
            divide = round(comparison.split * width)
            if len(frames) == 2:
                frame = _joined(frames[0], frame, divide)
                sides = [ComparisonSide(comparison.title, 0, divide), ComparisonSide("now", divide, width)]
            elif comparison.mode is CompareMode.DIFFERENCE:
                sides = [ComparisonSide(f"now, against {comparison.title}", 0, width)]
            else:
                sides = [ComparisonSide(comparison.title if self._blinks_before else "now", 0, width)]
        scene = build_scene(self.world, self.specs[-1], self.state, frame, ratio, (*self.state.notes, *marks))
        return replace(scene, sides=tuple(side for side in sides if side.left < side.right))

    def final_frames(
        self, viewport: Viewport, tile_renderer: TileRenderer, progress: Progress = silent
    ) -> list[Frame]:
        """Draw a frame for each of `specs`. It is slow, since it computes every missing tile."""
        share = 1 / len(self.specs)
        frames = [
            tile_renderer.final_frame(spec, own, part(progress, number * share, (number + 1) * share))
            for number, (spec, own) in enumerate(zip(self.specs, self.viewports(viewport), strict=False))
        ]
        if self.state.kind is ViewKind.TERRAIN:
            return [replace(frames[0], terrain=tile_renderer.final_terrain(self.specs[0], viewport))]
        return frames

    @property
    def _blinks_before(self) -> bool:
        return self.state.comparison is not None and self.state.comparison.split == 1

    def _pane_scenes(
        self,
        frames: Sequence[Frame],
        specs: Sequence[RenderSpec],
        size: tuple[int, int],
        ratio: float,
        marks: Sequence[Mark],
    ) -> list[Scene]:
        """Build a scene for each pane. What all have in common is said once, in the bottom row."""
        layout, scenes = self.layout(*size), []
        by_layer = len({pane.state.styles for pane in self.panes}) > 1
        is_sheet = self.state.kind is ViewKind.BORDERS  # whose close-ups have no room for a caption
        captioned = None if is_sheet else (len(frames) - 1) // layout.columns * layout.columns
        for number, (pane, spec, frame) in enumerate(zip(self.panes, specs, frames, strict=True)):
            scene = build_scene(spec.world, spec, pane.state, frame, ratio, marks)
            sides = (ComparisonSide(pane.title, 0, layout.width, is_sheet),) if pane.title else ()
            if number or is_sheet:
                scene = replace(scene, grids=tuple(replace(grid, labels=()) for grid in scene.grids))
            if number < len(frames) - 1:
                own = (entry for entry in scene.legend if by_layer and entry.title != GRIDS_TITLE)
                scene = replace(scene, legend=tuple(own))
            caption = tuple(part for part in scene.caption if part != pane.title and number == captioned)
            scenes.append(replace(scene, sides=sides, caption=caption))
        return scenes

    def _difference(self, baseline: World) -> RenderSpec:
        """The change in the topmost coloured layer, under the same shading."""
        shown = RenderSpec(self.world, self.state).styles
        colored = [
            style
            for style in shown
            if style.mode is Mode.COLOR and comparable(baseline, self.world, style.layer)
        ]
        shading = tuple(style for style in shown if style.mode is Mode.SHADE)
        if not colored:
            return RenderSpec(self.world, replace(self.state, styles=shading))
        top = colored[-1]
        reach = top.high / 2 - top.low / 2
        change = Style(CHANGE + top.layer, colormap="below and above", low=-reach, high=reach)
        return RenderSpec(
            change_world(baseline, self.world, top.layer), replace(self.state, styles=(change, *shading))
        )


def _heights_text(spec: RenderSpec, projection: Projection) -> str:
    """Say how much taller than life a terrain is drawn, if its heights have a known unit."""
    if not spec.relief:
        return _NO_HEIGHTS
    layer, terrain = spec.world.layers[spec.relief.layer], projection.terrain
    in_blocks = layer.kind is Kind.HEIGHT and not layer.stored
    block = spec.world.block_metres if layer.unit == "m" else 1 if in_blocks else None
    if not block:
        return "heights not to scale"
    factor = terrain.gain * projection.stretch * float(terrain.viewport.scale) * block
    return f"heights × {value_text(factor, 2)}"


def _joined(before: Frame, after: Frame, divide: int) -> Frame:
    pixels = np.concatenate([before.pixels[:, :divide], after.pixels[:, divide:]], axis=1)
    categories = {
        name: present | before.categories.get(name, present) for name, present in after.categories.items()
    }
    return replace(
        after,
        pixels=pixels,
        categories=categories,
        fault=after.fault or before.fault,
        updating=after.updating or before.updating,
        failed=after.failed or before.failed,
    )
