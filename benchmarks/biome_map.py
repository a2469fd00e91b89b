"""Whole biome maps against FastNoiseLite computing only their noises.

    python -m benchmarks.biome_map [PACK]

Needs the `bench` extra. Exits with 1 if a required ratio is missed.
"""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, NoiseType

import viewer
from benchmarks.timing import best_times, print_table
from viewer.expr.graph import walk
from viewer.kernels.ops import Op
from viewer.sources.graph_world import GraphWorld

SIDE = 256
CORNERS = [(-2, -1), (0, 0), (3, -5), (7, 4)]  # in tiles
SAMPLES = len(CORNERS) * SIDE**2
DEFAULT_PACK = Path(__file__).resolve().parents[2] / "shared" / "conformance" / "omnigrid" / "competition"
AIMS = {1: 4, 16: 4, 4096: 1}
REQUIRED_STEP, REQUIRED_RATIO = 16, 2
REQUIRED_GAIN = 1.7
FAR = 10**40


def sample_tiles(world: GraphWorld, layers: list[str], step: int, origin: int = 0) -> None:
    for i, j in CORNERS:
        world.sample(layers, origin + i * SIDE * step, origin + j * SIDE * step, SIDE, SIDE, step)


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
            tiles = [((pixels + np.c_[list(at)] * SIDE) * step).astype(np.float32, "C") for at in CORNERS]
            jobs = [partial(sample_tiles, world, ["biome"], step), partial(generate, generators, tiles)]
            ours, theirs = best_times(jobs)
            passed &= step != REQUIRED_STEP or theirs / ours >= REQUIRED_RATIO
            times = nanoseconds(ours), nanoseconds(theirs)
            rows.append((world.name, len(generators), step, *times, f"{theirs / ours:.1f}×", f"{aim}×"))
    title = f"Biome map, one thread, ns a sample (at least {REQUIRED_RATIO}× at step {REQUIRED_STEP})"
    print_table(title, ["pack", "noises", "step", "ours", "FastNoiseLite", "faster", "aim"], rows)
    return passed


def against_itself(world: GraphWorld) -> bool:
    def in_pool(workers: int) -> None:
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(lambda _: sample_tiles(world, ["biome"], 16), range(8)))

    one, two = best_times([partial(in_pool, 1), partial(in_pool, 2)], clock=time.perf_counter)
    rows = [("two workers against one, speed", f"{one / two:.2f}×", f"at least {REQUIRED_GAIN}×")]
    for step in (16, 4096):
        near, far = best_times([partial(sample_tiles, world, ["biome"], step, at) for at in (0, FAR)])
        rows.append((f"1e40 against the origin, time at step {step}", f"{far / near:.2f}×", "at most 1.1×"))
    (view,) = best_times([partial(sample_tiles, world, ["height", "top_block"], 8)])
    rows.append(("height and top block at step 8", f"{nanoseconds(view)} ns a sample", ""))
    print_table(world.name, ["measure", "result", "aim"], rows)
    return one / two >= REQUIRED_GAIN


def main() -> int:
    parser = argparse.ArgumentParser(description="Time whole biome maps against FastNoiseLite.")
    parser.add_argument("pack", nargs="?", default=DEFAULT_PACK if DEFAULT_PACK.is_dir() else None)
    worlds = [viewer.open_world(name) for name in ("broad", parser.parse_args().pack) if name]
    return 0 if all([against_rival(worlds), against_itself(worlds[0])]) else 1


if __name__ == "__main__":
    sys.exit(main())
