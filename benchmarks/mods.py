"""How long allocation and diagnosis take at their stated sizes, against a limit of 10 s each."""

import tempfile
import time
from pathlib import Path

import numpy as np

import viewer
from benchmarks.timing import print_table
from viewer.engines.minecraft.mods.boxes import USUAL
from viewer.engines.minecraft.mods.diagnosis import diagnose
from viewer.engines.minecraft.mods.export import exported_files
from viewer.engines.minecraft.mods.shares import measure_shares
from viewer.engines.minecraft.mods.tags import TAGS
from viewer.engines.minecraft.world import MinecraftWorld

LIMIT = 10.0
MODS, CLAIMS_EACH, BOXES = 50, 4, 20_000


def random_place(random: np.random.Generator, world: MinecraftWorld) -> str:
    """A third each: like a vanilla biome, by tags, and by rough ranges."""
    kind = random.integers(3)
    if kind == 0:
        return f'like = "{random.choice(world.parameters.biome_ids)}"'
    if kind == 1:
        axes = ["temperature", "humidity", "erosion"][: random.integers(1, 4)]
        return (
            f"tags = {[str(random.choice([tag for tag in TAGS if TAGS[tag][0] == axis])) for axis in axes]}"
        )
    axes = ["temperature", "humidity", "continentalness", "erosion"][: random.integers(2, 5)]
    lows = random.uniform(-0.8, 0.4, len(axes))
    highs = lows + random.uniform(0.4, 0.9, len(axes))
    return "\n".join(
        f"{axis} = [{low:.2f}, {high:.2f}]" for axis, low, high in zip(axes, lows, highs, strict=True)
    )


def write_mods(folder: Path, world: MinecraftWorld, mods: int) -> None:
    random = np.random.default_rng(1)
    for mod in range(mods):
        claims = (
            f'[[claim]]\nbiome = "mod{mod}:biome{each}"\nweight = {random.integers(5, 21)}\n'
            f"{random_place(random, world)}\n"
            for each in range(CLAIMS_EACH)
        )
        (folder / f"mod{mod}.toml").write_text("version = 1\n" + "".join(claims))


def allocation_row(vanilla: MinecraftWorld, mods: int) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        write_mods(Path(folder), vanilla, mods)
        start = time.process_time()
        world = viewer.open_world(folder, remedy="allocate")
        shares = measure_shares(world)
        exported_files(world)
        taken = time.process_time() - start
    met = len(shares.claims) - len(shares.impossible)
    result = f"{met} met, {len(world.parameters):,} entries, {'stable' if shares.is_stable else 'balanced'}"
    return [
        f"allocate, check and export {mods * CLAIMS_EACH} claims",
        f"{taken:.1f}",
        f"{taken / LIMIT:.2f}",
        result,
    ]


def tiling(random: np.random.Generator) -> np.ndarray:
    """The surface, cut at random until there are enough boxes. A few are then lost, and a few grow."""
    boxes = [USUAL * [[1], [1], [1], [1], [0], [1]]]
    while len(boxes) < BOXES + 20:
        below = boxes.pop(0)
        above, axis = below.copy(), np.argmax(np.ptp(below, axis=1) * random.uniform(0.5, 1, 6))
        below[axis, 1] = above[axis, 0] = below[axis] @ random.dirichlet([8, 8]) // 100 * 100
        boxes += [below, above]
    kept = random.permutation(boxes)[:BOXES]
    kept[:200, 0, 1] += 1000
    return kept


def scattered(random: np.random.Generator) -> np.ndarray:
    lows = random.integers(-100, 70, (BOXES, 6)) * 100
    boxes = np.stack([lows, lows + random.integers(10, 60, (BOXES, 6)) * 100], axis=-1)
    boxes[:, 4] = 0
    return boxes


def diagnosis_row(vanilla: MinecraftWorld, title: str, boxes: np.ndarray) -> list[object]:
    biomes = [f"pack:biome{number % 150}" for number in range(BOXES)]
    start = time.process_time()
    found = diagnose(vanilla.with_parameters(vanilla.ranked(boxes, np.zeros(BOXES), biomes, "pack")))
    taken = time.process_time() - start
    return [f"diagnose {BOXES:,} boxes, {title}", f"{taken:.1f}", f"{taken / LIMIT:.2f}", found.verdict]


def main() -> None:
    vanilla, random = viewer.open_world("minecraft"), np.random.default_rng(2)
    diagnose(vanilla)  # loads the kernels
    rows = [allocation_row(vanilla, mods) for mods in (MODS, 5)]
    rows += [diagnosis_row(vanilla, each.__name__, each(random)) for each in (tiling, scattered)]
    print_table("Mod biomes", ("job", "seconds", "of the limit", "result"), rows)


if __name__ == "__main__":
    main()
