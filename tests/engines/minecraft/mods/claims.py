"""Claims for tests, and checks that share nothing with the code under test."""

import json

import numpy as np

import viewer
from viewer.engines.minecraft.climate.model import AXES

FLAT = [0, 1, 2, 3, 5]


def write_mod(folder, name, *claims, **top):
    lines = ["version = 1", *(f"{key} = {json.dumps(value)}" for key, value in top.items())]
    for claim in claims:
        lines += ["[[claim]]", *(f"{key} = {json.dumps(value)}" for key, value in claim.items())]
    (path := folder / f"{name}.toml").write_text("\n".join(lines) + "\n")
    return path


def random_claim(random, biome):
    claim = {"biome": biome, "weight": int(random.integers(3, 30))}
    for axis in random.choice(FLAT, random.integers(1, 4), replace=False):
        low = round(random.uniform(-0.8, 0.2), 2)
        claim[AXES[axis]] = [low, round(low + random.uniform(0.5, 1), 2)]
    return claim


def write_pack(folder, parameters, change):
    """A data pack with this list, after `change` has had its way with the entries."""
    entries = [
        {"biome": parameters.biome(entry), "parameters": dict(zip(AXES, spans, strict=True)) | {"offset": 0}}
        for entry, spans in enumerate(((parameters.boxes + 0.1 * np.sign(parameters.boxes)) / 10000).tolist())
    ]
    source = {"type": "minecraft:multi_noise", "biomes": change(entries)}
    generator = {"type": "minecraft:noise", "settings": "minecraft:overworld", "biome_source": source}
    (file := folder / "data/minecraft/dimension/overworld.json").parent.mkdir(parents=True)
    file.write_text(json.dumps({"type": "minecraft:overworld", "generator": generator}))
    (folder / "pack.mcmeta").write_text('{"pack": {"pack_format": 94, "description": ""}}')
    return folder


def renamed(old, new):
    return lambda entries: [each | {"biome": new} if each["biome"] == old else each for each in entries]


def allocated(*files, **options):
    return viewer.open_world(list(files), remedy="allocate", **options)


def survey(world, *layers, side=256):
    """Biome ids, and more layers, at places far apart."""
    samples = world.sample(["biome", *layers], -500_000, -500_000, side, side, 3001)
    samples["biome"] = np.array(world.layer("biome").categories)[samples["biome"]]
    return samples


def covering(boxes, points):
    """For each point, how many boxes hold it."""
    inside = np.ones((len(points), len(boxes)), bool)
    for axis in range(6):
        inside &= (boxes[:, axis, 0] <= points[:, axis, None]) & (points[:, axis, None] <= boxes[:, axis, 1])
    return inside.sum(axis=1)


def volume(boxes):
    return np.ptp(boxes[:, FLAT], axis=2).astype(object).prod(axis=1).sum()
