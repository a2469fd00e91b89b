"""Shapes that were built on purpose, such as a stepped pyramid or a level pad. Their sides are no seams."""

from collections.abc import Sequence

import numpy as np

from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.lines import LineSurvey, Numbers
from viewer.analysis.seams.plan import FADE, padded
from viewer.analysis.seams.scanned import ScannedLayer
from viewer.analysis.seams.sections import LONGEST, Stretch, rounding_of
from viewer.core.formatting import block_text
from viewer.core.grid import Area

_STRIKING = 7  # a run's score
_JOINED = 12  # samples between the runs of one shape
_MOST_ROUNDS = 32
_SMALLEST = 12  # samples along a side
_WHOLE = 0.9  # of the map's sides; stairs or steps all over it are no shape
_FEWEST_SIDES, _FEWEST_TERRACES = 3, 3
_EVEN = 2.0  # times its scatter along a side, that a terrace's height must be
_LEVEL = 0.9  # of a side's samples
_USUAL_DIVISOR = 8  # of a chunk's width in samples
_NO_SHAPES = (SeamKind.REPEAT, SeamKind.TRANSPOSED, SeamKind.CRACK, SeamKind.DIAGONAL)


def without_built_shapes(layer: ScannedLayer, found: Sequence[Finding]) -> list[Finding]:
    """Leave out the findings that are the sides of built shapes, and add a note on each shape."""
    if layer.probe.categorical or not layer.probe.layer.stored:
        return list(found)
    kept, shapes, cell = [], list[Area](), layer.probe.layer.cell
    for each in found:
        box = next((shape for shape in shapes if padded(shape, FADE * cell).contains(*each.place)), None)
        is_doubtful = each.kind not in _NO_SHAPES and not (each.whole_grid and each.level in layer.levels)
        if is_doubtful and not box and (box := _outline(layer.survey, each)):
            box = box if _is_built(layer, box, each) else None
            shapes += [box] if box else []
        is_within = box and (
            padded(box, FADE * cell).holds(each.extent) or each.evidence is Evidence.DISCOVERED
        )
        if not (is_doubtful and is_within):
            kept.append(each)
    for shape in shapes:
        x, z = block_text(shape.x + shape.width // 2), block_text(shape.z + shape.height // 2)
        name = layer.probe.layer.name
        layer.notes.append(f"The straight sides around x {x}, z {z} in {name} are taken for a built shape.")
    return kept


def _outline(survey: LineSurvey, found: Finding) -> Area | None:
    """The box around the striking runs that adjoin a finding's worst spot."""
    pair = next((pair for pair in survey.pairs if survey.parts[pair].site.area.contains(*found.place)), None)
    if pair is None:
        return None
    boxes = []  # left, top, right and bottom, in samples
    for part, order in zip(survey.parts[pair : pair + 2], ((0, 1, 0, 2), (1, 0, 2, 0)), strict=True):
        scores = [part.runs[name] for name in ("height", "start_corner", "stop_corner")]
        runs = part.runs[np.max(scores, axis=0) >= _STRIKING]
        boxes.append(np.column_stack([runs[("line", "start", "stop")[index]] for index in order]))
    xs, zs, sides = survey.parts[pair].across, survey.parts[pair].along, np.concatenate(boxes)
    spot = np.array([(found.x - xs.start) // xs.step, (found.z - zs.start) // zs.step], float)
    low, high = spot, spot
    for _ in range(_MOST_ROUNDS):
        near = sides[((sides[:, :2] <= high + _JOINED) & (sides[:, 2:] >= low - _JOINED)).all(1)]
        if not len(near):
            return None
        low, high = near[:, :2].min(0), near[:, 2:].max(0)
    fills_map = (high - low > _WHOLE * np.array([len(xs), len(zs)])).all()
    if fills_map or not _SMALLEST <= min(high - low) <= max(high - low) <= LONGEST:
        return None
    (left, top), (width, height) = low.astype(int).tolist(), (high - low).astype(int).tolist()
    return Area(xs.start + left * xs.step, zs.start + top * zs.step, width * xs.step, height * zs.step)


def _is_built(layer: ScannedLayer, box: Area, found: Finding) -> bool:
    cell = layer.probe.layer.cell
    half = box.width // cell // 2
    middle = Stretch("x", box.x + half * cell, range(box.z, box.z + box.height, cell))
    values = layer.probe.section(middle, half)
    sides = [np.rot90(values, turns) for turns in range(4)]
    terraces = np.array([_terraces(side) for side in sides])
    one_way = terraces >= np.maximum(_FEWEST_TERRACES, _FEWEST_TERRACES * terraces[:, ::-1])
    if (one_way.sum(0) >= _FEWEST_SIDES).any():
        return True
    # A chunk that was never filled is level too, but it lies on a grid.
    x, z = layer.corner
    ends = np.array([box.x - x, box.z - z, box.width, box.height]) // cell
    is_cell = box.width == box.height and not (ends % ends[-1]).any()
    if found.evidence is not Evidence.DISCOVERED or is_cell or not (ends % _USUAL_DIVISOR).any():
        return False
    return sum(np.mean(np.diff(side[:, 1]) == 0) > _LEVEL for side in sides) >= _FEWEST_SIDES


def _terraces(values: Numbers) -> tuple[int, int]:
    """Count the even steps up, and those down, that follow the west side within the box's diagonals."""
    steps, least = np.nan_to_num(np.diff(values)), rounding_of(values)
    rises = []
    for line in range(1, min(values.shape) // 2 - 3):
        before, across, after = steps[line + 2 : -line - 2, line - 1 : line + 2].T
        jumps = across - np.clip(across, np.minimum(before, after), np.maximum(before, after))
        height = float(np.median(jumps))
        rises.append(height * (abs(height) > least + _EVEN * np.abs(jumps - height).mean()))
    return sum(rise > 0 for rise in rises), sum(rise < 0 for rise in rises)
