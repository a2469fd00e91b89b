"""Time and resident memory of a 16,384² raster in each shape that it comes in. Linux only.

python -m benchmarks.raster_memory [CASE...]
"""

import multiprocessing
import re
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import imagecodecs
import numpy as np
import tifffile

from viewer.engines.raster.opening import open_raster

SIDE = 16384
CASES = {
    "png-tiles": (".png", 512, 1),  # suffix, pitch, shared rows
    "tiff-tiles": (".tif", 1024, 0),
    "one-png": (".png", SIDE, 0),
    "one-tiff": (".tif", SIDE, 0),
    "one-jpeg": (".jpg", SIDE, 0),
}


def write(folder: Path, suffix: str, pitch: int, shared: int) -> None:
    across, down = np.random.default_rng(0).normal(size=(2, SIDE + 1)).cumsum(axis=1) * 20 + 16000
    kind = np.float32 if suffix == ".tif" else np.uint16
    for j, i in np.ndindex(SIDE // pitch, SIDE // pitch):
        row, column = (
            line[n * pitch :][: pitch + shared].astype(kind) for line, n in ((across, i), (down, j))
        )
        tile, path = row + column[:, None], folder / f"height_x{i}_y{j}{suffix}"
        if suffix == ".png":
            path.write_bytes(imagecodecs.png_encode(tile, level=1))
        elif suffix == ".jpg":
            path.write_bytes(imagecodecs.jpeg8_encode((tile >> 8).astype(np.uint8)))
        else:
            tifffile.imwrite(path, tile)


def best(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, timer=time.thread_time, number=1, repeat=3))


def measure(case: str, folder: Path) -> None:
    started = time.process_time()
    world = open_raster(folder)
    opening = time.process_time() - started

    def sample(x: int, z: int, width: int, height: int, step: int = 1) -> np.ndarray:
        return world.sample(["height"], x, z, width, height, step)["height"]

    tile = max(best(lambda s=step: sample(100, 100, 258, 258, s)) for step in (1, 2, 3, 4, 8, 16, 32, 63))
    scan = best(lambda: [sample(0, z, SIDE, 256).size for z in range(0, SIDE, 256)])
    strip = best(lambda: sample(4092, 0, 8, SIDE))
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) >> 10
    square = sample(0, 0, 4096, 4096)
    copy = best(lambda: [square[z : z + 256].copy().size for z in range(0, 4096, 256)])
    bands = best(lambda: [sample(0, z, 4096, 256).size for z in range(0, 4096, 256)])
    print(
        f"{case:10}  open {opening:4.1f} s  slowest 258² tile {tile * 1e3:4.1f} ms  "
        f"every pixel {scan:4.2f} s  strip {strip * 1e3:4.1f} ms  "
        f"4096² in bands {bands / copy:3.1f}× a copy  peak {peak} MB"
    )


def main() -> None:
    fresh = multiprocessing.get_context("spawn")  # so that the peak is the reader's alone
    for case in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder), *CASES[case])
            reader = fresh.Process(target=measure, args=(case, Path(folder)))
            reader.start()
            reader.join()


if __name__ == "__main__":
    main()
