"""Small worlds for tests, whose values are known without the code under test."""

import json
from dataclasses import dataclass

import numpy as np

from viewer.core.files import replace_file
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Layer
from viewer.core.world import World


@dataclass(frozen=True, kw_only=True, eq=False)
class FormulaWorld(World):
    formula: object

    def _sample_grid(self, layers, xs, zs, y, precise):
        grid = self.formula(np.array(xs, object)[np.newaxis], np.array(zs, object)[:, np.newaxis])
        grid = np.broadcast_to(grid, (len(zs), len(xs)))
        return {layer.name: grid.astype(np.int16 if layer.categories else float) for layer in layers}

    def _sample_points(self, layers, xs, zs, y):
        values = self.formula(np.array(xs, object), np.array(zs, object))
        return {layer.name: np.broadcast_to(values, len(xs)).astype(float) for layer in layers}


def formula_world(formula, **layer):
    """One layer, `v`. The formula gets arrays of Python integers, so it is exact at any distance."""
    return FormulaWorld(
        name="formula",
        digest="",
        layers={"v": Layer("v", f"{formula!r} {layer}", **layer)},
        bounds=Area(-(10**62), -(10**62), 2 * 10**62, 2 * 10**62),
        grids=(GridLevel("chunk", 16, 16), GridLevel("group", 256, 256)),
        formula=formula,
    )


def write_pack(folder, **scripts):
    """A pack with flat ground and one 2D field, `<name>.lua`, for each function body given."""
    folder.mkdir(parents=True, exist_ok=True)
    scripts = {"surface_height": "return 3", **scripts}
    for name, body in scripts.items():
        write_field(folder, name, body)
    rock = {"id": "rock", "type": "fill_below", "stage": "all", "block": "t:rock", "field": "surface_height"}
    files = {
        "worldgen": {
            "fields": [{"id": name, "dimension": "2d", "script": f"{name}.lua"} for name in scripts],
            "passes": [rock],
        },
        "stage": {"stages": [{"id": "all", "order": 0}]},
        "biomes": {"biomes": []},
        "blocks": {"blocks": [{"id": block, "displayName": block} for block in ("core:air", "t:rock")]},
        "resources": {"resources": []},
    }
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content, indent=1))
    return folder


def write_field(folder, name, body):
    """Saved as editors do it, by renaming."""
    draft = folder / "draft"
    draft.write_text(f"function sample(seed)\n{body}\nend\n", encoding="utf-8")
    replace_file(draft, folder / f"{name}.lua")
