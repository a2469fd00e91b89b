"""Writes an OmniGrid pack of the size and the habits of a real one, for other benchmarks to measure.

    python -m benchmarks.real_size FOLDER

It has 50 fields in 25 scripts, 10 competing biomes, 35 passes and 50 distinct noises. As in real packs, each
script repeats the climate that it needs, scales and salts are literals, and there are no loops or tables.
"""

import argparse
import json
import re
from pathlib import Path

# Every script gets its own copy of those that it calls. Each comes after all that it calls.
SHARED = {
    "clamp01(v)": "if v < 0 then return 0 end\n  if v > 1 then return 1 end\n  return v",
    "smooth(low, high, v)": "local t = clamp01((v - low) / (high - low))\n  return t * t * (3 - 2 * t)",
    "land()": "return 0.56 + 0.34 * noise2(0.0000065, 101) + 0.11 * noise2(0.000031, 102)"
    " + 0.04 * noise2(0.00017, 103)",
    "heat()": "return clamp01(0.5 + 0.38 * noise2(0.000024, 111) + 0.14 * noise2(0.00011, 112))",
    "rain()": "return clamp01(0.5 + 0.36 * noise2(0.000037, 121) + 0.16 * noise2(0.00019, 122))",
    "rugged()": "return clamp01(0.5 + 0.35 * noise2(0.00008, 131) + 0.15 * noise2(0.00034, 132))",
    "ranges()": "local fold = math.abs(noise2(0.000052, 141) + 0.2 * noise2(0.00041, 142))\n"
    "  return math.pow(math.max(0, 1 - fold), 2.4) * smooth(0.45, 0.7, land()) * (0.4 + 0.6 * rugged())",
    "river()": "local bend = 140 * noise2(0.0021, 151)\n"
    "  local course = math.abs(noise2(0.00023, 152, bend, -bend) + 0.05 * noise2(0.0037, 153))\n"
    "  return (1 - smooth(0.004, 0.03, course)) * (1 - smooth(0.3, 0.6, ranges()))",
    "lake()": "return smooth(0.62, 0.8, noise2(0.00062, 161) + 0.12 * noise2(0.0052, 162)) * rain()",
    "ground()": "local hills = 14 * noise2(0.0016, 171) + 6 * noise2(0.0047, 172)\n"
    "  local crags = math.pow(math.max(0, 1 - math.abs(noise2(0.0009, 174))), 1.7)\n"
    "  local height = 120 * (land() - 0.42) + hills * rugged() + 210 * ranges() * (0.5 + 0.5 * crags)\n"
    "  if height < -3 then return height end\n"
    "  return height - (height + 3) * math.max(river(), lake())",
}

