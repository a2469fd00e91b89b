"""The cost of a scan against one numpy.gradient, and how it grows with the area.

python -m benchmarks.seam_speed
"""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy import ndimage

import viewer
from tests.analysis.seams.fields import STYLES, array_world, finish, ground, voronoi
from viewer import find_seams
from viewer.analysis.seams import scan

SIDE = 4096


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return min(times)


def rasters(folder: Path) -> None:
    print("| field | numpy.gradient | scan | with no grid | ten times the area |\n|---|--:|--:|--:|--:|")
    tenth = viewer.Area(0, 0, round(SIDE / 10**0.5), round(SIDE / 10**0.5))
    for style in STYLES:
        values = finish(style)(ground("gradient", style == "rough", SIDE, np.random.default_rng(1))).astype(
            np.float32
        )
        np.save(path := folder / f"{style}.npy", values)
        world = viewer.open_world(path)
        gradient = seconds(partial(np.gradient, values))
        given, blind = (seconds(partial(find_seams, world, grid)) for grid in ([16], None))
        growth = given / seconds(partial(find_seams, world, [16], area=tenth))
        ratios = " | ".join(f"{ratio:.1f}×" for ratio in (given / gradient, blind / gradient, growth))
        print(f"| {style} | {gradient * 1e3:.0f} ms | {ratios} |")


def shapes() -> None:
    """Categories are compared with the gradient of as many float32 values, and a strip with a square."""
    rng = np.random.default_rng(1)
    field = ground("gradient", False, SIDE // 2, rng).astype(np.float32)
    gradient = seconds(partial(np.gradient, field))
    for name, ids in (("bands", finish("categories")(field)), ("Voronoi cells", voronoi(SIDE // 2, rng))):
        print(f"{name}: {seconds(partial(scan, array_world(ids))) / gradient:.1f}× numpy.gradient")
    square, strip = (
        seconds(partial(scan, array_world(ndimage.gaussian_filter(rng.random(shape, np.float32), 3))), 2)
        for shape in ((2530, 2530), (32, 200_000))
    )
    print(f"a 32 × 200,000 strip: {strip / square:.1f}× a square of as many samples")


def memory() -> None:
    """The values are 8-bit, and are made before the count starts."""
    tile = finish("8-bit")(ground("gradient", False, SIDE, np.random.default_rng(1))).astype(np.uint8)
    world = array_world(np.tile(tile, (4, 4)))
    tracemalloc.start()
    find_seams(world)
    print(f"{4 * SIDE}² takes {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB besides its values")
    tracemalloc.stop()


def packs() -> None:
    for name in ("broad", "classic"):
        world = viewer.open_world(name)
        print(f"{name}: {seconds(partial(scan, world), 2):.1f} s for {scan(world).evidence}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rasters(Path(scratch))
    shapes()
    memory()
    packs()
