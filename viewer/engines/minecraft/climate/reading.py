"""Why a cell has its biome, in the terms of the game's debug screen."""

import math
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from viewer.core.explanation import Explanation, Term
from viewer.core.formatting import value_text
from viewer.engines.minecraft.climate.model import AXES, SCALE, ClimateReading, ParameterList
from viewer.engines.minecraft.climate.vanilla import band_edges

_SHORES = ("Mushroom fields", "Deep ocean", "Ocean", "Coast", "Near inland", "Mid inland", "Far inland")
_RELIEFS = ("Valley", "Low", "Mid", "High", "Peak")
_RELIEF_EDGES = (0.05, 0.26666668, 0.4, 0.56666666)  # as weirdness


def read_point(parameters: ParameterList, point: Sequence[int], teleport: str) -> ClimateReading:
    distances = parameters.distances(point)
    order = np.lexsort([parameters.ranks, distances])
    winner = int(order[0])
    competitors = order[parameters.biomes[order] != parameters.biomes[winner]]
    next_distance = distances[competitors[0]] if len(competitors) else math.inf
    values = dict(zip(AXES, point, strict=True))
    folded = _fold(values["weirdness"] / SCALE)
    return ClimateReading(
        point=tuple(point),
        peaks_and_valleys=folded,
        bands={
            "PV": _RELIEFS[bisect_right(_RELIEF_EDGES, folded, key=_fold)],
            "C": _SHORES[bisect_right(band_edges("continentalness")[1:-1], values["continentalness"])],
            **{axis[0].upper(): _band(axis, values[axis]) for axis in ("erosion", "temperature", "humidity")},
        },
        parameters=parameters,
        winner=winner,
        runner_up=int(competitors[0]) if len(competitors) else None,
        margin=(math.sqrt(next_distance) - math.sqrt(distances[winner])) / SCALE,
        tied=bool(next_distance == distances[winner]),
        teleport=teleport,
    )


def _fold(weirdness: float) -> float:
    return float((abs(abs(np.float32(weirdness)) - np.float32(2 / 3)) - np.float32(1 / 3)) * np.float32(-3))


def _band(axis: str, value: int) -> str:
    upper_edges = band_edges(axis)[1:]
    return str(bisect_right(upper_edges, value)) if value < upper_edges[-1] else "?"


def explain_reading(layer: str, value: float | str | None, reading: ClimateReading) -> Explanation:
    """Explains a layer of the biome by how each climate value lies against the winning box."""
    parameters = reading.parameters
    terms = tuple(
        Term(axis, own / SCALE, _against(own, *ends), layer=axis)
        for axis, own, ends in zip(
            AXES, reading.point, parameters.boxes[reading.winner].tolist(), strict=True
        )
    )
    sentence = f"{layer} is {value_text(value)}; the nearest box is one of {reading.biome}"
    if reading.runner_up is not None:
        lead = "just as near" if reading.tied else f"{reading.margin:.3g} farther"
        sentence += f", and one of {parameters.biome(reading.runner_up)} is {lead}"
    return Explanation(Term(layer, value, terms=terms, layer=layer, file=parameters.file), f"{sentence}.")


def _against(value: int, low: int, high: int) -> str:
    side = "below" if value < low else "above" if value > high else "within"
    return f"{side} {low / SCALE:g} to {high / SCALE:g}"