# By script, what each of its fields returns.
FIELDS = {
    "temperature": {"temperature": "heat()"},
    "rainfall": {"rainfall": "rain()"},
    "continents": {"continentalness": "clamp01(land())", "coast": "1 - smooth(0.43, 0.46, land())"},
    "ruggedness": {"ruggedness": "rugged()", "boulder_density": "rugged() * ranges()"},
    "mountains": {"mountainness": "ranges()"},
    "surface": {"surface_height": "ground()"},
    "ocean": {
        "ocean_mask": "1 - smooth(0.38, 0.44, land())",
        "sea_level": "0",
        "deep_level": "-14",
        "kelp_density": "heat() * (1 - smooth(0.38, 0.44, land()))",
    },
    "rivers": {
        "river_mask": "river()",
        "river_level": "-1",
        "river_bank": "smooth(0.05, 0.3, river())",
        "river_bed_depth": "2 + math.floor(2 * river())",
    },
    "lakes": {"lake_mask": "lake()", "lake_level": "-1", "lake_shore": "smooth(0.02, 0.2, lake())"},
    "desert": {"desert_mask": "0.9 + 0.1 * noise2(0.00105, 201)", "sand_depth": "8 - 5 * rain()"},
    "badlands": {
        "badlands_mask": "math.pow(smooth(-0.4, 0.5, noise2(0.00046, 211)), 1.3) * smooth(0.5, 0.7, heat())",
        "strata": "math.abs(noise2(0.003, 212))",
    },
    "forest": {"forest_mask": "clamp01(0.7 + 0.3 * noise2(0.0008, 221) + 0.12 * noise2(0.0044, 222))"},
    "taiga": {"taiga_mask": "0.85 + 0.15 * noise2(0.0007, 231)", "podzol": "noise2(0.012, 232)"},
    "jungle": {"jungle_mask": "smooth(0.3, 0.7, rain()) * (0.8 + 0.2 * noise2(0.0012, 241))"},
    "swamp": {
        "swamp_mask": "smooth(-0.2, 0.4, noise2(0.00058, 251)) * (1 - smooth(0.55, 0.75, land()))",
        "mud": "rain() * (0.5 + 0.5 * noise2(0.012, 232))",
    },
    "tundra": {"tundra_mask": "1 - smooth(0.25, 0.45, heat())", "ice": "smooth(0.75, 0.85, 1 - heat())"},
    "alpine": {
        "alpine_mask": "smooth(0.3, 0.6, ranges()) * (0.8 + 0.2 * noise2(0.00073, 261))",
        "scree": "ranges() * (0.6 + 0.4 * noise2(0.015, 262))",
    },
    "lines": {
        "tree_line": "90 + 60 * heat() + 9 * noise2(0.006, 271)",
        "rock_line": "120 + 60 * heat() + 9 * noise2(0.006, 271)",
        "snow_line": "110 + 130 * heat()",
    },
    "soil": {"soil_depth": "3 + 3 * rain() * (1 - rugged())", "gravel": "noise2(0.015, 262) * rugged()"},
    "beaches": {"beach_level": "2 - 2 * rugged()", "shingle": "rugged() * (1 - smooth(0.43, 0.46, land()))"},
    "plants": {
        "tree_density": "rain() * clamp01(0.7 + 0.3 * noise2(0.0008, 221))",
        "grass_density": "math.min(rain(), 1 - ranges())",
        "flower_density": "smooth(0.3, 0.7, noise2(0.012, 232)) * heat()",
        "cactus_density": "math.max(0, heat() - rain())",
        "reed_density": "lake() + 0.5 * river()",
    },
    "bedrock": {"deep_rock_level": "-48 + 6 * noise2(0.01, 291)", "magma_level": "-200"},
    "caves": {"caves": "noise3(0.011, 0.024, 0.011, 301) + 0.2 * noise3(0.04, 0.05, 0.04, 302)"},
    "tunnels": {
        "tunnels": "1 - math.max(math.abs(noise3(0.008, 0.012, 0.008, 311)),"
        " math.abs(noise3(0.008, 0.012, 0.008, 312, 57, -31, 90)))"
    },
    "ores": {"ores": "noise3(0.09, 0.09, 0.09, 321)"},
}
VOLUMES = {"caves": 0.62, "tunnels": 0.95, "ores": 0.7}  # the 3D fields, and the value above which each acts

# Weight, sharpness, and for each rule its least and greatest value and its fade.
INLAND = {"continentalness": (0.44, 1, 0.05)}
LOWLAND = {**INLAND, "mountainness": (0, 0.4, 0.2)}
BIOMES = {
    "plains": (0.5, 1, LOWLAND),
    "ocean": (3, 2, {"continentalness": (0, 0.4, 0.05)}),
    "desert": (1.9, 1.6, {"temperature": (0.62, 1, 0.12), "rainfall": (0, 0.4, 0.14), **LOWLAND}),
    "badlands": (1.7, 1.8, {"rainfall": (0.25, 0.5, 0.1), "ruggedness": (0.5, 1, 0.15), **INLAND}),
    "forest": (1.4, 1.3, {"temperature": (0.4, 0.65, 0.12), "rainfall": (0.48, 1, 0.14), **LOWLAND}),
    "taiga": (1.5, 1.4, {"temperature": (0.22, 0.4, 0.1), "rainfall": (0.4, 1, 0.15), **INLAND}),
    "jungle": (2, 2.2, {"temperature": (0.66, 1, 0.1), "rainfall": (0.6, 1, 0.12), **LOWLAND}),
    "swamp": (2.1, 1.5, {"rainfall": (0.62, 1, 0.1), "ruggedness": (0, 0.4, 0.12), **LOWLAND}),
    "tundra": (1.6, 1.2, {"temperature": (0, 0.24, 0.1), **INLAND}),
    "alpine": (2.6, 1.7, {"mountainness": (0.5, 1, 0.2)}),
}
FALLBACK = "plains"
RELIEF = {
    "desert": {"ridgeAmplitude": 7},
    "badlands": {"islandAmplitude": 36},
    "swamp": {"heightMultiplier": 0.3},
    "alpine": {"ridgeAmplitude": 60, "ridgeSharpness": 2.3},
}


def script(fields):
    text = "".join(f"function {name}(seed)\n  return {value}\nend\n\n" for name, value in fields.items())
    for heading, body in reversed(SHARED.items()):
        if re.search(rf"\b{heading.partition('(')[0]}\(", text):
            text = f"local function {heading}\n  {body}\nend\n\n{text}"
    return text


def biome(name, weight, sharpness, rules):
    ranges = [
        {"field": field, "min": low, "max": high, "fade": fade} for field, (low, high, fade) in rules.items()
    ]
    return {
        "id": f"real:{name}",
        "displayName": name.title(),
        "surfaceBlock": "real:grass",
        "weight": weight,
        "selection": {"sharpness": sharpness, "fields": ranges},
        "terrain": RELIEF.get(name, {}),
        **({} if name == FALLBACK else {"terrainMaskField": f"{name}_mask"}),
    }


