"""Faults of the kinds that public bug reports show, and seamless maps that look like faults.

Each maker takes a random generator, which chooses sizes, pitches, angles and amplitudes. A fault's maker
also takes `faulty`, and gives the same world without the fault if that is false.
"""

import io
import runpy
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from PIL import Image
from scipy import ndimage, spatial

from tests.analysis.seams.fields import MAKES, array_world, ground
from tests.reference import REFERENCE
from viewer.analysis.seams import SeamKind
from viewer.core.grid import GridLevel
from viewer.core.layer import Kind, Layer


def heights(values, tile=None, **details):
    world = grey(values, tile, **details)
    return replace(world, layers={"height": replace(world.layers["height"], kind=Kind.HEIGHT)})


def grey(values, tile=None, **details):
    return array_world(values, grids=(GridLevel("tile", tile, tile),) if tile else (), **details)


def normal_map(normals, tile=None):
    channels = {f"normal.{name}": np.round(127.5 + 127.5 * normals[..., i]) for i, name in enumerate("rgb")}
    world = grey(channels, tile)
    layers = {name: replace(layer, parent="normal") for name, layer in world.layers.items()}
    picture = Layer("normal", "normal", channels=tuple(channels), picture="normal", stored=True)
    return replace(world, layers={"normal": picture, **layers})


def terrain(rng, size, rough=None):
    return ground(rng.choice(MAKES[:3]), bool(rng.integers(2)) if rough is None else rough, size, rng)


def stored(field, bits):
    """The field stretched over a file's range, or left as it is for 32 bits."""
    return field if bits == 32 else np.round((field - field.min()) / np.ptp(field) * (2**bits - 1))


def tiling(rng):
    tile = int(rng.choice([48, 64, 96, 100, 128]))
    return tile, tile * int(rng.integers(2, 5 if tile < 100 else 4))


def by_tile(field, tile, change):
    starts = range(0, len(field), tile)
    return np.vstack([np.hstack([change(field[z : z + tile, x : x + tile]) for x in starts]) for z in starts])


def simplex(x, z, table, radius=0.5, wrong_corner=False):
    skew, unskew = (np.sqrt(3) - 1) / 2, (3 - np.sqrt(3)) / 6
    i, j = (np.floor(each + (x + z) * skew).astype(int) for each in (x, z))
    x, z = x - i + (i + j) * unskew, z - j + (i + j) * unskew
    east = ((x > z) != wrong_corner).astype(int)
    total = 0
    for di, dj in ((0, 0), (east, 1 - east), (1, 1)):
        dx, dz = x - di + (di + dj) * unskew, z - dj + (di + dj) * unskew
        angle = table[(i & 255) + di + table[(j & 255) + dj]] * np.pi / 6
        total += np.maximum(radius - dx**2 - dz**2, 0) ** 4 * (dx * np.cos(angle) + dz * np.sin(angle))
    return total


def torn(mistake, rng, faulty=True):
    size, wavelength, turn = int(rng.integers(200, 420)), rng.uniform(50, 130), rng.uniform(0, np.pi)
    rows, columns = np.indices((size, size)) - size * rng.uniform(0.3, 0.7, (2, 1, 1))
    turned = (columns + 1j * rows) * np.exp(1j * turn * rng.integers(2)) / wavelength
    table, second = np.tile(rng.permutation(256), 2), rng.permutation(256)
    radius, options = rng.uniform(0.6, 0.75), {}
    if faulty and mistake == "table":
        table[256:] = second
    elif faulty:
        options = {"radius": radius} if mistake == "radius" else {"wrong_corner": True}
    octaves = range(1 if mistake == "radius" else rng.integers(1, 4))
    field = sum(simplex(turned.real * 2**o, turned.imag * 2**o, table, **options) / 2**o for o in octaves)
    return grey(stored(field, 32 if mistake == "radius" else rng.choice([8, 16, 32])))


def unwrapped(rng, faulty=True):
    """Noise that does not repeat, or noise that does and is then blurred without wrapping."""
    height = int(rng.integers(96, 256))
    wrap, width = ("x", 2 * height) if rng.integers(2) else ("both", height)
    mode, is_blurred = "nearest" if faulty else "wrap", rng.integers(2)
    white = rng.standard_normal((height + 64, width + 64))
    white = white if faulty and not is_blurred else white[:height, :width]
    field = sum(ndimage.gaussian_filter(white, w, mode="wrap") * w**1.8 for w in (1, 2, 4, 8, 16))
    field = field[:height, :width]
    return heights(
        stored(ndimage.gaussian_filter(field, 3, mode=mode) if is_blurred else field, 16), wrap=wrap
    )


