"""Whole biome maps against FastNoiseLite computing only their noises.

    python -m benchmarks.biome_map [PACK]

Needs the `bench` extra. Exits with 1 if a required ratio is missed.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, NoiseType

import viewer
from benchmarks.real_size import write_pack
from benchmarks.timing import best_times, print_table
from tests.reference import REFERENCE
from viewer.compute.graph import walk
from viewer.compute.graph_world import GraphWorld
from viewer.compute.jit.ops import Op

SIDE = 256
# In blocks. Far apart, as the cost depends on the climate.
CORNERS = [(i * 61_440, j * 77_824) for i in (-2, -1, 0, 1) for j in (-1, 0, 1)]
SAMPLES = len(CORNERS) * SIDE**2
DEFAULT_PACK = REFERENCE / "omnigrid" / "competition"
AIMS = {1: 7, 16: 7, 4096: 3}
REQUIRED_GAIN = 1.7
FAR = 10**40


def sample_tiles(world: GraphWorld, layers: list[str], step: int, origin: int = 0) -> None:
    for x, z in CORNERS:
        world.sample(layers, origin + x, origin + z, SIDE, SIDE, step)


def rivals(world: GraphWorld) -> list[FastNoiseLite]:
    """One generator for each distinct noise of the biome layer, at that noise's scale."""
    generators = []
    for seed, node in enumerate(walk([world.nodes["biome"]])):
        if node.op in (Op.NOISE2, Op.NOISE3):
            generator, scale = FastNoiseLite(seed), node.args[0]
            generator.noise_type = NoiseType.NoiseType_OpenSimplex2S
            generator.frequency = scale.params[0] if scale.op is Op.CONST else 0.01
            generators.append(generator)
    return generators


def generate(generators: list[FastNoiseLite], tiles: list[np.ndarray]) -> None:
    for blocks in tiles:
        for generator in generators:
            generator.gen_from_coords(blocks)


def nanoseconds(seconds: float) -> str:
    return f"{seconds / SAMPLES * 1e9:.0f}"


def against_rival(worlds: list[GraphWorld]) -> bool:
    pixels = np.mgrid[:SIDE, :SIDE][::-1].reshape(2, -1)
    rows, passed = [], True
    for world in worlds:
        generators = rivals(world)
        for step, aim in AIMS.items():
            tiles = [(pixels * step + np.c_[list(at)]).astype(np.float32, "C") for at in CORNERS]
            jobs = [partial(sample_tiles, world, ["biome"], step), partial(generate, generators, tiles)]
            ours, theirs = best_times(jobs, rounds=5)
            passed &= theirs / ours >= aim
            times = nanoseconds(ours), nanoseconds(theirs)
            rows.append((world.name, len(generators), step, *times, f"{theirs / ours:.1f}×", f"{aim}×"))
    title = "Biome map, one thread, ns a sample"
    print_table(title, ["pack", "noises", "step", "ours", "FastNoiseLite", "faster", "aim"], rows)
    return passed


def against_itself(world: GraphWorld) -> bool:
    def in_pool(workers: int) -> None:
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(lambda _: sample_tiles(world, ["biome"], 16), range(4)))

    one, two = best_times([partial(in_pool, 1), partial(in_pool, 2)], clock=time.perf_counter)
    rows = [("two workers against one, speed", f"{one / two:.2f}×", f"at least {REQUIRED_GAIN}×")]
    for step in (16, 4096):
        near, far = best_times([partial(sample_tiles, world, ["biome"], step, at) for at in (0, FAR)])
        rows.append((f"1e40 against the origin, time at step {step}", f"{far / near:.2f}×", "at most 1.1×"))
    print_table(world.name, ["measure", "result", "aim"], rows)
    return one / two >= REQUIRED_GAIN


def terrain(worlds: list[GraphWorld]) -> None:
    rows = []
    for world in worlds:
        jobs = [partial(sample_tiles, world, layers, 8) for layers in (["height"], ["height", "top_block"])]
        rows.append((world.name, *map(nanoseconds, best_times(jobs, rounds=3))))
    print_table("Terrain at step 8, ns a sample", ["pack", "height", "height and top block"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(description="Time whole biome maps against FastNoiseLite.")
    parser.add_argument("pack", nargs="?", default=DEFAULT_PACK if DEFAULT_PACK.is_dir() else None)
    with tempfile.TemporaryDirectory() as scratch:
        packs = ("broad", parser.parse_args().pack, write_pack(Path(scratch) / "real size"))
        worlds = [viewer.open_world(pack) for pack in packs if pack]
    passed = [against_rival(worlds), against_itself(worlds[0])]
    terrain(worlds)
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
