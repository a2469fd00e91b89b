"""Reads a noise's file, in the form of any version, and decides how the noise is seeded."""

from collections.abc import Callable

from viewer.engines.minecraft.packs.files import NOISE
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.worldgen.documents import Value
from viewer.engines.minecraft.worldgen.noises import (
    NormalNoise,
    Randomness,
    normalized_weights,
    plain_weights,
)

MAX_OCTAVES = 64
OCTAVE_RANGE = (-64, 32)
NETHER_OCTAVES = -7, (1.0, 1.0)
"""The first octave and the amplitudes of the Nether's temperature and vegetation."""

# What each adds to the seed. The first two are special only under the legacy generator, up to 26.1.
_OLD_NETHER_NOISES = {"minecraft:temperature": 0, "minecraft:vegetation": 1}
_NETHER_NOISES = {"minecraft:nether/temperature": 0, "minecraft:nether/vegetation": 1}


def read_noise(
    reader: Reader, reference: Value, randomness: Randomness, note: Callable[[Value], Value]
) -> NormalNoise:
    """Reads the noise that a value names. `note` is given each number that is worth a knob."""
    name, version = reference.id(), reader.stack.version
    if (
        randomness.is_legacy
        and not version.since("26.2")
        and name in (*_OLD_NETHER_NOISES, "minecraft:offset")
    ):
        weights = plain_weights(
            NETHER_OCTAVES[1] if name in _OLD_NETHER_NOISES else ()
        )  # whatever its file says
        return NormalNoise(randomness, name, NETHER_OCTAVES[0], weights, False, _OLD_NETHER_NOISES.get(name))
    file = reader.require(NOISE, reference)
    first = note(file.get("base_octave") or file.at("firstOctave")).integer(*OCTAVE_RANGE)
    weights = (
        _newer_weights(file, note)
        if file.get("base_octave")
        else plain_weights(_numbers(file.at("amplitudes"), note))
    )
    offset = None if reader.is_before("26.1", file) else _NETHER_NOISES.get(name)
    if offset is not None and first + len(weights) > 1:
        raise file.error("has octaves above 0, which the game refuses in a noise of the Nether's climate")
    return NormalNoise(randomness, name, first, weights, version.since("26.3"), offset)


def _newer_weights(file: Value, note: Callable[[Value], Value]) -> tuple[float, ...]:
    count = given.integer(1, 32) if (given := file.get("octave_count")) else 1
    base = note(given).number() if (given := file.get("base_amplitude")) else 1.0
    modifiers = _numbers(given, note) if (given := file.get("amplitude_modifiers")) else []
    if given and len(modifiers) not in (0, count):
        raise given.error(f"has {len(modifiers)} amplitude_modifiers, but its octave_count is {count}")
    given = file.get("normalize")
    normalize = "legacy" if given and given.data == "legacy" else given.truth() if given else True
    return normalized_weights(base, modifiers or [1.0] * count, normalize)


def _numbers(amplitudes: Value, note: Callable[[Value], Value]) -> list[float]:
    if len(items := amplitudes.items()) > MAX_OCTAVES:
        raise amplitudes.error(f"has more than the limit of {MAX_OCTAVES} amplitudes")
    return [note(item).number() for item in items]