def fill(block, field, **keys):
    return {"type": "fill_below", "block": f"real:{block}", "field": field, **keys}


def layer(block, **keys):
    return {"type": "surface_layer", "block": f"real:{block}", "surfaceField": "surface_height", **keys}


def volume(block, field, **keys):
    return {"type": "volume", "block": block, "field": field, "condition": {"value": VOLUMES[field]}, **keys}


def where(field, least):
    return {"maskField": field, "maskCondition": {"op": "gt", "value": least}}


def inside(name):
    return {"biome": f"real:{name}", "biomeDominant": True}


def replacing(*blocks):
    return {"replaceBlocks": [f"real:{block}" for block in blocks]}


def passes():
    flood = {"bottomField": "surface_height", "bottomOffset": 1}
    return [
        fill("stone", "surface_height"),
        fill("deep_rock", "deep_rock_level", **replacing("stone")),
        fill("magma", "magma_level"),
        layer("dirt", thicknessField="soil_depth"),
        layer("grass"),
        layer("leaf_litter", **inside("forest")),
        layer("needles", **inside("taiga")),
        layer("podzol", **inside("taiga"), **where("podzol", 0.3)),
        layer("moss", **inside("jungle")),
        layer("peat", **inside("swamp"), thickness=2),
        layer("mud", **inside("swamp"), **where("mud", 0.45)),
        layer("lichen", **inside("tundra")),
        layer("sandstone", **inside("desert"), thickness=12),
        layer("sand", **inside("desert"), thicknessField="sand_depth"),
        layer("red_sand", **inside("badlands"), thickness=3),
        layer("terracotta", **inside("badlands"), **where("strata", 0.4), thickness=6),
        layer("turf", bottomField="tree_line", **replacing("grass", "needles")),
        layer("stone", bottomField="rock_line"),
        layer("scree", **where("scree", 0.55), thickness=2),
        layer("snow", bottomField="snow_line"),
        layer("gravel", **where("gravel", 0.42)),
        layer("silt", **inside("ocean"), thickness=4),
        layer("sand", **where("coast", 0.5), surfaceField="beach_level", bottomField="surface_height"),
        layer("gravel", **where("shingle", 0.6), **replacing("sand")),
        layer("sand", **where("river_bank", 0.5), thickness=2),
        layer("gravel", **where("river_mask", 0.7), thicknessField="river_bed_depth"),
        layer("clay", **where("lake_shore", 0.5), thickness=2),
        volume("real:ore", "ores", **replacing("deep_rock")),
        volume("core:air", "caves", **replacing("stone", "dirt", "grass", "scree")),
        volume("core:air", "tunnels", **replacing("stone", "deep_rock")),
        layer("water", **flood, **where("ocean_mask", 0.1), surfaceField="sea_level"),
        layer("deep_water", **flood, **where("ocean_mask", 0.1), surfaceField="deep_level"),
        layer("water", **flood, **where("river_mask", 0.5), surfaceField="river_level"),
        layer("water", **flood, **where("lake_mask", 0.3), surfaceField="lake_level"),
        layer("ice", **where("ice", 0.5), surfaceField="sea_level", **replacing("water")),
    ]


def documents():
    fields = [
        {
            "id": name,
            "dimension": "3d" if name in VOLUMES else "2d",
            "script": f"scripts/{file}.lua",
            "function": name,
            "salt": 1000,
        }
        for file, names in FIELDS.items()
        for name in names
    ]
    steps = [{"id": f"pass_{n}", "stage": "terrain", **step} for n, step in enumerate(passes())]
    blocks = dict.fromkeys(step["block"] for step in steps)
    return {
        "worldgen": {"seed": 1337, "fields": fields, "passes": steps},
        "stage": {"stages": [{"id": "terrain", "order": 0}]},
        "biomes": {"biomes": [biome(name, *row) for name, row in BIOMES.items()]},
        "blocks": {"blocks": [{"id": block, "displayName": block.partition(":")[2]} for block in blocks]},
        "resources": {"resources": []},
    }


def write_pack(folder: Path) -> Path:
    (folder / "scripts").mkdir(parents=True)
    for name, fields in FIELDS.items():
        (folder / "scripts" / f"{name}.lua").write_text(script(fields))
    for name, document in documents().items():
        (folder / f"{name}.json").write_text(json.dumps(document, indent=2))
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write an OmniGrid pack of real size.")
    parser.add_argument("folder", type=Path, help="a new folder")
    write_pack(parser.parse_args().folder)
