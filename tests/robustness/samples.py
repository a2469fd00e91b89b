"""A small, sound file of each text format."""

import json
from pathlib import Path

from tests.engines.minecraft.packs import OVERWORLD, TEMPERATURE, dimension, entry, function_file

FIXTURES = Path(__file__).parents[1] / "fixtures"
CLAIMS = """\
version = 1
mod = "Déserts salés"
region_weight = 4

[[claim]]
biome = "salt:flats"
color = "#f4e9ff"
weight = 10
temperature = [0.45, 1.0]
humidity = { min = -1.0, max = 0.2 }

[[claim]]
biome = "salt:dunes"
like = "desert"
boxes = [{ erosion = [0, 1] }, { weirdness = [-1, 0] }]

[[claim]]
biome = "salt:caverns"
tags = ["hot", "arid", "far_inland"]
depth = [0.2, 0.9]
"""
TARGETS = """\
version = 1

[[target]]
name = "Prés salés"
share = "0.1 < patch <= 0.5 and not biome == t:heath"
within = "spots > 0.2"
min = "5%"
max = 0.9

[[target]]
patches = "patch > 0.5"
smaller_than = 64
max = "1/3"

[[target]]
none = "patch > 2 or spots < -1"
"""
MARKS = """\
version = 1

[[intended]]
layer = "hauteur élevée"
kind = "wall"
size = 2.5
area = ["96", "64", "32", "32"]
cut_off = true
note = "La falaise, à garder"

[[intended]]
layer = "height"
kind = "wall"
size = 1
grid = "16+8"
"""
SCRIPT = """\
local WEIGHTS, NAMES = {0.5, 0.25, 1e-1}, {low = 1, ["high"] = 0x2}
local function clamp(v, low, ...) return math.max(low, math.min(v, select("#", ...))) end
function sample(seed)
  local sum, n = 0, noise2(0.01, seed % 7)
  for i, weight in ipairs(WEIGHTS) do sum = sum + weight * noise2(0.01 * 2 ^ i, i) end
  for i = 1, 3 do if sum > 0.5 then break elseif n < 0 then goto next end sum = sum * 1.5 ::next:: end
  repeat n = n / 2 until n < 0.25 or #NAMES ~= 0
  local name = ("%d-%s"):format(3 // 2, string.rep("ab", 2)):gsub("%a", "x"):sub(1, -2) .. 'é\\n'
  local ok, cell = pcall(math.floor, clamp(n, 0, nil) * 2)
  table.sort(WEIGHTS, function(a, b) return a > b end)
  return ok and WEIGHTS[cell + 1] + sum + (#name << 1 & 3) + tonumber("2") * math.sqrt(math.abs(n)) or -1
end
"""

_NOISE = {"type": "noise", "noise": "temperature", "xz_scale": 1, "y_scale": 0.5}
_POINTS = [{"location": at, "derivative": 1, "value": at / 2} for at in (-0.5, 0.5)]
_FUNCTION = {
    "type": "range_choice",
    "input": {"type": "y_clamped_gradient", "from_y": -64, "to_y": 320, "from_value": 1, "to_value": -1},
    "min_inclusive": 0,
    "max_exclusive": 1,
    "when_in_range": {"type": "spline", "spline": {"coordinate": _NOISE, "points": _POINTS}},
    "when_out_of_range": {
        "type": "mul",
        "argument1": {"type": "clamp", "input": {"type": "squeeze", "argument": _NOISE}, "min": 0, "max": 1},
        "argument2": {
            "type": "flat_cache",
            "argument": _NOISE
            | {"type": "shifted_noise", "shift_x": "shift_x", "shift_y": 0, "shift_z": "shift_z"},
        },
    },
}
_BIOMES = [entry("demo:cold", temperature=[-1, 0]), entry("demo:hot", 0.1, temperature={"min": 0, "max": 1})]
DATA_PACK = {
    name: json.dumps(content, indent=1, ensure_ascii=False)
    for name, content in {
        "pack.mcmeta": {
            "pack": {"pack_format": 61, "supported_formats": [48, 71], "description": "Prés salés"},
            "overlays": {"entries": [{"directory": "later", "formats": [1, 99]}]},
            "filter": {"block": [{"namespace": "other", "path": "x.*"}]},
            "seamscope:colors": {"demo:hot": "#ff8800"},
        },
        OVERWORLD: dimension(_BIOMES, temperature="demo:f"),
        function_file("f"): _FUNCTION,
        TEMPERATURE: {"firstOctave": -7, "amplitudes": [1, 0, 0.5]},
    }.items()
}
