"""A small valid pack that tests change and write out."""

import json

from viewer.engines.omnigrid.world import open_pack

SCRIPT = """\
function ground(seed) return 6 + 9 * noise2(0.01, 1) end
function patch(seed)
  local base = noise2(0.02, 2)
  return 0.5 + 0.8 * base
end
function spots(seed) return 0.5 + 0.5 * noise2(0.03, 3) end
function hollow(seed) return noise3(0.05, 0.11, 0.05, 4) end
"""
DELETE = object()


def field(name, function=None, dimension="2d", script="fields.lua"):
    return {"id": name, "dimension": dimension, "script": script, "function": function or name}


def biome(name, **keys):
    return {"id": f"t:{name}", "displayName": name.title(), "surfaceBlock": "t:rock", **keys}


def block(name, *tags):
    return {"id": f"t:{name}", "displayName": name.title(), "tags": list(tags)}


def step(name, kind, block="t:rock", **keys):
    return {"id": name, "type": kind, "stage": "main", "block": block, **keys}


class Pack:
    """`files` holds JSON values, text or bytes, by path."""

    def __init__(self, folder):
        self.folder = folder
        self.files = {
            "worldgen.json": {
                "seed": 5,
                "fields": [
                    field("surface_height", "ground"),
                    field("patch"),
                    field("spots"),
                    field("hollow", dimension="3d"),
                ],
                "passes": [
                    step("base", "fill_below", field="surface_height"),
                    step(
                        "dunes", "surface_layer", "t:sand", surfaceField="surface_height", maskField="spots"
                    ),
                    step("holes", "volume", "core:air", field="hollow", replaceTags=["hard"]),
                ],
            },
            "stage.json": {"stages": [{"id": "main", "order": 1}]},
            "biomes.json": {"biomes": [biome("meadow"), biome("heath", terrainMaskField="patch")]},
            "blocks.json": {
                "blocks": [
                    {"id": "core:air", "displayName": "Air"},
                    block("rock", "hard"),
                    block("sand", "soft"),
                ]
            },
            "resources.json": {"resources": []},
            "fields.lua": SCRIPT,
        }

    def set(self, place, value):
        """`place` is like "worldgen/passes/0/block". One past the end of a list appends."""
        file, *keys = (int(key) if key.isdigit() else key for key in place.split("/"))
        owner, last = self.files, file if "." in file else f"{file}.json"
        for key in keys:
            owner, last = owner[last] if isinstance(owner, list) else owner.setdefault(last, {}), key
        if value is DELETE:
            del owner[last]
        elif isinstance(owner, list):
            owner[last : last + 1] = [value]
        else:
            owner[last] = value
        return self

    def add_field(self, name, body):
        script = f"extra{len(self.files)}.lua"
        self.files[script] = f"function sample(seed)\n{body}\nend\n"
        self.files["worldgen.json"]["fields"].append(field(name, "sample", script=script))
        return self

    def write(self):
        self.folder.mkdir(exist_ok=True)
        for name, content in self.files.items():
            text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
            (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return self.folder

    def open(self, **options):
        return open_pack(self.write(), **options)
