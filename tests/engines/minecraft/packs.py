"""Made-up data packs and saves."""

import gzip
import io
import json
import struct
import zipfile

from viewer.engines.minecraft.climate.model import AXES
from viewer.engines.minecraft.world import open_minecraft

SEED = 1337
ROUTER = ("temperature", "vegetation", "continents", "erosion", "depth", "ridges")
OVERWORLD = "data/minecraft/dimension/overworld.json"
TEMPERATURE = "data/minecraft/worldgen/noise/temperature.json"


def function_file(name):
    return f"data/demo/worldgen/density_function/{name}.json"


def noise_file(name):
    return f"data/demo/worldgen/noise/{name}.json"


def entry(biome, offset=0, **spans):
    return {"biome": biome, "parameters": {**dict.fromkeys(AXES, (-1, 1)), **spans, "offset": offset}}


def dimension(entries=None, settings="minecraft:overworld", **router):
    """With any router key, it has settings of its own, whose other functions are 0."""
    if router:
        settings = {
            "legacy_random_source": router.pop("legacy", False),
            "sea_level": 63,
            "noise": {"min_y": -64, "height": 384},
            "noise_router": dict.fromkeys(ROUTER, 0) | router,
        }
    source = {"type": "multi_noise", "biomes": entries or [entry("demo:only")]}
    return {"type": "overworld", "generator": {"type": "noise", "settings": settings, "biome_source": source}}


def _contents(files, about):
    files = {"pack.mcmeta": {"pack": {"pack_format": 61}, **about}, **files}
    texts = {
        path: each if isinstance(each, str | bytes) else json.dumps(each, indent=1)
        for path, each in files.items()
    }
    return {path: text.encode() if isinstance(text, str) else text for path, text in texts.items()}


def write_pack(folder, files, **about):
    for path, content in _contents(files, about).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def zipped(files, prefix="", **about):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in _contents(files, about).items():
            archive.writestr(prefix + path, content)
    return stream.getvalue()


def write_zip(path, files, prefix="", **about):
    path.write_bytes(zipped(files, prefix, **about))
    return path


def open_pack(folder, files, **about):
    return open_minecraft([write_pack(folder, files, **about)], SEED)


def _nbt(value):
    """Its tag, and its payload."""
    if isinstance(value, str):
        return 8, struct.pack(">H", len(value.encode())) + value.encode()
    if isinstance(value, int):
        return 4, struct.pack(">q", value)
    if isinstance(value, bytes):
        return 7, struct.pack(">I", len(value)) + value
    if isinstance(value, list):
        items = list(map(_nbt, value))
        return 9, struct.pack(">bI", items[0][0] if items else 0, len(items)) + b"".join(
            each for _, each in items
        )
    members = [(_nbt(key)[1], *_nbt(member)) for key, member in value.items()]
    return 10, b"".join(bytes([tag]) + key + payload for key, tag, payload in members) + b"\0"


def level(seed, version="1.20.1", enabled=("vanilla",), settings="minecraft:overworld"):
    source = {"type": "minecraft:multi_noise", "preset": "minecraft:overworld"}
    generator = {"type": "minecraft:noise", "settings": settings, "biome_source": source}
    data = {
        "Player": {"UUID": b"0123456789abcdef"},
        "Version": {"Name": version},
        "DataPacks": {"Enabled": list(enabled), "Disabled": []},
        "WorldGenSettings": {"seed": seed, "dimensions": {"minecraft:overworld": {"generator": generator}}},
    }
    return b"\x0a\0\0" + _nbt({"Data": data})[1]


def write_save(folder, content):
    folder.mkdir(exist_ok=True)
    (folder / "level.dat").write_bytes(gzip.compress(content))
    return folder
