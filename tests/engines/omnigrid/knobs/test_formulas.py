"""Which numbers of a script are knobs, what they are called and what they reach."""

import pytest

from tests.engines.omnigrid.packs import field
from viewer.core.editing import KnobKind, with_knobs


def script_knobs(pack, script):
    pack.files["own.lua"] = script
    world = pack.set("worldgen/fields/4", field("own", "sample", script="own.lua")).open()
    assert "own" in world.layers, world.problems
    return world, [knob for knob in world.knobs().values() if knob.spots[0].file == "own.lua"]


def changed_layers(before, after):
    return {name for name, layer in before.layers.items() if after.layers[name].digest != layer.digest}


def test_titles_come_from_the_code(pack):
    _, knobs = script_knobs(
        pack,
        """local GAIN = 1
        function sample(seed)
          local T = noise2(0.004, 612)
          local hot = (T - 0.56) / 0.38
          return hot * GAIN
        end""",
    )
    assert {knob.id: knob.title for knob in knobs} == {
        "own.GAIN": "GAIN",
        "own.noise612": "T: scale of noise 612",
        "own.hot.1": "hot: threshold on T",
        "own.hot.2": "hot: span of T",
    }
    scale, divisor = knobs[1], knobs[3]
    assert scale.kind is KnobKind.NOISE and scale.logarithmic and 0 < scale.low < 0.004 < scale.high <= 1
    assert divisor.low > 0


@pytest.mark.parametrize(
    ("formula", "parts"),
    [
        ("0.75 + 0.25 * noise2(0.02, 604)", ["base level", "strength of noise 604", "scale of noise 604"]),
        ("(a * b) ^ 0.65", ["exponent of a × b"]),
        ("(a + b + 4) ^ 3 / (7)", ["added to a", "exponent", "divisor"]),
        ("(0.6 - a - b) / 0.25", ["threshold on a", "span of a"]),
        ("ramp(math.abs(a), 0.2, 0.7)", ["“low” of ramp on a", "“high” of ramp on a"]),
        ("math.min(0.8, math.max(a, 0.3))", ["upper limit", "lower limit"]),
        ("a >= 0.4 and b or a", ["threshold on a"]),
        ("0.3 * a + 0.4 * a", ["strength of a", "strength of a (2)"]),
    ],
)
def test_a_bare_number_is_titled_by_its_part(pack, formula, parts):
    _, knobs = script_knobs(
        pack,
        f"""local function ramp(v, low, high) return (v - low) / (high - low) end
        function sample(seed)
          local a, b = noise2(0.004, 1), noise2(0.004, 2)
          local sand = {formula}
          return sand
        end""",
    )
    assert [knob.title for knob in knobs[2:]] == [f"sand: {part}" for part in parts]


@pytest.mark.parametrize(
    ("body", "values"),
    [
        ("return noise2(0.01, 7) / 2 + 0.5", [0.01]),
        ("return 0.5 + 0.5 * noise2(0.01, 7)", [0.01]),
        ("return (0.5 * noise2(0.01, 7) + 0.5 * noise2(0.02, 8) + 1) / 2", [0.5, 0.01, 0.5, 0.02]),
        ("return 1 - math.max(0, math.min(1, 2 * noise2(0.01, 7)))", [2, 0.01]),
        ("local t = noise2(0.01, 7) return t * t * (3 - 2 * t)", [0.01]),
        ("local t = noise2(0.01, 7) if t < 0 then return 0 end return t - 0.5", [0.01, 0.5]),
        ("local SALT = 40 return noise2(0.01, SALT + 2) * 9", [0.01, 9]),
        ("local s = 0 for i = 1, 4 do s = s + 0.3 * noise2(0.01, 20 + i) end return s", [0.3, 0.01]),
        ("local t = {0.25, 8} return t[2] * noise2(0.01, 7) + t[1]", [0.25, 8, 0.01]),
        ("local o = {scale = 0.01, salt = 7, gain = 4} return o.gain * noise2(o.scale, o.salt)", [0.01, 4]),
        ("local function n(s, k) return noise2(s, k + 1) end return n(0.01, 7) * 4", [0.01, 4]),
        ("local function c(v) return v * v * (3 - 2 * v) / 2 end return c(noise2(0.01, 7))", [0.01]),
        ("local function hot(v) return (v - 0.5) / 0.3 end return hot(noise2(0.01, 7))", [0.5, 0.3, 0.01]),
        ("local unused = function() return 0.7 end return -4 -- 0.9", [-4]),
        ("return 1", [1]),
    ],
)
def test_scaffolding_is_no_knob(pack, body, values):
    _, knobs = script_knobs(pack, f"function sample(seed) {body}\nend")
    assert [knob.value for knob in knobs] == values