def erode(field, strength, rounds=12):
    """Water runs downhill and cuts by its amount and the slope; loose soil creeps."""
    field, water = field.copy(), np.ones(field.size)
    for _ in range(rounds):
        padded, places = (
            np.pad(field, 1, mode="edge"),
            np.pad(np.arange(field.size).reshape(field.shape), 1, "edge"),
        )
        shifts = [np.s_[1:-1, :-2], np.s_[1:-1, 2:], np.s_[:-2, 1:-1], np.s_[2:, 1:-1]]
        drops = np.maximum([field - padded[shift] for shift in shifts], 0)
        shares = drops / (drops.sum(0) + 1e-12)
        flows = zip(shifts, shares * water.reshape(field.shape), strict=True)
        water = 1 + sum(np.bincount(places[shift].ravel(), flow.ravel(), field.size) for shift, flow in flows)
        field -= np.minimum(strength * np.sqrt(water).reshape(field.shape), 0.5) * drops.max(0)
        field += strength * ndimage.laplace(field, mode="nearest")
    return field


def eroded_alone(rng, faulty=True):
    tile, size = tiling(rng)
    field, change = (
        terrain(rng, size),
        partial(erode, strength=rng.uniform(0.05, 0.15), rounds=rng.integers(8, 30)),
    )
    return heights(stored(by_tile(field, tile if faulty else size, change), 16), tile)


def normals(field, mode="edge"):
    padded = np.pad(field, 1, mode=mode)
    east, south = padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]
    vectors = np.dstack([-east / 2, south / 2, np.ones_like(east)])
    return vectors / np.linalg.norm(vectors, axis=2, keepdims=True)


def flattened(field):
    vectors = normals(field)
    vectors[[0, -1]] = vectors[:, [0, -1]] = (0, 0, 1)
    return vectors


def steep(rng, size):
    field = terrain(rng, size)
    return field * rng.uniform(0.2, 0.8) / np.abs(np.diff(field)).mean()


def normals_alone(change, rng, faulty=True):
    tile, size = tiling(rng)
    field = steep(rng, size)
    return normal_map(by_tile(field, tile, change) if faulty else normals(field), tile)


def shade(vectors, rng):
    turn = rng.choice([1, 3, 5, 7]) * np.pi / 4 + rng.uniform(-0.3, 0.3)
    return np.round(255 * np.maximum(vectors @ np.array([np.cos(turn), np.sin(turn), 1]) / np.sqrt(2), 0))


def shaded_alone(rng, faulty=True):
    """It is drawn again while the fault is under 0.8 of the change between neighbours."""
    while True:
        (tile, size), seed = tiling(rng), rng.integers(2**31)
        field = steep(rng, size)
        wrong, right = (
            shade(by_tile(field, each, normals), np.random.default_rng(seed)) for each in (tile, size)
        )
        if np.abs(wrong - right)[:, tile].mean() > 0.8 * np.abs(np.diff(right)).mean():
            return grey(wrong if faulty else right, tile)


def brushed(mistake, rng, faulty=True):
    """One stroke across a border, on flat ground."""
    (tile, size), radius = tiling(rng), rng.uniform(8, 20)
    rows, columns = np.indices((size, size))
    x, z = tile - rng.uniform(-0.5, 0.5) * radius, rng.uniform(radius + 2, size - radius - 2)
    reach = np.minimum(np.hypot(rows - z, columns - x) / radius, 1)
    stroke = [1 - reach, (1 - reach**2) ** 2, (1 - reach) ** 2][rng.integers(3)]
    if faulty and mistake == "cut":
        stroke[:, tile:] = 0
    elif faulty:
        stroke[:, tile - 1 :: tile] = stroke[:, ::tile]
    values = np.round((0.1 + rng.uniform(0.2, 0.8) * stroke) * rng.choice([255, 65535]))
    return heights(values.T.copy() if rng.integers(2) else values, tile)


