"""A view with its worlds opened: all that is needed to draw it, in a window or for a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from viewer.core.progress import Progress, part, silent
from viewer.core.world import World
from viewer.render.camera import Viewport
from viewer.render.comparison import CHANGE, change_world, comparable
from viewer.render.frames import Frame, TileRenderer
from viewer.render.marks import Mark
from viewer.render.scene import ComparisonSide, Scene, build_scene
from viewer.render.spec import RenderSpec
from viewer.render.state import CompareMode, ViewState
from viewer.render.style import Mode, Style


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
    def specs(self) -> tuple[RenderSpec, ...]:
        """What has to be drawn: one spec, or for a swipe or a blink two, before and after."""
        if not (self.baseline and self.state.comparison):
            return (RenderSpec(self.world, self.state),)
        if self.state.comparison.mode is CompareMode.DIFFERENCE:
            return (self._difference(self.baseline),)
        return RenderSpec(self.baseline, self.state), RenderSpec(self.world, self.state)

    def scene(self, frames: Sequence[Frame], ratio: float = 1.0, marks: Iterable[Mark] = ()) -> Scene:
        """Build the scene from one frame for each of `specs`."""
        frame, sides = frames[-1], list[ComparisonSide]()
        if comparison := self.state.comparison if self.baseline else None:
            width = frame.viewport.width
            divide = round(comparison.split * width)
            if len(frames) == 2:
                frame = _joined(frames[0], frame, divide)
                sides = [ComparisonSide(comparison.title, 0, divide), ComparisonSide("now", divide, width)]
            else:
                sides = [ComparisonSide(f"now, against {comparison.title}", 0, width)]
        scene = build_scene(self.world, self.specs[-1], self.state, frame, ratio, (*self.state.notes, *marks))
        return replace(scene, sides=tuple(side for side in sides if side.left < side.right))

    def final_frames(
        self, viewport: Viewport, tile_renderer: TileRenderer, progress: Progress = silent
    ) -> list[Frame]:
        """Draw a frame for each of `specs`. It is slow, since it computes every missing tile."""
        share = 1 / len(self.specs)
        return [
            tile_renderer.final_frame(spec, viewport, part(progress, number * share, (number + 1) * share))
            for number, spec in enumerate(self.specs)
        ]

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
