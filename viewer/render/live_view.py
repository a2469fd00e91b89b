"""The frames of a whole view for a window: one map, the sides of a comparison, panes or a terrain."""

from collections.abc import Callable, Container, Hashable
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from viewer.render.camera import Viewport
from viewer.render.frames import Frame, LiveFrames, TileRenderer
from viewer.render.loaded_view import LoadedView
from viewer.render.panes import is_reseeded, reseeded
from viewer.render.relief.draft_light import DraftLight
from viewer.render.relief.terrain import HeightField
from viewer.render.spec import RenderSpec
from viewer.render.state import ViewState
from viewer.render.tiles.scheduler import Jobs
from viewer.render.view_kinds import ViewKind


class LiveView:
    """Makes the window's frames for a whole view, be it one map, panes or a terrain. It never waits."""

    def __init__(self, tile_renderer: TileRenderer) -> None:
        self.specs: list[RenderSpec] = []
        """What the latest frames show."""
        self._tile_renderer = tile_renderer
        self._maps: dict[Hashable, LiveFrames] = {}
        self._terrain: tuple[Hashable, HeightField] | None = None
        self._covered: Frame | None = None  # the latest frame of a terrain that had no holes
        self._draft_light: tuple[HeightField, DraftLight] | None = None

    def forget(self) -> None:
        """Stop using earlier frames as stand-ins, since they show another world."""
        self.specs, self._maps, self._terrain, self._covered = [], {}, None, None

    def frames(
        self, view: LoadedView, viewport: Viewport, failed: Container[Hashable] = ()
    ) -> tuple[list[Frame], Jobs]:
        """Return the best frame that there is now for each map, and the jobs that would improve them."""
        if view.state.kind is ViewKind.TERRAIN and (relit := self._relit_terrain(view.specs[0], viewport)):
            self.specs = list(view.specs)
            return [relit], {}
        due = [
            pane.seed
            for pane in view.panes
            if pane.seed is not None and not is_reseeded(view.world, pane.seed)
        ]
        jobs: dict[Hashable, Callable[[], object]] = {
            (view.world, seed): partial(reseeded, view.world, seed) for seed in due
        }
        self.specs = self._interim_specs(view, due) if due else list(view.specs)
        names = [pane.title for pane in view.panes] or ["before", "now"][-len(self.specs) :]
        keys = [(name, names[:number].count(name)) for number, name in enumerate(names)]
        self._maps = {key: self._maps.get(key) or LiveFrames(self._tile_renderer) for key in keys}
        drawn = [
            self._maps[key].frame(spec, own, failed, is_small=view.state.kind is ViewKind.BORDERS)
            for key, spec, own in zip(keys, self.specs, view.viewports(viewport), strict=False)
        ]
        for turn in zip_longest(*(wanted.items() for _, wanted in drawn)):  # so that all fill in together
            jobs.update(filter(None, turn))
        frames = [replace(frame, done=0.0, updating=True) if due else frame for frame, _ in drawn]
        if view.state.kind is ViewKind.TERRAIN:
            return [self._with_terrain(self.specs[0], frames[0])], jobs
        self._terrain = self._covered = self._draft_light = None
        return frames, jobs

    def _interim_specs(self, view: LoadedView, due: list[int]) -> list[RenderSpec]:
        """While the worlds of some seeds are being made, their panes keep what they showed, or are empty."""
        earlier = {spec.world.seed: spec for spec in self.specs}
        empty = RenderSpec(view.world, ViewState())
        return [
            earlier.get(pane.seed, empty) if pane.seed in due else view.pane_spec(pane) for pane in view.panes
        ]

    def _relit_terrain(self, spec: RenderSpec, viewport: Viewport) -> Frame | None:
        """Return a draft, if only the light has changed since the last whole terrain."""
        last, is_same = self._covered, self._terrain and self._terrain[0] == (spec.unlit.key, viewport)
        if not (is_same and last and last.terrain and last.done == 1 and spec.light and spec.relief):
            return None
        if spec.light == self.specs[0].light:
            return None
        if not self._draft_light or self._draft_light[0] is not last.terrain:
            colors, _ = LiveFrames(self._tile_renderer).frame(spec.unlit, viewport)
            self._draft_light = last.terrain, DraftLight(colors.pixels, last.terrain.heights)
        return replace(last, pixels=self._draft_light[1].pixels(spec.light, spec.relief.opacity))

    def _with_terrain(self, spec: RenderSpec, frame: Frame) -> Frame:
        """Add the heights. Until new ones cover the view, the last whole terrain stays in sight."""
        key = (spec.unlit.key, frame.viewport)
        if not (self._terrain and self._terrain[0] == key):
            terrain = self._tile_renderer.cached_terrain(spec, frame.viewport)
            self._terrain = key if terrain.is_final else None, terrain
        terrain = self._terrain[1]
        frame = replace(frame, terrain=terrain)
        if terrain.is_covered:
            self._covered = frame
        elif self._covered and not frame.failed:
            return replace(self._covered, done=frame.done, updating=True)
        return frame