def sub_biomes(rng, faulty=True):
    """Patches inside warped Voronoi biomes. Three of them are known only to the region of their centre."""
    region = int(rng.choice([128, 256]))
    shape = (2 * region, 256)
    warps = [
        sum(ndimage.gaussian_filter(rng.standard_normal(shape), w) * w**2 for w in (1.5, 3, 6)) for _ in "zx"
    ]
    rows, columns = np.indices(shape) + 1.5 * np.array(warps)
    centres = rng.random((region // 6, 2)) * shape
    values = spatial.KDTree(centres).query(np.dstack([rows, columns]))[1] % 16
    crossing = [(region + rng.uniform(-5, 5), x + rng.uniform(-15, 15)) for x in (45, 128, 210)]
    for z, x in [*(rng.random((6, 2)) * shape), *crossing]:
        inside = np.hypot(rows - z, columns - x) < rng.uniform(9, 16)
        inside &= ((np.arange(shape[0])[:, None] < region) == (z < region)) | (not faulty)
        values[inside] = rng.integers(16, 20)
    return grey((values.T.copy() if rng.integers(2) else values).astype(np.int16))


def worley(rng, faulty=True):
    """The distance to the nearest point, which is sought in too few of the cells around."""
    size, pitch = int(rng.integers(224, 384)), rng.uniform(11, 24)
    places, points = np.indices((size, size)) / pitch, rng.random((2, 64, 64))
    first, reach = np.floor(places - (0.5 if faulty else 2)).astype(int), range(2 if faulty else 5)
    cells = (first + np.array(shift)[:, None, None] for shift in product(reach, reach))
    distances = [np.hypot(*(cell + points[:, *cell] - places)) for cell in cells]
    return grey(stored(np.min(distances, axis=0), 16))


def resized_chunks(rng, faulty=True):
    """Chunks with an offset each, in a picture whose pixels do not divide them."""
    size, pitch = int(rng.integers(256, 512)), rng.uniform(17, 50)
    chunks = ((np.arange(size) + rng.uniform(0, pitch)) / pitch).astype(int)
    offsets = rng.normal(0, rng.uniform(0.1, 0.4), (32, 32))[np.ix_(chunks, chunks)]
    return heights(stored(terrain(rng, size) + offsets * faulty, 16))


def write_tiles(folder, field, tile, shared=0, change=lambda values, column, row: values):
    for column, row in np.ndindex(len(field) // tile, len(field) // tile):
        values = field[row * tile :][: tile + shared, column * tile :][:, : tile + shared]
        pixels = np.round(change(values, column, row)).astype(np.uint16)
        Image.fromarray(pixels).save(folder / f"height_x{column}_y{row}.png")
    return folder


def coarser_neighbours(folder, rng, is_resampled):
    """A fine tile among coarse ones, which are stored as they are or at the fine one's size."""
    stride = int(rng.choice([2, 4, 8]))
    weights = np.maximum(1 - np.abs(np.arange(65)[:, None] / stride - np.arange(64 // stride + 1)), 0)

    def coarser(values, column, row):
        nodes = values[::stride, ::stride]
        return values if (column, row) == (1, 1) else weights @ nodes @ weights.T if is_resampled else nodes

    return write_tiles(folder, stored(terrain(rng, 193), 16), 64, 1, coarser)


def seven_maps(folder, rng, tile=128):
    """The export of the conformance data, with its two faults in any tiles. Returns the faulty files."""
    write = runpy.run_path(str(REFERENCE / "inputs" / "export_tiles.py"))["write"]
    write.__globals__.update(SIDE=4 * tile + 1, TILE=tile)
    levelled, flipped = map(tuple, rng.integers(0, 4, (2, 2)).tolist())
    write(folder, int(rng.integers(2**31)), levelled, flipped)
    return {"Height_x{}_y{}.png".format(*levelled), "Normal_x{}_y{}.png".format(*flipped)}


HALO = (SeamKind.MISSING_HALO,)
NORMALS = (SeamKind.MISSING_HALO_IN_NORMALS,)
REPORTED = {
    "diagonal: kernel too wide": ((SeamKind.DIAGONAL,), partial(torn, "radius")),
    "diagonal: wrong corner": ((SeamKind.DIAGONAL,), partial(torn, "corner")),
    "diagonal: table does not repeat": ((SeamKind.DIAGONAL,), partial(torn, "table")),
    "wrap": ((SeamKind.WRAP,), unwrapped),
    "erosion by tile": (HALO, eroded_alone),
    "wrapped normals": (NORMALS, partial(normals_alone, partial(normals, mode="wrap"))),
    "flattened normals": (NORMALS, partial(normals_alone, flattened)),
    "hill shading by tile": (NORMALS, shaded_alone),
    "cut brush stroke": ((SeamKind.CLIPPED_FEATURE,), partial(brushed, "cut")),
    "wrapped brush stroke": ((SeamKind.WRAPPED_EDGE,), partial(brushed, "wrapped")),
    "cut sub-biomes": ((SeamKind.CLIPPED_FEATURE,), sub_biomes),
    "uneven pitch: short search": ((SeamKind.CLIPPED_FEATURE,), worley),
    "uneven pitch: own offset": ((SeamKind.STEP,), resized_chunks),
}
"""By name: the kinds that are right for it, and its maker."""


def through_jpeg(values, quality):
    Image.fromarray(values.astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=int(quality))
    return np.asarray(Image.open(file), float)


def once_a_jpeg(rng):
    values = through_jpeg(stored(terrain(rng, int(rng.integers(200, 520))), 8), rng.integers(40, 98))
    top, left = rng.integers(0, 8, 2) * (rng.random() < 0.25)
    return heights(values[top:, left:])


def banded(rng):
    return heights(stored(terrain(rng, 256), 8) * rng.choice([256, 257]))


def enlarged(rng, size):
    """Octaves of noise, each enlarged bicubically from its lattice, and folded into ridges or not."""
    field, is_ridged, finest = np.zeros((size, size)), rng.integers(2), rng.integers(2, 6)
    for cell in 2 ** np.arange(finest, 8):
        count = size // cell + 3
        lattice = Image.fromarray(rng.standard_normal((count, count)).astype(np.float32))
        octave = np.asarray(lattice.resize((count * cell,) * 2, Image.BICUBIC))[cell:, cell:][:size, :size]
        field += (-np.abs(octave) if is_ridged else octave) * cell**1.15
    return field


def derived(rng):
    """A map of a noise's slope, with tiles on the noise's lattice or without."""
    size, tile = 512, [None, 64, 128, 256][rng.integers(4)]
    field = enlarged(rng, size) if rng.random() < 0.6 else terrain(rng, size)
    vectors = normals(field * rng.uniform(0.2, 0.8) / np.abs(np.diff(field)).mean())
    slope = np.hypot(vectors[..., 0], vectors[..., 1])
    rock = np.round(255 * np.clip((slope - np.median(slope)) * 4, 0, 1))
    maps = [shade(vectors, rng), stored(slope, rng.choice([8, 16])), rock]
    return normal_map(vectors, tile) if rng.random() < 0.4 else grey(maps[rng.integers(3)], tile)


def pyramid(rng):
    size, half, tread = 256, int(rng.integers(25, 70)), int(rng.integers(2, 9))
    values = stored(terrain(rng, size), 8) * 0.3
    (z, x), (rows, columns) = rng.integers(half + 8, size - half - 8, 2), np.indices((size, size))
    inward = half - np.maximum(np.abs(rows - z), np.abs(columns - x))
    base = [values, values[z, x], values.max() + 10][rng.integers(3)]
    return heights(
        np.round(np.where(inward > 0, base + (inward // tread + 1) * tread * rng.uniform(0.8, 2), values))
    )


def land_mask(rng):
    """Gradient noise is zero on its lattice, so the coast runs through every point of it."""
    field = ground("gradient", bool(rng.integers(2)), 512, rng)
    return grey((field > field[0, 0] + 1e-9).astype(rng.choice([np.int16, np.float32])), 32)


def plateaus(rng):
    """Voronoi cells of different heights have straight slanted sides, and so have the edges of cliffs."""
    points = rng.random((int(rng.integers(20, 80)), 2)) * 320
    nearest = spatial.KDTree(points).query(np.dstack(np.indices((320, 320))))[1]
    return heights(rng.random(len(points))[nearest] + terrain(rng, 320) * rng.choice([0, 0.1]))


LOOKALIKES = {
    "once a JPEG": once_a_jpeg,
    "8 bits in 16": banded,
    "derived from a noise's slope": derived,
    "stepped pyramid": pyramid,
    "land mask": land_mask,
    "Voronoi plateaus": plateaus,
}
