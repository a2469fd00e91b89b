"""The game's noise, splines and search written plainly, operation for operation, to check the fast ones."""

import numpy as np

from viewer.engines.minecraft.worldgen.generators import Xoroshiro
from viewer.engines.minecraft.worldgen.noises import draw_lattices

GRADIENTS = np.array(
    [
        *[(1, 1, 0), (-1, 1, 0), (1, -1, 0), (-1, -1, 0), (1, 0, 1), (-1, 0, 1), (1, 0, -1), (-1, 0, -1)],
        *[(0, 1, 1), (0, -1, 1), (0, 1, -1), (0, -1, -1), (1, 1, 0), (0, -1, 1), (-1, 1, 0), (0, -1, -1)],
    ],
    float,
).T
CLIMATE_NOISES = {
    "temperature": ("temperature", -10, [1.5, 0, 1, 0, 0, 0]),
    "humidity": ("vegetation", -8, [1, 1, 0, 0, 0, 0]),
    "continentalness": ("continentalness", -9, [1, 1, 2, 2, 2, 1, 1, 1, 1]),
    "erosion": ("erosion", -9, [1, 1, 0, 1, 1]),
    "weirdness": ("ridge", -7, [1, 2, 1, 0, 0, 0]),
}


def lerp(t, a, b):
    return a + t * (b - a)


def perlin(lattice, *place):
    moved = [
        at - np.floor(at / 2**25 + 0.5) * 2**25 + start
        for at, start in zip(place, lattice["origin"], strict=True)
    ]
    i, j, k = (np.floor(at).astype(np.int64) for at in moved)
    u, v, w = (at - np.floor(at) for at in moved)
    order = lattice["permutation"].astype(np.int64)

    def corner(a, b, c):
        pick = order[(order[(order[(i + a) & 255] + j + b) & 255] + k + c) & 255] & 15
        return GRADIENTS[0][pick] * (u - a) + GRADIENTS[1][pick] * (v - b) + GRADIENTS[2][pick] * (w - c)

    su, sv, sw = (t * t * t * (t * (t * 6 - 15) + 10) for t in (u, v, w))
    return lerp(
        sw, *[lerp(sv, *[lerp(su, corner(0, b, c), corner(1, b, c)) for b in (0, 1)]) for c in (0, 1)]
    )


def noise(seed, name, first, amplitudes, x, y, z):
    generator, count = Xoroshiro.seeded(seed).fork()(name), len(amplitudes)
    nonzero = np.flatnonzero(amplitudes).tolist()
    stacks = []
    for k in (1.0, 1.0181268882175227):
        family, total = generator.fork(), 0.0
        for i in nonzero:
            f, lattice = 2.0 ** (first + i), draw_lattices([family(f"octave_{first + i}")])[0]
            total += (
                amplitudes[i]
                * perlin(lattice, x * k * f, y * k * f, z * k * f)
                * (2 ** (count - 1) / (2**count - 1) / 2**i)
            )
        stacks.append(total)
    return (stacks[0] + stacks[1]) * ((1 / 6) / (0.1 * (1 + 1 / (nonzero[-1] - nonzero[0] + 1))))


def climate(seed, xs, zs):
    """The five quantised values that need no terrain, at these blocks."""
    x, z = (xs & ~3) * 0.25, (zs & ~3) * 0.25
    shift_x, shift_z = (
        noise(seed, "minecraft:offset", -3, [1, 1, 1, 0], *place) * 4 for place in ((x, 0, z), (z, x, 0))
    )
    return {
        axis: np.trunc(
            np.float32(noise(seed, f"minecraft:{name}", *rest, x + shift_x, 0, z + shift_z)) * np.float32(1e4)
        )
        for axis, (name, *rest) in CLIMATE_NOISES.items()
    }


def spline(curve, coordinates):
    if not isinstance(curve, dict):
        return np.float32(curve)
    c, points = np.float32(coordinates[curve["coordinate"]]), curve["points"]
    at, slope = (np.float32([point[key] for point in points]) for key in ("location", "derivative"))
    low, count = 0, len(points)
    while count:
        half = count >> 1
        low, count = (low, half) if c < at[low + half] else (low + half + 1, count - half - 1)
    i = max(low - 1, 0)
    start = spline(points[i]["value"], coordinates)
    if low in (0, len(points)):
        return start + slope[i] * (c - at[i])
    end, width = spline(points[i + 1]["value"], coordinates), at[i + 1] - at[i]
    t, rise = (c - at[i]) / width, end - start
    return lerp(t, start, end) + t * (1 - t) * lerp(t, slope[i] * width - rise, -slope[i + 1] * width + rise)


def nearest(parameters, point):
    """The winning entry, and whether it is tied with another biome."""
    gaps = np.maximum(0, np.maximum(parameters.boxes[..., 0] - point, point - parameters.boxes[..., 1]))
    distances = (gaps * gaps).sum(axis=1) + parameters.offsets**2
    best = np.flatnonzero(distances == distances.min())
    return best[parameters.ranks[best].argmin()], len(set(parameters.biomes[best])) > 1
