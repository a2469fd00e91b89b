"""How strongly each knob acts on a layer."""

import math
import random
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from viewer.core.editing import EditableWorld, Knob, with_knobs
from viewer.core.problems import InputError
from viewer.core.progress import Progress, silent
from viewer.core.world import World

_PLACES, _SCATTER = 4096, 500_000
_NUDGE = 0.1  # of a slider's length
_ERRORS = 2  # a change within so many standard errors is chance, as when a noise is only reshuffled


def knob_effects(
    world: EditableWorld, knobs: Iterable[Knob], layer: str, y: int | None = None, progress: Progress = silent
) -> dict[str, float]:
    """Measure, by knob id, how far the layer's mean rises when a knob is raised by a tenth of its range.

    Knobs that cannot reach the layer are left out. It is slow, so call it from a worker.
    """
    draw = random.Random(0).randint
    xs, zs = ([draw(-_SCATTER, _SCATTER) for _ in range(_PLACES)] for _ in "xz")
    before = world.sample_points([layer], xs, zs, y)[layer]

    def change(turned: World) -> float:
        differences = turned.sample_points([layer], xs, zs, y)[layer] - before
        if not (differences := differences[np.isfinite(differences)]).size:
            return 0.0
        mean, error = float(differences.mean()), float(differences.std()) / math.sqrt(differences.size)
        return mean if abs(mean) > _ERRORS * error else 0.0

    acting, effects = [knob for knob in knobs if layer in knob.layers], {}
    for number, knob in enumerate(acting):
        progress(number / len(acting), "Trying the knobs")
        value = _nudged(knob)
        with suppress(InputError):  # the engine refuses that value
            effects[knob.id] = change(with_knobs(world, {knob.id: value})) * math.copysign(
                1, value - knob.value
            )
    return effects


def _nudged(knob: Knob) -> float:
    """Return a value a little above the knob's, or a little below if its range ends before that."""
    if knob.logarithmic:
        factor = float((knob.high / knob.low) ** _NUDGE)
        above, below = knob.value * factor, knob.value / factor
    else:
        step = (knob.high - knob.low) * _NUDGE
        step = max(round(step), 1) if knob.whole else step
        above, below = knob.value + step, knob.value - step
    return above if above <= knob.high else below
