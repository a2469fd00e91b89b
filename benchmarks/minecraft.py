"""Minecraft biome maps on one thread, against cubiomes on the vanilla world.

    python -m benchmarks.minecraft [--game JAR_OR_FOLDER [--pack DATA_PACK]]

Needs the `bench` extra. cubiomes leaves out the shift noise beyond 4 blocks a pixel; we leave out nothing.
"""

import argparse
import itertools
import sys
from functools import partial

import cubiomes

from benchmarks.timing import best_times, print_table
from viewer.engines.minecraft.world import open_minecraft

SEED = 1337
SIDE = 256
CORNER = -4096
Y = 64
SURFACE_TARGETS = dict.fromkeys((4, 16, 64, 256), 15)
NEW_SEED_MS = 2
OTHER_TARGETS = dict.fromkeys(SURFACE_TARGETS, 5)


def maps(game, pack):
    """Each with its title, world, layers, y and target ratios."""
    yield "surface, built in", open_minecraft(["minecraft:1.21.4"], SEED), ["biome"], None, SURFACE_TARGETS
    newest = open_minecraft(["minecraft"], SEED)
    yield f"surface, built in, {newest.version}", newest, ["biome"], None, SURFACE_TARGETS
    yield f"surface and ground, {newest.version}", newest, ["biome", "height"], None, {}
    if game:
        world = open_minecraft([game], SEED)
        yield f"y = {Y}, game files", world, ["biome"], Y, OTHER_TARGETS
        yield "surface and ground, game files", world, ["biome", "height"], None, {}
    if pack:
        world = open_minecraft([game or "minecraft", pack], SEED)
        yield f"surface, {world.inputs.stack.names[-1]}", world, ["biome"], None, OTHER_TARGETS


def new_seed_time():
    """In milliseconds: all that a seed costs up to its first sample, noise tables included."""
    world, seeds = open_minecraft(["minecraft"], SEED), itertools.count()
    (time,) = best_times([lambda: world.reseeded(next(seeds)).sample(["biome"], 0, 0, 1, 1, 4)], rounds=30)
    return 1e3 * time


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", help="the game's jar, or its files as a data pack")
    parser.add_argument("--pack", help="a data pack to lay over it")
    arguments = parser.parse_args()
    peer = cubiomes.Generator(cubiomes.MCVersion.MC_1_21_4)
    peer.apply_seed(cubiomes.Dimension.DIM_OVERWORLD, SEED)
    cases, rows = list(maps(arguments.game, arguments.pack)), []
    for step in SURFACE_TARGETS:
        ours = [
            partial(world.sample, layers, CORNER, CORNER, SIDE, SIDE, step, y)
            for _, world, layers, y, _ in cases
        ]
        # High above the ground it gives the surface biomes. The better of two heights counts.
        theirs = [partial(peer.gen_biomes, *[CORNER // step] * 2, SIDE, SIDE, step, y // 4) for y in (Y, 316)]
        *times, low, high = [1e9 * time / SIDE**2 for time in best_times([*ours, *theirs], rounds=4)]
        best = min(low, high)
        for (title, *_, targets), time in zip(cases, times, strict=True):
            rows.append((title, step, round(time), round(best), round(best / time, 1), targets.get(step, 0)))
    headings = ["map", "blocks a pixel", "ns a pixel", "cubiomes", "times faster", "target"]
    print_table("Biome maps", headings, [(*row[:-1], row[-1] or "") for row in sorted(rows)])
    seed_time = new_seed_time()
    print(f"A new seed takes {seed_time:.2f} ms; the target is {NEW_SEED_MS}.")
    return seed_time > NEW_SEED_MS or any(ratio < target for *_, ratio, target in rows)


if __name__ == "__main__":
    sys.exit(main())
