"""The marks with which a report points at findings. They stand off from a seam, and so never hide it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from viewer.core.grid import Area
from viewer.render.camera import Viewport
from viewer.render.marks import Mark, Shape
from viewer.render.seam_view import BREAK, CREASE, INTENDED
from viewer.report.model import Issue

_TIP, _TAIL = 5, 30  # logical pixels from a place to each end of its arrow, along each axis
_LARGEST_BOX = 0.6  # of the picture's shorter side; a larger box would run over other seams
_LABEL_ROOM = 26  # logical pixels; labels that are any closer would cover each other


class PointedPlace(NamedTuple):
    """A place to point at. It gets a box if its extent is small and in view, and otherwise an arrow."""

    place: tuple[int, int]
    extent: Area | None = None
    label: str = ""
    color: str = "#ffffff"

    @staticmethod
    def at_seam(issue: Issue, label: str = "") -> "PointedPlace":
        assert issue.seam
        color = INTENDED if not issue.is_open else CREASE if issue.seam.crease else BREAK
        return PointedPlace(
            issue.seam.place, Area(*issue.seam.extent) if issue.seam.extent else None, label, color
        )


def pointer_marks(pointers: Sequence[PointedPlace], viewport: Viewport, ratio: float) -> tuple[Mark, ...]:
    """Mark the places that are in view. Where labels would collide, the first mark carries them all."""
    marks: list[Mark] = []
    room = _LABEL_ROOM * ratio * viewport.scale
    for pointer in pointers:
        if not viewport.area.contains(*pointer.place):
            continue
        mark = _mark(pointer, viewport, ratio)
        for index, other in enumerate(marks):
            if other.label and mark.label and max(abs(other.x - mark.x), abs(other.z - mark.z)) < room:
                marks[index] = replace(other, label=f"{other.label}, {mark.label}"[-200:])
                mark = replace(mark, label="")
        marks.append(mark)
    return tuple(sorted(marks, key=lambda mark: bool(mark.label)))  # labels are drawn last


def beside_notes(notes: Sequence[Mark], viewport: Viewport, ratio: float) -> tuple[Mark, ...]:
    """Put a scan's marks beneath the author's notes, without their labels and with arrows for pins."""
    own = [replace(mark, label="") for mark in notes if mark.automatic]
    pins = [PointedPlace((mark.x, mark.z), color=mark.color) for mark in own if mark.shape is Shape.PIN]
    return (
        *(mark for mark in own if mark.shape is not Shape.PIN),
        *pointer_marks(pins, viewport, ratio),
        *(mark for mark in notes if not mark.automatic),
    )


def _mark(pointer: PointedPlace, viewport: Viewport, ratio: float) -> Mark:
    (x, z), area, style = pointer.place, pointer.extent, (pointer.label, pointer.color, True)
    longest = _LARGEST_BOX * min(viewport.area.width, viewport.area.height)
    if area and viewport.area.holds(area) and max(area.width, area.height) <= longest:
        return Mark(Shape.BOX, area.x, area.z, area.x + area.width - 1, area.z + area.height - 1, *style)
    # It comes at a slant, since seams run along the axes, and from the middle, where there is room.
    east, south = (
        1 if own <= middle else -1 for own, middle in zip((x, z), viewport.camera.block, strict=True)
    )
    tip = max(round(_TIP * ratio * viewport.scale), 1)
    tail = max(round(_TAIL * ratio * viewport.scale), tip + 1)
    return Mark(Shape.ARROW, x + east * tail, z + south * tail, x + east * tip, z + south * tip, *style)
