"""Opening 10,000 small tiles, against only decoding their files.

python -m benchmarks.raster_tiles
"""

import tempfile
import time
from pathlib import Path

import imagecodecs
import numpy as np

import viewer
from benchmarks.timing import best_times, print_table

ACROSS, PITCH = 100, 32
TARGET = 3  # times the decoding


def main() -> None:
    side = ACROSS * PITCH + 1
    field = (np.random.default_rng(0).normal(size=(side, side)).cumsum(0).cumsum(1) * 3 + 30000).clip(
        0, 65535
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for j, i in np.ndindex(ACROSS, ACROSS):
            tile = field[j * PITCH :, i * PITCH :][: PITCH + 1, : PITCH + 1].astype(np.uint16)
            (folder / f"height_x{i}_y{j}.png").write_bytes(imagecodecs.png_encode(tile))
        jobs = (
            lambda: viewer.open_world(folder),
            lambda: [imagecodecs.png_decode(path.read_bytes()) for path in folder.iterdir()],
        )
        opening, decoding = best_times(jobs, 3, time.process_time)
    row = f"{opening:.2f} s", f"{decoding:.2f} s", f"{opening / decoding:.1f}×", f"{TARGET}×"
    print_table("10,000 PNG tiles of 33 × 33", ("open", "decode only", "ratio", "target"), [row])


if __name__ == "__main__":
    main()