def test_copies_of_a_noise_are_one_knob(pack):
    pack.add_field("direct", "return noise2(0.007, 61)")
    pack.add_field("helped", "local function n(s, k) return noise2(s, k + 1) end return n(7e-3, 60)")
    pack.add_field("other_salt", "return noise2(0.007, 62)")
    pack.add_field("other_field", "return noise2(0.007, 61)").set("worldgen/fields/7/salt", 3)
    knobs = [knob for knob in pack.open().knobs().values() if knob.value == 0.007]
    assert [knob.layers for knob in knobs] == [{"direct", "helped"}, {"other_salt"}, {"other_field"}]
    assert len(knobs[0].spots) == 2


def test_the_climate_and_its_copies(classic):
    climate = {knob.value: knob for knob in classic.knobs().values() if knob.shapes_climate}
    assert climate.keys() == {0.00058, 0.00066, 0.00034, 0.00047, 0.58, 0.42}
    copies = sum(text.count("0.58 * ") for text in classic.texts.values())
    assert len(climate[0.58].spots) == copies > 1
    turned = with_knobs(classic, {climate[0.58].id: 0.7, climate[0.00047].id: 0.002})
    digests = [turned.layers[name].digest for name in ("mountain_mask", "desert_mask.relief")]
    assert digests[0] == digests[1] != classic.layers["mountain_mask"].digest


def test_layers_are_exactly_those_that_change(classic):
    for knob in list(classic.knobs().values())[::5]:
        if knob.kind is not KnobKind.TERRAIN:
            turned = with_knobs(classic, {knob.id: knob.low if knob.whole else (knob.value + knob.high) / 2})
            changed = changed_layers(classic, turned)  # a pass that only swaps blocks leaves their y alone
            assert changed <= knob.layers <= changed | {"top_y"}, knob.id


@pytest.mark.parametrize(
    "body",
    [
        "local n = noise2(0.015, 9) if n > 0.3 then return 0.2 end local late = n * 0.4 return late",
        "local t = {} local function put(v) t.v = v end put(0.3) local a = t.v return a * noise2(0.015, 9)",
        "local g = 0.1 local function set(v) g = v return 0.6 end local a = set(0.3) return g",
        "local s = 0.1 while true do s = s * 1.5 if s > 0.4 then break end end return s",
        "local function part(v) local inner = v * 0.3 return inner end return part(noise2(0.015, 9) + 0.2)",
        "local t = {a = {b = 0.3}} local u = t.a u.b = u.b + 0.2 for _, v in pairs(t.a) do return v end",
        "local function all(...) return math.max(...) end return all(0.3, noise2(0.015, 9))",
    ],
)
def test_no_changed_layer_is_missed(pack, body):
    world, knobs = script_knobs(pack, f"function sample(seed) {body} end")
    assert len(knobs) >= 2
    for knob in knobs:
        assert changed_layers(world, with_knobs(world, {knob.id: knob.value * 1.7})) <= knob.layers, knob.id


def test_a_broken_script_leaves_the_other_knobs(pack):
    world = pack.add_field("broken", "return 0.3 +").open()
    assert {knob.spots[0].file for knob in world.knobs().values()} == {
        "fields.lua",
        "worldgen.json",
        "biomes.json",
    }


@pytest.mark.parametrize(
    "start",
    ["local s = '--[['", "global = true", "-- größe\r\nlocal s = [[\r\né 0.9]]", "\ufeff#!lua 0.9\n"],
)
def test_any_valid_script_has_its_knobs(pack, start):
    world, knobs = script_knobs(pack, f"{start} function sample() return -0.25 * noise2(0.015, 9) end")
    spots = [knob.spots[0] for knob in knobs]
    assert [world.texts["own.lua"][spot.start : spot.stop] for spot in spots] == ["-0.25", "0.015"]
    assert {spot.line for spot in spots} == {1 + start.count("\n")}
