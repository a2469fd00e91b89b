"""A save and packs that stand in for the reader's own. Nothing in them comes from the game's files."""

import shutil

import numpy as np
from scipy.ndimage import binary_dilation, gaussian_filter

import viewer
from tests.engines.minecraft.mods.claims import renamed, write_pack
from tests.engines.minecraft.saves import writing as w

GAME, SEED, OLD_SEED = "minecraft:1.21.4", 35, 48
SEA = 62
NAMES = [*w.NAMES, "sand"]
SAND = NAMES.index("sand")
_LEVELS = (-60, -20, 20, 64, 100, 200)  # where a save's biomes are compared with its seed's
_BOTTOM, _TOP = -64, 224


def _has(names, word):
    return np.char.find(names, word) >= 0


class _Land:
    """The ground, trees and biomes of a square of chunks around the origin."""

    def __init__(self, seed, reach, rise=0):
        world, random = viewer.open_world(GAME, seed=seed), np.random.default_rng(seed)
        self.reach, corner, side = reach, -16 * reach, 32 * reach
        smooth = gaussian_filter(world.sample(["height"], corner, corner, side, side, 1)["height"], 3)
        bumps = sum(gaussian_filter(random.normal(size=(side, side)), size) * size**1.7 for size in (3, 8))
        self.ground = np.rint(smooth + rise + 0.15 * bumps).astype(int)
        ids = np.array(world.layers["biome"].categories)
        cells = (world.sample(["biome"], corner, corner, side // 4, side // 4, 4, y) for y in _LEVELS)
        self.biomes = [ids[each["biome"]] for each in cells]
        surface = self.biomes[4].repeat(4, 0).repeat(4, 1)
        self.is_sandy = (self.ground <= SEA + 1) | _has(surface, "desert") | _has(surface, "badlands")
        density = np.select([self.is_sandy, _has(surface, "forest")], [0, 0.022], 0.001)
        trunks = random.random((side, side)) < density
        self.trees = binary_dilation(trunks, iterations=2)

    def _part(self, values, cx, cz, side):
        return values[(cz + self.reach) * side :, (cx + self.reach) * side :][:side, :side]

    def blocks(self, cx, cz, bottom):
        ground, trees, sand = (
            self._part(each, cx, cz, 16) for each in (self.ground, self.trees, self.is_sandy)
        )
        ys = np.arange(bottom, _TOP)[:, None, None]
        soil = np.where(sand, SAND, w.GRASS)
        cases = [ys < ground, ys == ground, ys <= SEA, trees & (ys == ground + 4)]
        return np.select(cases, [w.STONE, soil, w.WATER, w.LEAVES], w.AIR)

    def cells(self, cx, cz):
        cells = np.full(((_TOP - _BOTTOM) // 4, 4, 4), "minecraft:plains", "U40")
        for y, biomes in zip(_LEVELS, self.biomes, strict=True):
            cells[(y - _BOTTOM) // 4 :] = self._part(biomes, cx, cz, 4)
        return cells


def write_save(folder, reach=6):
    """A world that was begun in 1.16 and explored further in 1.21.4, with a wall between the two."""
    new, old, chunks = _Land(SEED, reach), _Land(OLD_SEED, reach, rise=18), {}
    for cx, cz in w.square(2 * reach, -reach):
        distance, angle = np.hypot(cx + 0.5, cz + 0.5) / reach, np.arctan2(cz, cx)
        if np.hypot(cx + 0.2 * reach, 1.2 * cz) < 0.36 * reach:
            chunks[cx, cz] = w.chunk(cx, cz, old.blocks(cx, cz, 0), w.V1_16, "desert", names=NAMES)
        elif distance < 0.88 + 0.08 * np.sin(3 * angle) + 0.04 * np.cos(7 * angle):
            blocks = new.blocks(cx, cz, _BOTTOM)
            chunks[cx, cz] = w.chunk(cx, cz, blocks, biomes=new.cells(cx, cz), names=NAMES, bottom=_BOTTOM)
    w.write_regions(folder / "region", chunks)
    return w.write_level(folder, SEED)


def write_zip(path, old, new):
    """A data pack that puts the biome `new` wherever the game has `old`."""
    pack = write_pack(path.with_suffix(""), viewer.open_world(GAME).parameters, renamed(old, new))
    shutil.make_archive(pack, "zip", pack)
    shutil.rmtree(pack)
    return path


def write_packs(folder):
    """The packs that the guides name."""
    write_zip(folder / "a.zip", "minecraft:desert", "dunes:red_dunes")
    write_zip(folder / "b.zip", "minecraft:swamp", "fens:reed_beds")
    write_zip(folder / "new-pack.zip", "minecraft:forest", "woods:old_oaks")
