"""How many planted seams the scan finds and names, and how often it cries wolf.

python -m benchmarks.seam_recall [ROUNDS]

The thresholds were set on other seeds than these.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np
from matplotlib import cbook

from tests.analysis.seams.fields import MAKES, STYLES, Array, array_world, eroded, finish, ground, voronoi
from tests.analysis.seams.planted_biomes import BIOME_MAKES, CELLS, BiomeMap, in_cells, is_at
from tests.analysis.seams.planted_faults import FAULTS, Engine
from viewer import find_seams
from viewer.analysis.seams import Finding

SEED = 9_000_001
PITCHES = (16, 24, 32, 48, 64)
SIZES = (256, 256, 384, 384, 512, 512, 512, 1024)
STALE_WIDTHS = (8, 32)  # in cells of a biome map


def engines(rounds: int) -> Iterator[Engine]:
    """Each round has every style. The makes and the order of finishing take turns."""
    rng = np.random.default_rng(SEED)
    for turn in range(rounds):
        for style in STYLES:
            size, pitch, seed = int(rng.choice(SIZES)), int(rng.choice(PITCHES)), int(rng.integers(2**31))
            yield Engine(MAKES[turn % len(MAKES)], style, size, pitch, seed, late=turn // len(MAKES) % 2 == 1)


def hits(engine: Engine, values: Array, findings: list[Finding]) -> list[Finding]:
    """Those whose extent holds a sample that the fault changed, so that a false alarm is no success."""
    changed = values != engine.clean()[: len(values), : len(values)]
    corners = ((found, found.extent.x - engine.origin, found.extent.z - engine.origin) for found in findings)
    return [
        found
        for found, x, z in corners
        if changed[z : z + found.extent.height, x : x + found.extent.width].any()
    ]


def recall(rounds: int) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for engine in engines(rounds):
        for name, (kind, plant) in FAULTS.items():
            values = plant(engine)
            given, blind = (
                hits(engine, values, find_seams(engine.world(values), grid))
                for grid in ([engine.pitch], None)
            )
            for row in (name, "all", engine.style):
                counts[row, "cases"] += 1
                counts[row, "found"] += bool(given)
                counts[row, "named"] += bool(given) and given[0].kind is kind
                counts[row, "once"] += len(given) == 1
                counts[row, "blind"] += bool(blind)
    print(
        "| planted | cases | found | named rightly | as one finding | found with no grid |\n"
        "|---|--:|--:|--:|--:|--:|"
    )
    for row in (*FAULTS, *STYLES, "all"):
        cases = counts[row, "cases"]
        shares = (f"{counts[row, column] / cases:.1%}" for column in ("found", "named", "once", "blind"))
        print(f"| {row} | {cases} | {' | '.join(shares)} |")


def clean_fields(rounds: int) -> Iterator[tuple[str, Array, int]]:
    for engine in engines(rounds):
        yield "the same fields, clean", engine.clean(), engine.pitch
    rng = np.random.default_rng(SEED + 1)
    for turn in range(rounds):
        field, pitch = ground(MAKES[turn % len(MAKES)], bool(rng.integers(2)), 512, rng), 16 << turn % 3
        for style in ("smooth", "8-bit", "categories"):
            yield "noise with its lattice on the grid", finish(style)(field), pitch
        for shaped in (np.abs(field), field + 3 * (field > 0.8), eroded(field)):
            yield "ridged, cliffed and eroded", shaped, pitch
        yield "Voronoi categories", voronoi(256, rng), pitch
    for file, key in (("jacksboro_fault_dem.npz", "elevation"), ("topobathy.npz", "topo")):
        elevation = cbook.get_sample_data(file)[key].astype(float)
        for pitch in PITCHES:
            for turns in range(4):
                yield "real elevation", np.rot90(elevation, turns), pitch


def false_alarms(rounds: int) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for name, values, pitch in clean_fields(rounds):
        counts[name, "cases"] += 1
        for column, grid in (("given", [pitch]), ("blind", None)):
            counts[name, column] += bool(find_seams(array_world(values), grid))
    print("| seamless | cases | false alarms | with no grid |\n|---|--:|--:|--:|")
    for name in dict.fromkeys(name for name, _ in counts):
        print(
            f"| {name} | {' | '.join(str(counts[name, column]) for column in ('cases', 'given', 'blind'))} |"
        )


def biomes(rounds: int) -> None:
    """Each map is scanned at every cell size, with the chunks' grid and with none."""
    counts: Counter[tuple[str, int]] = Counter()
    for turn, make in product(range(rounds), BIOME_MAKES):
        biome_map = BiomeMap(make, 192, SEED + turn)
        for width, cell, given in product(STALE_WIDTHS, CELLS, (True, False)):
            grid, how = ([width * cell], "with the grid") if given else (None, "with no grid")
            values, chunk = biome_map.stale(width)
            findings = find_seams(in_cells(values, cell), grid)
            counts[f"stale chunk of {width} cells, {how}", cell] += any(
                is_at(found, chunk, cell) for found in findings
            )
        for pitch, cell in product((*STALE_WIDTHS, None), CELLS):
            grid, how = ([pitch * cell], f"a grid of {pitch} cells") if pitch else (None, "no grid")
            counts[f"false alarms, with {how}", cell] += bool(
                find_seams(in_cells(biome_map.clean, cell), grid)
            )
    print(f"| biome maps | cases | {' | '.join(f'cells of {cell}' for cell in CELLS)} |")
    print("|---|--:|" + "--:|" * len(CELLS))
    for row in dict.fromkeys(row for row, _ in counts):
        figures = " | ".join(str(counts[row, cell]) for cell in CELLS)
        print(f"| {row} | {rounds * len(BIOME_MAKES)} | {figures} |")


def smallest_step(engine: Engine, whole: bool) -> float:
    """The least step of a falling series that is still found, over the mean difference of neighbours."""
    clean, chunk = engine.clean(), np.arange(engine.size) // engine.pitch
    raised = (chunk + chunk[:, None]) % 2 if whole else (chunk == 5) & (chunk[:, None] == 5)
    usual, step = np.abs(np.diff(clean)).mean(), 64.0
    while step > 1e-4 and find_seams(engine.world(clean + step * usual * raised), [engine.pitch]):
        step /= 2**0.5
    return step * 2**0.5


def sensitivity() -> None:
    print("| field | every chunk | one chunk |\n|---|--:|--:|")
    for style in STYLES:
        tried = [Engine(make, style, 512, 32, SEED + turn) for turn, make in enumerate(MAKES)]
        medians = (np.median([smallest_step(engine, whole) for engine in tried]) for whole in (True, False))
        print(f"| {style} | {' | '.join(f'{median:.2g}' for median in medians)} |")


if __name__ == "__main__":
    rounds = int(sys.argv[1]) if sys.argv[1:] else 32
    recall(rounds)
    print()
    false_alarms(rounds)
    print()
    biomes(rounds)
    print()
    sensitivity()
