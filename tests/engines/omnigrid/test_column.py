"""The top block against a column that is built block by block."""

import math
import operator
import random

import numpy as np
import pytest

from tests.engines.omnigrid.packs import block, field, step

TAGS = {"core:air": [], "t:rock": ["hard"], "t:sand": ["soft"], "t:clay": ["soft", "hard"], "t:ice": []}
LEVELS = ["surface_height", "level", "low"]
STAGES = {"late": 2, "main": 1, "also": 1}
YS = range(-40, 41)
XS, ZS = list(range(0, 1200, 30)), list(range(0, -680, -17))


def random_pass(rng, name):
    kind = rng.choice(["fill_below", "surface", "surface_layer", "surface_layer", "volume"])
    keys = {
        "stage": rng.choice(list(STAGES)),
        "priority": rng.randint(0, 2),
        "surfaceOffset": rng.randint(-3, 3),
    }

    def condition(low, high):
        value = rng.uniform(low, high)
        return {
            "op": rng.choice(["always", "gt", "gte", "lt", "lte", "between"]),
            "value": value,
            "max": high,
        }

    if kind == "volume":
        keys |= {"field": "hollow", "condition": condition(-0.5, 0.5)}
    elif kind == "surface_layer":
        bottom = {"bottomField": rng.choice(LEVELS), "bottomOffset": rng.randint(-3, 3)}
        keys |= rng.choice(
            [bottom, {"thickness": rng.randint(1, 5)}, {"thicknessField": rng.choice(LEVELS[1:])}]
        )
        keys["surfaceField"] = rng.choice(LEVELS)
    else:
        keys["field"] = rng.choice(LEVELS)
    if rng.random() < 0.5:
        mask, span = rng.choice([("spots", (0.3, 0.7)), ("surface_height", (0, 10))])
        keys |= {"maskField": mask, "maskCondition": condition(*span)}
    if rng.random() < 0.3:
        keys |= {"biome": rng.choice(["t:meadow", "t:heath"]), "biomeCondition": condition(0.1, 0.8)}
        keys["biomeDominant"] = rng.random() < 0.5
    keys["replaceBlocks"] = rng.sample(list(TAGS), rng.choice([0, 0, 1, 3]))
    keys["replaceTags"] = rng.sample(["hard", "soft"], rng.choice([0, 0, 1]))
    return step(name, kind, rng.choice(["core:air", *TAGS]), **keys)


def meets(value, condition):
    if condition["op"] in ("always", "between"):
        return condition["op"] == "always" or condition["value"] <= value <= condition["max"]
    return getattr(operator, condition["op"].replace("te", "e"))(value, condition["value"])


def is_enabled(entry, values):
    if "maskField" in entry and not meets(values[entry["maskField"]], entry["maskCondition"]):
        return False
    if "biome" not in entry:
        return True
    weight = values[f"weight:{entry['biome']}"]
    beaten = any(other > weight for name, other in values.items() if name.startswith("weight:"))
    return meets(weight, entry["biomeCondition"]) and not (entry["biomeDominant"] and beaten)


def extent(entry, values, hollow):
    """The ys that the pass covers, and its top if that counts for the search."""
    if entry["type"] == "volume":
        return [y for y in YS if meets(hollow[y], entry["condition"])], []
    top = math.floor(values[entry.get("field") or entry["surfaceField"]])
    if entry["type"] == "fill_below":
        return range(YS[0], top + 1), [top]
    top += entry["surfaceOffset"]
    if "bottomField" in entry:
        return range(math.floor(values[entry["bottomField"]]) + entry["bottomOffset"], top + 1), [top]
    depth = (
        math.floor(values[entry["thicknessField"]])
        if "thicknessField" in entry
        else entry.get("thickness", 1)
    )
    return range(top - depth + 1, top + 1), [top] if depth > 0 else []


def built_top(passes, values, hollow):
    """The top block and its y, or None if the part of the column that is built is all air."""
    column, starts = dict.fromkeys(YS, "core:air"), [math.floor(values["surface_height"])]
    for stage in sorted(STAGES, key=STAGES.get):
        for entry in sorted((p for p in passes if p["stage"] == stage), key=lambda p: p["priority"]):
            if not is_enabled(entry, values):
                continue
            covered, top = extent(entry, values, hollow)
            starts += top
            blocks, tags = entry["replaceBlocks"], entry["replaceTags"]
            for y in covered:
                if not blocks + tags or column[y] in blocks or set(tags) & set(TAGS[column[y]]):
                    column[y] = entry["block"]
    return next(((column[y], y) for y in range(max(starts), YS[0] - 1, -1) if column[y] != "core:air"), None)


@pytest.mark.parametrize("seed", range(120))
def test_generated_passes(pack, seed):
    rng = random.Random(seed)
    passes = [random_pass(rng, f"p{index}") for index in range(rng.randint(1, 12))]
    pack.add_field("level", "return 4 + 12 * noise2(0.013, 7)").add_field("low", "return 5 * noise2(0.04, 8)")
    arms = "noise3(0.05, 0.11, 0.05, 4), noise3(0.03, 0.02, 0.03, 5), math.sqrt(noise2(0.02, 6)) - 0.5"
    if seed % 3:  # the last arm is often NaN, which Lua drops
        pack.set("hollow.lua", f"function sample() return math.{('max', 'min')[seed % 3 - 1]}({arms}) end")
        pack.set("worldgen/fields/3", field("hollow", "sample", script="hollow.lua") | {"dimension": "3d"})
    pack.set("blocks/blocks/3", block("clay", "soft", "hard")).set("blocks/blocks/4", block("ice"))
    pack.set("stage/stages", [{"id": name, "order": order} for name, order in STAGES.items()])
    world = pack.set("worldgen/passes", passes).open()
    found = world.sample_points(world.layers, XS, ZS)
    found["surface_height"] = found["height"]
    hollows = {y: world.sample_points(["hollow"], XS, ZS, y)["hollow"] for y in YS}
    for index in range(len(XS)):
        values = {name: array[index] for name, array in found.items()}
        if expected := built_top(passes, values, {y: hollows[y][index] for y in YS}):
            assert (world.layers["top_block"].categories[values["top_block"]], values["top_y"]) == expected
        else:
            assert not values["top_y"] >= YS[0]


@pytest.mark.parametrize(("depth", "found"), [(1023, True), (1024, False)])
def test_the_search_ends_1024_blocks_below_the_highest_top(pack, depth, found):
    pack.add_field("sky", "return 100").add_field("floor", f"return {100 - depth}")
    passes = [step("void", "surface", "core:air", field="sky"), step("rock", "fill_below", field="floor")]
    values = pack.set("worldgen/passes", passes).open().probe(0, 0)
    assert values["top_block"] == ("t:rock" if found else None)
    np.testing.assert_equal(values["top_y"], 100 - depth if found else np.nan)


def test_a_3d_field_without_a_value_leaves_no_top_block(pack):
    pack.set("bad.lua", "function sample() return math.sqrt(noise3(0.05, 0.05, 0.05, 1)) end")
    pack.set("worldgen/fields/4", field("bad", "sample", script="bad.lua") | {"dimension": "3d"})
    passes = [
        step("rock", "fill_below", field="surface_height"),
        step("ore", "volume", "t:sand", field="bad"),
    ]
    values = pack.set("worldgen/passes", passes).open().sample_points(["bad", "top_y"], XS, ZS)
    assert 0 < np.isnan(values["bad"]).sum() < len(XS)
    np.testing.assert_array_equal(np.isnan(values["top_y"]), np.isnan(values["bad"]))
