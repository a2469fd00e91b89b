"""A view with its worlds opened: all that is needed to draw it, in a window or for a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from viewer.core.progress import Progress, part, silent
from viewer.core.world import World
from viewer.scene.camera import Viewport
from viewer.scene.comparison import CHANGE, change_world, comparable
from viewer.scene.compose import Scene, Side, compose
from viewer.scene.frames import Frame, Pictures
from viewer.scene.look import Look
from viewer.scene.marks import Mark
from viewer.scene.state import Compare, ViewState
from viewer.scene.style import Mode, Style
from viewer.scene.warm_up import open_ready


@dataclass(frozen=True)
class Stage:
    """Immutable, so a worker may draw it while the window moves on."""

    world: World
    state: ViewState
    rival: World | None = None
    """The world of `state.comparison`."""

    @cached_property
    def looks(self) -> tuple[Look, ...]:
        """One, or for a swipe or a blink two: before and after."""
        if not (self.rival and self.state.comparison):
            return (Look(self.world, self.state),)
        if self.state.comparison.mode is Compare.DIFFERENCE:
            return (self._difference(self.rival),)
        return Look(self.rival, self.state), Look(self.world, self.state)

    def scene(self, frames: Sequence[Frame], ratio: float = 1.0, marks: Iterable[Mark] = ()) -> Scene:
        """From a frame of each of `looks`."""
        frame, sides = frames[-1], list[Side]()
        if comparison := self.state.comparison if self.rival else None:
            width = frame.viewport.width
            divide = round(comparison.split * width)
            if len(frames) == 2:
                frame = _joined(frames[0], frame, divide)
                sides = [Side(comparison.title, 0, divide), Side("now", divide, width)]
            else:
                sides = [Side(f"now, against {comparison.title}", 0, width)]
        scene = compose(self.world, self.looks[-1], self.state, frame, ratio, (*self.state.notes, *marks))
        return replace(scene, sides=tuple(side for side in sides if side.left < side.right))

    def final_frames(
        self, viewport: Viewport, pictures: Pictures, progress: Progress = silent
    ) -> list[Frame]:
        """Slow: computes every tile that is missing."""
        share = 1 / len(self.looks)
        return [
            pictures.final_frame(look, viewport, part(progress, number * share, (number + 1) * share))
            for number, look in enumerate(self.looks)
        ]

    def _difference(self, rival: World) -> Look:
        """The change in the topmost coloured layer, under the same shading."""
        shown = Look(self.world, self.state).styles
        colored = [
            style
            for style in shown
            if style.mode is Mode.COLOR and comparable(rival, self.world, style.layer)
        ]
        shading = tuple(style for style in shown if style.mode is Mode.SHADE)
        if not colored:
            return Look(self.world, replace(self.state, styles=shading))
        top = colored[-1]
        reach = top.high / 2 - top.low / 2
        change = Style(CHANGE + top.layer, colormap="below and above", low=-reach, high=reach)
        return Look(
            change_world(rival, self.world, top.layer), replace(self.state, styles=(change, *shading))
        )


def open_rival(state: ViewState | None, progress: Progress = silent) -> World | None:
    return open_ready(state.comparison.source, progress) if state and state.comparison else None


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
