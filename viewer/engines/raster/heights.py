"""Which map holds the heights, and their values in metres, from the range that the user gives.

Black and white are the ends of the file's type, and 0 and 1 for floats. The range applies to the layers that
are named like heights, or else to those with the most bits.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from viewer.core.layer import Kind, Role
from viewer.core.placement import Meaning
from viewer.engines.raster.decoders import LayerDecoder
from viewer.engines.raster.placing import DecodedSet
from viewer.engines.roles import role_of

# The masks that terrain tools export beside the heights, often with as many bits.
_MASKS = re.compile(
    "mask|weight|splat|alpha|flow|wear|deposit|sediment|debris|talus|slope|curv|occlusion|(?<![a-z])ao(?![a-z])",
    re.IGNORECASE,
)


def likely_heights(sets: Sequence[DecodedSet]) -> str:
    """Name the only grey map of over 8 bits that is not named like something else, if there is just one."""
    layers = [
        each.decoders[0].layer
        for each in sets
        if _is_plain(each.decoders[0]) and each.headers.dtype.itemsize > 1 and len(each.decoders) == 1
    ]
    names = [layer.name for layer in layers if not (role_of(layer) or _MASKS.search(layer.name))]
    return names[0] if len(names) == 1 else ""


def in_metres(sets: Sequence[DecodedSet], low: float, high: float) -> list[DecodedSet]:
    """Give the range to the maps that are named like heights, or else to those with the most bits."""
    plain = [each for each in sets if _is_plain(each.decoders[0])]
    heights = [each for each in sets if _is_height(each.decoders[0])]
    most = max((each.headers.dtype.itemsize for each in plain), default=0)
    chosen = [each for each in plain if (each in heights if heights else each.headers.dtype.itemsize == most)]
    return [_scaled(each, low, high) if each in chosen else each for each in sets]


def _is_plain(decoder: LayerDecoder) -> bool:
    layer = decoder.layer
    return not (layer.categories or layer.channels or layer.unit) and decoder.meaning == Meaning()


def _is_height(decoder: LayerDecoder) -> bool:
    layer = decoder.layer
    return layer.kind is Kind.HEIGHT or (role_of(layer) is Role.HEIGHT and not layer.channels)


def _scaled(decoded: DecodedSet, low: float, high: float) -> DecodedSet:
    first, *others = decoded.decoders
    dtype = np.dtype(np.uint16) if first.encoding else decoded.headers.dtype
    black, white = (0, 1) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    gain = (high - low) / (white - black)
    first = replace(first, layer=replace(first.layer, kind=Kind.HEIGHT)).scaled(
        Meaning(gain, low - black * gain), "m"
    )
    return replace(decoded, decoders=[first, *others])
