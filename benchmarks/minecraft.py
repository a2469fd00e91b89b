"""Minecraft biome maps on one thread, against cubiomes on the vanilla world.

    python -m benchmarks.minecraft [--game JAR_OR_FOLDER [--pack DATA_PACK]]

Needs the `bench` extra. cubiomes leaves out the shift noise beyond 4 blocks a pixel; we leave out nothing.
"""

import argparse
import sys
from functools import partial

import cubiomes

from benchmarks.timing import best_times, print_table
from viewer.engines.minecraft.world import open_minecraft

SEED = 1337
SIDE = 256
CORNER = -4096
Y = 64
SURFACE_TARGETS = {4: 15, 16: 10, 64: 10, 256: 10}
OTHER_TARGETS = dict.fromkeys(SURFACE_TARGETS, 5)


def maps(game, pack):
    """Each with its title, world, layers, y and target ratios."""
    yield "surface, built in", open_minecraft(["minecraft:1.21.4"], SEED), ["biome"], None, SURFACE_TARGETS
    if game:
        world = open_minecraft([game], SEED)
        yield f"y = {Y}, game files", world, ["biome"], Y, OTHER_TARGETS
        yield "surface and ground, game files", world, ["biome", "height"], None, {}
    if pack:
        world = open_minecraft([game or "minecraft", pack], SEED)
        yield f"surface, {world.inputs.stack.names[-1]}", world, ["biome"], None, OTHER_TARGETS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", help="the game's jar, or its files as a data pack")
    parser.add_argument("--pack", help="a data pack to lay over it")
    arguments = parser.parse_args()
    rival = cubiomes.Generator(cubiomes.MCVersion.MC_1_21_4)
    rival.apply_seed(cubiomes.Dimension.DIM_OVERWORLD, SEED)
    cases, rows = list(maps(arguments.game, arguments.pack)), []
    for step in SURFACE_TARGETS:
        ours = [
            partial(world.sample, layers, CORNER, CORNER, SIDE, SIDE, step, y)
            for _, world, layers, y, _ in cases
        ]
        # High above the ground it gives the surface biomes. The better of two heights counts.
        theirs = [
            partial(rival.gen_biomes, *[CORNER // step] * 2, SIDE, SIDE, step, y // 4) for y in (Y, 316)
        ]
        *times, low, high = [1e9 * time / SIDE**2 for time in best_times([*ours, *theirs], rounds=4)]
        best = min(low, high)
        for (title, *_, targets), time in zip(cases, times, strict=True):
            rows.append((title, step, round(time), round(best), round(best / time, 1), targets.get(step, 0)))
    headings = ["map", "blocks a pixel", "ns a pixel", "cubiomes", "times faster", "target"]
    print_table("Biome maps", headings, [(*row[:-1], row[-1] or "") for row in sorted(rows)])
    return any(ratio < target for *_, ratio, target in rows)


if __name__ == "__main__":
    sys.exit(main())
