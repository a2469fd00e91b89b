"""How fast a save is read, against unpacking its chunks alone; and the map of one of 2,000 regions.

python -m benchmarks.saves REGION.mca [--large]

The file's finished chunks are repeated to fill a region. `--large` links that 2,000 times, and needs Linux.
"""

import multiprocessing
import os
import re
import sys
import tempfile
import time
from itertools import cycle, islice, product
from pathlib import Path

import imagecodecs
import numpy as np

import viewer
from benchmarks.timing import best_times, print_table
from viewer.app.loading import first_state, load
from viewer.app.warm_up import PIXELS, warm_up
from viewer.core.progress import silent
from viewer.engines.minecraft.saves import store
from viewer.engines.minecraft.saves.kernels.layout import State
from viewer.engines.minecraft.saves.region_file import SECTOR, SLOTS, read_locations, read_payload
from viewer.engines.source import Source
from viewer.render.camera import Viewport
from viewer.render.frames import LiveFrames, TileRenderer
from viewer.render.spec import RenderSpec

LAYERS = ["saved:height", "saved:top_block", "saved:biome"]
TARGET = 3.0


def finished_chunks(file: Path) -> list[bytes]:
    saved = viewer.open_world(file).save.chunks
    (region,) = saved.regions.values()
    slots = np.flatnonzero(saved.store.read(region, np.arange(SLOTS)).states == State.DRAWN).tolist()
    with file.open("rb") as stream:
        locations = read_locations(stream).tolist()
        found = [read_payload(stream, locations[slot], region, slot).content for slot in slots]
    return list(islice(cycle(found), SLOTS))


def write_region(path: Path, chunks: list[bytes]) -> None:
    header, body = bytearray(), bytearray()
    for chunk in chunks:
        record = (len(chunk) + 1).to_bytes(4) + b"\2" + chunk
        record += bytes(-len(record) % SECTOR)
        header += ((2 + len(body) // SECTOR) << 8 | len(record) // SECTOR).to_bytes(4)
        body += record
    path.parent.mkdir()
    path.write_bytes(header + bytes(SECTOR) + body)


def reading(file: Path, chunks: list[bytes]) -> bool:
    world, out = viewer.open_world(file), memoryview(bytearray(1 << 24))
    held = world.save.chunks.store

    def inflate() -> None:
        for chunk in chunks:
            imagecodecs.deflate_decode(chunk, out=out)

    def sample() -> None:
        held._held = type(held._held)(store.BUDGET)  # so that every chunk is read again
        world.sample(LAYERS, 0, 0, 512, 512)

    bare, whole = best_times([inflate, sample], rounds=15)
    row = (f"{bare * 1e6 / SLOTS:.0f}", f"{whole * 1e6 / SLOTS:.0f}", f"{whole / bare:.2f}×", f"{TARGET}×")
    print_table(
        "µs a chunk, on one thread", ("libdeflate", "ground, top block, biome", "ratio", "target"), [row]
    )
    return whole / bare <= TARGET


def fill_in(folder: Path) -> tuple[str, str, int]:
    """Draw a save as the window does. Return the times to its first land and its whole map, and peak MB."""
    warm_up(silent, PIXELS)
    began, first, size = time.process_time(), 0.0, (1100, 800)
    loaded = load(Source((str(folder),)), silent)
    state, live = first_state(None, loaded, size), LiveFrames(TileRenderer())
    spec, viewport = RenderSpec(loaded.world, state), Viewport(state.camera, *size)
    while (drawn := live.frame(spec, viewport))[0].done < 1:
        next(iter(drawn[1].values()))()
        first = first or time.process_time() - began
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) >> 10
    return f"{first:.1f}", f"{time.process_time() - began:.1f}", peak


def large_save(file: Path) -> None:
    (large := file.parents[1] / "large").mkdir()
    for x, z in product(range(-25, 25), range(-20, 20)):
        os.link(file, large / f"r.{x}.{z}.mca")
    rows = []
    for title, folder in (("1 region", file.parent), ("2,000 regions", large), ("the same, again", large)):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            rows.append((title, *pool.apply(fill_in, [folder])))
    print_table("Processor seconds, on one thread", ("save", "first land", "whole map", "peak MB"), rows)


def main() -> int:
    chunks = finished_chunks(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        write_region(file := Path(folder, "small", "r.0.0.mca"), chunks)
        is_met = reading(file, chunks)
        if "--large" in sys.argv:
            large_save(file)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
