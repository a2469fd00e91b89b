"""Reads damaged chunks. Run as a program with Numba's bounds checks on, it checks the kernels."""

import random
import sys
from pathlib import Path

import numpy as np

import viewer
from tests.engines.minecraft.saves import writing as w

_EXTREMES = [
    b"\xff\xff\xff\xff",
    b"\x7f\xff\xff\xff",
    b"\x80\0\0\0",
    b"\0\0\0\0",
    b"\x09\x09\0\0",
    b"\0\0\x10\x01",
]


def originals():
    blocks = np.random.default_rng(1).integers(len(w.NAMES), size=(32, 16, 16))
    blocks[16:] *= blocks[16:] == w.LEAVES
    biomes = np.random.default_rng(1).choice(list(w.BIOME_NUMBERS), (8, 4, 4))
    versions = (w.V1_12, w.V1_13, w.V1_15, w.V1_16, w.V1_18, w.V26_3, w.V26_4)
    return [w.nbt(w.chunk(0, 0, blocks, version, biomes)) for version in versions]


def mutated(content, draw):
    """Most changes fall just after a tag's name, since most bytes are arrays, where any value is sound."""
    content = bytearray(content)
    keys = (
        b"alette",
        b"data",
        b"Block",
        b"ections",
        b"iomes",
        b"Name",
        b"Y",
        b"Data",
        b"tatus",
        b"Pos",
        b"Version",
    )
    for _ in range(draw.randint(1, 3)):
        near = content.find(draw.choice(keys), draw.choice([0, len(content) // 2]))
        at = max(near, 0) + draw.randint(-4, 14) if draw.random() < 0.8 else draw.randrange(len(content) + 1)
        new = draw.choice([draw.choice(_EXTREMES), bytes([draw.randrange(14)]), draw.randbytes(1), b""])
        content[at : None if draw.random() < 0.05 else at + max(len(new), 1)] = new
    return bytes(content)


def read_all(folder):
    world = viewer.open_world(folder)
    world.sample(world.layers, 0, 0, 128, 128, 4)
    world.sampler.block_section(range(0, 512, 4), range(0, 512, 4), range(-17, 40, 5))
    return world


def fuzz(folder, seed):
    """Returns how many chunks stayed readable, of 1,024. The first is sound, and must stay so."""
    draw, sound = random.Random(seed), originals()
    stored = {place: mutated(draw.choice(sound), draw) for place in w.square(32)} | {(0, 0): sound[4]}
    world = read_all(w.write_regions(folder / str(seed) / draw.choice(["", "DIM-1"]) / "region", stored))
    assert world.probe(0, 0)["saved:status"] == "full"
    statuses = world.sample(["saved:status"], 0, 0, 32, 32, 16)["saved:status"]
    return int((statuses != world.layers["saved:status"].categories.index("damaged")).sum())


if __name__ == "__main__":
    print(*(fuzz(Path(sys.argv[1]), seed) for seed in range(int(sys.argv[2]))))
