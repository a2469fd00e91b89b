"""How often the faulty tile is named rightly, and what naming and mending cost.

    python -m benchmarks.mend [FIRST_SEED [SETS]]

Each set has 9 to 25 tiles of fractal ground, of which up to three are levelled, raised, turned, inverted or
taken from other ground.
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import viewer
from tests.analysis.seams.tile_faults.cutting import (
    FULL,
    TURNED,
    cut,
    ground,
    levelled,
    stored,
    tile_set,
    write_export,
)
from viewer.analysis.seams import scan
from viewer.analysis.seams.tile_faults.diagnosis import diagnose
from viewer.engines.raster.mend.copying import write_copy
from viewer.engines.raster.mend.plan import plan_mend
from viewer.engines.raster.options import RasterOptions

FAULTS = ("levelled", "raised", "turned", "inverted", "foreign")
SEA = 0.45


def outcomes(seed: int) -> Iterator[tuple[bool, str]]:
    """For each tile of one set: whether it shares its edges, and what became of it."""
    random = np.random.default_rng(seed)
    (rows, columns), pitch = random.integers(3, 6, 2), int(random.choice([64, 128]))
    overlap, dtype = int(random.choice([0, 0, 1, 2])), str(random.choice(list(FULL)))
    smoothness, floor = random.choice([1.5, 2, 3]), SEA * (random.random() < 0.25)
    shape = rows * pitch + overlap, columns * pitch + overlap
    truth, other = (
        cut(ground(s, *shape, smoothness).clip(floor), pitch, overlap) for s in (seed, seed + 10**6)
    )
    size = 0.002 if overlap and dtype in ("uint16", "float32") else 0.05  # of the whole range
    tiles, faults = dict(truth), {}
    for number in random.permutation(len(truth))[: random.integers(4)].tolist():
        place, fault = list(truth)[number], random.choice(FAULTS)
        tile, turn = truth[place], TURNED[random.choice(list(TURNED))]
        changes = levelled(tile, 1 + 3 * size, size), tile - size, turn(tile), 1 - tile, other[place]
        tiles[place] = changes[FAULTS.index(fault)]
        if not np.array_equal(tiles[place], tile):
            faults[number] = fault
    files = tile_set({place: stored(tile, dtype) for place, tile in tiles.items()}, pitch)
    found = {fault.tile: fault.correction for fault in diagnose(files).faults}
    for number, right in enumerate(truth.values()):
        if number not in faults:
            outcome = "sound, blamed" if number in found else "sound"
        elif number not in found:
            outcome = "missed"
        elif correction := found[number]:
            values = correction.levels[0].apply(correction.turn.apply(files.read(files.tiles[number], 0)))
            is_right = np.abs(values / FULL[dtype] - right).max() < size / 3
            outcome = "named rightly" if is_right else "named wrongly"
        else:
            outcome = "named rightly" if faults[number] == "foreign" else "blamed, cause unknown"
        yield bool(overlap), outcome


def costs() -> None:
    with tempfile.TemporaryDirectory() as folder:
        world = viewer.open_world(write_export(Path(folder, "in")))
        scan(world)  # loads the kernels
        start = time.process_time()
        scan(viewer.open_world(world.path))
        middle = time.process_time()
        write_copy(plan_mend(viewer.open_world(world.path)), Path(folder, "out"), RasterOptions())
        ratio = (time.process_time() - middle) / (middle - start)
    print(f"mending the seven-map export, with both scans: {ratio:.1f} × opening and scanning it (aim: 2.5)")


def main(first: int = 10_000, sets: int = 400) -> None:
    counts = Counter(each for seed in range(first, first + sets) for each in outcomes(seed))
    for (shared, outcome), count in sorted(counts.items()):
        print(f"{'shared edges' if shared else 'no shared edges':16} {outcome:22} {count:6,}")
    costs()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
