"""How many planted seams the scan finds and names, and how many false alarms it gives.

python -m benchmarks.seam_recall [ROUNDS [SEED]]

The thresholds were set on other seeds than these.
"""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib import cbook

from tests.analysis.seams import reported_faults as reported
from tests.analysis.seams.fields import MAKES, STYLES, Array, array_world, eroded, finish, ground, voronoi
from tests.analysis.seams.planted_biomes import BIOME_MAKES, CELLS, BiomeMap, in_cells, is_at
from tests.analysis.seams.planted_faults import FAULTS, Engine
from tests.reference import REFERENCE
from viewer import World, open_world
from viewer.analysis.seams import Finding, SeamKind, scan

SEED = int(sys.argv[2]) if sys.argv[2:] else 17_000_003
PITCHES = (16, 24, 32, 48, 64)
SIZES = (256, 256, 384, 384, 512, 512, 512, 1024)
STALE_WIDTHS = (8, 32)  # in cells of a biome map


def findings_of(world: World, grid: list[int] | None = None) -> Sequence[Finding]:
    return scan(world, grid).findings


def engines(rounds: int) -> Iterator[Engine]:
    """Each round has every style. The makes and the order of finishing take turns."""
    rng = np.random.default_rng(SEED)
    for turn in range(rounds):
        for style in STYLES:
            size, pitch, seed = int(rng.choice(SIZES)), int(rng.choice(PITCHES)), int(rng.integers(2**31))
            yield Engine(MAKES[turn % len(MAKES)], style, size, pitch, seed, late=turn // len(MAKES) % 2 == 1)


def hits(engine: Engine, values: Array, findings: Sequence[Finding]) -> list[Finding]:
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
                hits(engine, values, findings_of(engine.world(values), grid))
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


def reported_cases(rounds: int) -> Iterator[tuple[str, bool, bool]]:
    """Faults of the kinds in public bug reports, scanned with no options: was each found, and named?"""
    for turn in range(rounds):
        for name, (kinds, make) in reported.REPORTED.items():
            found = findings_of(make(np.random.default_rng(SEED + turn)))
            yield name, bool(found), bool(found) and found[0].kind in kinds
        with tempfile.TemporaryDirectory() as folder:
            tiles = reported.coarser_neighbours(Path(folder), np.random.default_rng(SEED + turn), False)
            found = findings_of(open_world(tiles))
            yield "lod", bool(found), bool(found) and found[0].kind is SeamKind.LOD
        with tempfile.TemporaryDirectory() as folder:
            faulty = reported.seven_maps(folder, np.random.default_rng(SEED + turn))
            blamed = [each.files[0] for each in findings_of(open_world(folder))]
            yield "seven-map export", faulty <= set(blamed), sorted(faulty) == sorted(blamed)


def conformance_cases() -> Iterator[tuple[str, bool, bool]]:
    """The conformance rasters that have a fault of a stated kind."""
    for case in json.loads((REFERENCE / "rasters" / "cases.json").read_bytes()):
        if kinds := case.get("want_kinds"):
            flags = [*case["args"], *case.get("answer", ())]
            options = {flag[2:]: value for flag, value in zip(flags[::2], flags[1::2], strict=True)}
            found = findings_of(open_world(REFERENCE / "rasters" / case["path"], **options))
            yield "rebuilt from the reports", bool(found), any(each.kind in kinds for each in found)


def reported_recall(rounds: int) -> None:
    cases = list(reported_cases(rounds))
    cases += [("all", found, named) for _, found, named in cases] + list(conformance_cases())
    print("| as reported | cases | found | named rightly |\n|---|--:|--:|--:|")
    for row in dict.fromkeys(name for name, *_ in cases):
        own = np.array([results for name, *results in cases if name == row])
        print(f"| {row} | {len(own)} | {' | '.join(f'{share:.1%}' for share in own.mean(0))} |")


def lookalikes(rounds: int) -> Iterator[tuple[str, World]]:
    for turn in range(rounds):
        for _, make in reported.REPORTED.values():
            yield (
                "the reported kinds, without the fault",
                make(np.random.default_rng(SEED + turn), faulty=False),
            )
        for name, make in reported.LOOKALIKES.items():
            yield name, make(np.random.default_rng(SEED + turn))
        rng = np.random.default_rng(SEED + turn)
        elevation = np.rot90(cbook.get_sample_data("jacksboro_fault_dem.npz")["elevation"], turn).astype(
            float
        )
        elevation, tile = elevation[rng.integers(64) :, rng.integers(64) :], int(rng.integers(48, 160))
        vectors = reported.normals(elevation / 60)[1:-1, 1:-1]
        jpeg = reported.through_jpeg(reported.stored(elevation, 8), rng.integers(50, 96))
        for world in (
            reported.heights(elevation, tile),
            reported.heights(jpeg),
            reported.grey(reported.shade(vectors, rng), tile),
            reported.normal_map(vectors, tile),
        ):
            yield "real elevation as tiles, JPEG, shading and normals", world


def lookalike_alarms(rounds: int) -> None:
    cases = [(name, bool(findings_of(world))) for name, world in lookalikes(rounds)]
    print("| seamless | cases | false alarms |\n|---|--:|--:|")
    for row in dict.fromkeys(name for name, _ in cases):
        own = [is_alarm for name, is_alarm in cases if name == row]
        print(f"| {row} | {len(own)} | {sum(own)} |")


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
            counts[name, column] += bool(findings_of(array_world(values), grid))
    print("| seamless | cases | false alarms | with no grid |\n|---|--:|--:|--:|")
    for name in dict.fromkeys(name for name, _ in counts):
        print(
            f"| {name} | {' | '.join(str(counts[name, column]) for column in ('cases', 'given', 'blind'))} |"
        )


def biomes(rounds: int) -> None:
    """Each map is scanned at every cell size, with the chunks' grid and with none."""
    rounds = -(-rounds // 2)  # each has 112 scans
    counts: Counter[tuple[str, int]] = Counter()
    for turn, make in product(range(rounds), BIOME_MAKES):
        biome_map = BiomeMap(make, 192, SEED + turn)
        for width, cell, given in product(STALE_WIDTHS, CELLS, (True, False)):
            grid, how = ([width * cell], "with the grid") if given else (None, "with no grid")
            values, chunk = biome_map.stale(width)
            findings = findings_of(in_cells(values, cell), grid)
            counts[f"stale chunk of {width} cells, {how}", cell] += any(
                is_at(found, chunk, cell) for found in findings
            )
        for pitch, cell in product((*STALE_WIDTHS, None), CELLS):
            grid, how = ([pitch * cell], f"a grid of {pitch} cells") if pitch else (None, "no grid")
            counts[f"false alarms, with {how}", cell] += bool(
                findings_of(in_cells(biome_map.clean, cell), grid)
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
    while step > 1e-4 and findings_of(engine.world(clean + step * usual * raised), [engine.pitch]):
        step /= 2**0.5
    return step * 2**0.5


def sensitivity() -> None:
    print("| field | every chunk | one chunk |\n|---|--:|--:|")
    for style in STYLES:
        tried = [Engine(make, style, 512, 32, SEED + turn) for turn, make in enumerate(MAKES)]
        medians = (np.median([smallest_step(engine, whole) for engine in tried]) for whole in (True, False))
        print(f"| {style} | {' | '.join(f'{median:.2g}' for median in medians)} |")


if __name__ == "__main__":
    rounds = int(sys.argv[1]) if sys.argv[1:] else 10
    for table in (recall, reported_recall, false_alarms, lookalike_alarms, biomes):
        table(rounds)
        print(flush=True)
    sensitivity()
