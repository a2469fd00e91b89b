"""Ground cut into tiles, with known faults."""

import runpy

import numpy as np
from scipy import fft

from tests.reference import REFERENCE
from viewer.analysis.seams.tile_faults.tile_set import TileSet
from viewer.core.grid import Area
from viewer.core.layer import Kind, Layer, StoredTile

FULL = {"uint8": 255, "uint16": 65535, "float16": 1, "float32": 1}
TURNED = {
    "flip x": lambda tile: tile[:, ::-1],
    "flip z": lambda tile: tile[::-1],
    "half turn": lambda tile: tile[::-1, ::-1],
    "transposed": lambda tile: tile.swapaxes(0, 1),
    "quarter turn": np.rot90,
}


def ground(seed, height, width, smoothness=2.0):
    """Fractal heights from 0.2 to 0.8."""
    side = fft.next_fast_len(max(height, width) + 32)
    waves = np.hypot(fft.fftfreq(side)[:, None], fft.rfftfreq(side)) + 0.01
    noise = np.random.default_rng(seed).standard_normal((side, side))
    values = fft.irfft2(fft.rfft2(noise) / waves**smoothness, (side, side))[:height, :width]
    return 0.2 + 0.6 * (values - values.min()) / np.ptp(values)


def cut(whole, pitch, overlap):
    """By column and row."""
    rows, columns = ((side - overlap) // pitch for side in whole.shape[:2])
    return {
        (i, j): whole[j * pitch : (j + 1) * pitch + overlap, i * pitch : (i + 1) * pitch + overlap].copy()
        for j in range(rows)
        for i in range(columns)
    }


def levelled(tile, gain, offset):
    return (tile - tile.mean()) * gain + tile.mean() + offset


def stored(tile, dtype):
    if dtype.startswith("float"):
        return tile.astype(dtype)
    return (tile.clip(0, 1) * FULL[dtype]).round().astype(dtype)


def tile_set(tiles, pitch, kind=Kind.HEIGHT):
    arrays = {f"h_x{i}_y{j}.png": np.atleast_3d(tile).astype(float) for (i, j), tile in tiles.items()}
    places = [
        StoredTile(name, Area(i * pitch, j * pitch, tile.shape[1], tile.shape[0]))
        for (i, j), (name, tile) in zip(tiles, arrays.items(), strict=True)
    ]
    count = next(iter(arrays.values())).shape[2]
    channels = (
        [Layer("h", "", kind)] if count == 1 else [Layer(f"h.{c}", "", parent="h") for c in "rgba"[:count]]
    )
    return TileSet(places, channels, lambda tile, channel: arrays[tile.name][..., channel])


def save(folder, tiles, name="h"):
    folder.mkdir(exist_ok=True)
    for (i, j), tile in tiles.items():
        np.save(folder / f"{name}_x{i}_y{j}.npy", tile)
    return folder


def write_export(folder, *arguments):
    """The seven-map export of the conformance data."""
    runpy.run_path(str(REFERENCE / "inputs" / "export_tiles.py"))["write"](folder, *arguments)
    return folder
