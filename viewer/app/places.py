"""Back and Forward: the places where a view has been."""

import time
from collections.abc import Callable
from dataclasses import fields, replace
from typing import NamedTuple

from viewer.core.world import World
from viewer.render.camera import Viewport
from viewer.render.state import ViewState

_DEPTH = 100
_REST = 0.7  # seconds; moves with shorter pauses between them are one, such as a drag or a spin of the wheel
_JUMP_ZOOM = 3  # no wheel or pinch changes the scale by this factor at once


def changed_fields(before: ViewState, after: ViewState) -> set[str]:
    return {each.name for each in fields(before) if getattr(before, each.name) != getattr(after, each.name)}


class Visit(NamedTuple):
    """One entry of Back and Forward: a state that a view has left, and which fields to bring back."""

    state: ViewState
    baseline: World | None
    restores: frozenset[str]

    def applied_to(self, state: ViewState) -> ViewState:
        return replace(state, **{name: getattr(self.state, name) for name in self.restores})


class PlaceHistory:
    """The lists that a view's Back and Forward go through.

    Going back restores the camera, and whatever else changed in the same move, such as the layers that a
    finding switched on. Notes and the world are never restored.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.behind: list[Visit] = []
        self.ahead: list[Visit] = []
        self._clock = clock
        self._moved_at: float | None = None

    def record(
        self, before: ViewState, after: ViewState, baseline: World | None, size: tuple[int, int]
    ) -> None:
        """Note a move of the camera, in a view of `size` pixels."""
        restores = frozenset(changed_fields(before, after) - {"source", "notes"})
        earlier, self._moved_at = self._moved_at, self._clock()
        is_near = Viewport(before.camera, *size).area.contains(*after.camera.block)
        is_smooth = is_near and 1 / _JUMP_ZOOM < after.camera.scale / before.camera.scale < _JUMP_ZOOM
        if not (
            is_smooth and restores == {"camera"} and earlier is not None and self._moved_at - earlier < _REST
        ):
            self.behind = [*self.behind[-_DEPTH:], Visit(before, baseline, restores)]
        self.ahead = []

    def step(self, back: bool, state: ViewState, baseline: World | None) -> Visit | None:
        """Leave a state for the place behind it or ahead of it, if there is one."""
        source, sink = (self.behind, self.ahead) if back else (self.ahead, self.behind)
        if not source:
            return None
        self._moved_at = None
        sink.append(Visit(state, baseline, source[-1].restores))
        return source.pop()
