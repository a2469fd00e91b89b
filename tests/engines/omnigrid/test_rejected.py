"""What the engine refuses, what fails only when sampled, and what looks wrong but loads."""

import json
import math

import pytest

from tests.engines.omnigrid.packs import DELETE, SCRIPT, biome, block, field, step
from viewer.core.problems import InputError, Severity

FIELD, BASE, LAYER, VOLUME = "worldgen/fields/1", *(f"worldgen/passes/{index}" for index in range(3))
STAGE, BIOME, BLOCK = "stage/stages/0", "biomes/biomes/1", "blocks/blocks/2"
RULES = f"{BIOME}/selection/fields"


def layer(**keys):
    return step("dunes", "surface_layer", surfaceField="surface_height", **keys)


FATAL = [
    *((file, DELETE, "is missing") for file in ("worldgen", "stage", "biomes", "blocks")),
    ("stage", '{"stages": [', "ends too early"),
    ("stage", '{"stages" []}', "expecting ':'"),
    ("stage", '{"stages": [] // none\n}', "comments"),
    ("stage", '{"stages": [],\n}', "comma before '}'"),
    ("stage", '{"stages": NaN}', "NaN"),
    ("stage", "", "is empty"),
    ("stage", "[]", "must be an object"),
    ("stage", '{"stages": []}'.encode("utf-16"), "not UTF-8"),
    ("stage", '{"stages": "é"}'.encode("latin-1"), "not UTF-8"),
    *(
        (place, DELETE, f"{place.rpartition('/')[2]!r} is missing")
        for place in (
            *("worldgen/fields", "worldgen/passes", "stage/stages", "biomes/biomes", "blocks/blocks"),
            *(f"{FIELD}/{key}" for key in ("id", "dimension", "script")),
            *(f"{STAGE}/{key}" for key in ("id", "order")),
            *(f"{BASE}/{key}" for key in ("id", "type", "stage", "block", "field")),
            f"{VOLUME}/field",
            f"{LAYER}/surfaceField",
        )
    ),
    ("worldgen/seed", "7", "'seed' must be an integer, not \"7\""),
    ("worldgen/seed", 2**64, "'seed' must be less than"),
    (f"{BIOME}/weight", "2", "biome 't:heath': 'weight' must be a number"),
    (f"{BIOME}/weight", True, "must be a number"),
    (f"{BIOME}/id", "t:\ud800", "Unicode"),
    ("stage/stages", [0] * 1001, "has 1001 entries; the limit is 1000"),
    (f"{FIELD}/dimension", "4D", 'not "4D"'),
    (f"{BASE}/block", None, "'block' is missing"),
    (f"{BASE}/replaceTags", "hard", "must be a list"),
    (f"{BASE}/replaceTags", [None], "must be a string"),
    ("worldgen/fields/4", field("patch"), "field 'patch': 'id' is already used on line"),
    ("worldgen/passes/3", layer(), "already used"),
    ("stage/stages/1", {"id": "main", "order": 2}, "already used"),
    ("biomes/biomes/2", biome("heath", terrainMaskField="spots"), "already used"),
    ("blocks/blocks/3", block("rock"), "already used"),
    *((place, [], "must not be empty") for place in ("worldgen/fields", "worldgen/passes", "stage/stages")),
    *((f"{FIELD}/{key}", "", "must not be empty") for key in ("id", "script", "function")),
    *((f"{FIELD}/dimension", value, "must be '2d' or '3d'") for value in ("", "4d")),
    ("worldgen/surfaceField", "", "must not be empty"),
    ("worldgen/fields/0/id", "ground", "'surfaceField' names the unknown field 'surface_height'"),
    (f"{STAGE}/order", 1.5, "must be an integer"),
    (f"{BASE}/type", "fill", "must be 'fill_below'"),
    (f"{BASE}/stage", "mian", "unknown stage 'mian'; did you mean 'main'?"),
    (
        f"{LAYER}/block",
        "t:snad",
        "pass 'dunes': 'block' names the unknown block 't:snad'; did you mean 't:sand'",
    ),
    (f"{BASE}/biome", "t:moor", "unknown biome"),
    (f"{BASE}/replaceBlocks", ["t:mud"], "unknown block"),
    *(
        case
        for name, cause in (("nothing", "unknown field 'nothing'"), ("hollow", "but 'hollow' is 3D"))
        for case in (
            ("worldgen/surfaceField", name, cause),
            (f"{BASE}/field", name, cause),
            (BASE, step("cap", "surface", field=name), cause),
            *((f"{LAYER}/{key}Field", name, cause) for key in ("mask", "surface", "thickness", "bottom")),
            (f"{BIOME}/terrainMaskField", name, cause),
            (RULES, [{"field": name}], cause),
        )
    ),
    (BASE, step("cap", "surface"), "'field' is missing"),
    (f"{VOLUME}/field", "nothing", "unknown field"),
    (f"{VOLUME}/field", "patch", "must name a 3D field"),
    (LAYER, layer(bottomField="patch", thicknessField="spots"), "together with"),
    (f"{LAYER}/bottomOffset", 2, "needs a 'bottomField'"),
    (f"{LAYER}/thickness", 0.9, "at least 1"),
    (f"{LAYER}/maskCondition/op", "above", "must be 'always'"),
    (f"{LAYER}/maskCondition", {"op": "between", "value": 2}, "'max' (1) below 'value' (2)"),
    (f"{BIOME}/terrainMaskField", DELETE, "only one biome"),
    (BIOME, biome("heath", selection={"fields": [{"field": "patch"}]}), "only one biome"),
    (f"{BIOME}/selection", {"sharpness": 0, "fields": [{"field": "patch"}]}, "greater than 0"),
    (RULES, [{"min": 0}], "'selection.fields[0].field' is missing"),
    (RULES, [{"field": "patch", "min": 2}], "'max' (1) below 'min' (2)"),
    (RULES, [{"field": "patch", "max": -1}], "'max' (-1) below 'min' (0)"),
    (RULES, [{"field": "patch", "fade": -1}], "greater than or equal to 0"),
    *(
        (f"{BIOME}/terrain/{key}", value, f"'terrain.{key}' must be")
        for keys, values in (
            ("heightMultiplier detailMultiplier detailAmplitude ridgeAmplitude islandAmplitude", [-1]),
            ("detailScale ridgeScale islandScale", [0, 1.5]),
            ("ridgeSharpness islandSharpness", [0]),
            ("islandThreshold", [-1.1, 1.1]),
        )
        for key in keys.split()
        for value in values
    ),
]

REFUSED = [
    ("resources", DELETE, "is missing"),
    ("resources", "{", "ends too early"),
    ("resources/resources", DELETE, "'resources' is missing"),
    *(
        (f"{owner}/note", 1, "note' is not a known key")
        for owner in (
            *("worldgen", "stage", FIELD, BASE, f"{LAYER}/maskCondition", STAGE),
            *(BIOME, f"{BIOME}/selection", f"{BIOME}/terrain", BLOCK),
        )
    ),
    (f"{BASE}/mask_field", "patch", "did you mean 'maskField'"),
    (f"{BASE}/\ud800", 1, "is not a known key"),
    (f"{BASE}/priorty", 0, "did you mean 'priority'?"),
    (f"{BASE}/maskField", None, "must be a string, not null"),
    (f"{FIELD}/dimension", "2D", "must be '2d' or '3d'"),
    (f"{STAGE}/order", 1.0, "must be an integer"),
    (f"{VOLUME}/replaceTags/1", "hard", "repeats 'hard'"),
    (f"{VOLUME}/replaceTags/1", "", "must not be empty"),
    (f"{VOLUME}/replaceBlocks", ["t:rock", "t:rock"], "repeats"),
    (f"{VOLUME}/replaceBlocks", [""], "must not be empty"),
    (f"{BLOCK}/tags/1", "soft", "repeats"),
    (f"{BLOCK}/tags/1", "", "must not be empty"),
    *(("blocks/blocks/3", block("x") | {"id": name}, "namespace:name") for name in ("x", ":x", "a:b:c")),
    *((f"{owner}/displayName", DELETE, "'displayName' is missing") for owner in (BIOME, BLOCK)),
    (f"{BIOME}/surfaceBlock", DELETE, "'surfaceBlock' is missing"),
    *((f"{BIOME}/{key}", "t:mud", "unknown") for key in ("surfaceBlock", "fillerBlock", "resourceId")),
    *(
        (f"{BIOME}/{key}", 1.5, "less than or equal")
        for key in ("temperature", "rainfall", "continentalness")
    ),
    *((f"{BIOME}/{key}", 0, "greater than 0") for key in ("weight", "selection/sharpness")),
    ("blocks/blocks/0", DELETE, "no block 'core:air'"),
    *((f"{BLOCK}/color", color, "#RRGGBB") for color in ("#abc", "red", [0.5, 0, 0], [256, 0, 0], [1, 2])),
    ("fields.lua", "\ufeff" + SCRIPT, "mark"),
    ("fields.lua", "#!/usr/bin/lua\n" + SCRIPT, "#"),
]

ACCEPTED = [
    ("worldgen/seed", 5.9),
    (f"{BASE}/priority", 0.9),
    (f"{LAYER}/thickness", 1.9),
    (f"{LAYER}/surfaceOffset", -0.9),
    (f"{FIELD}/salt", -0.5),
    (f"{VOLUME}/replaceTags/1", "unused"),
    ("stage/stages/1", {"id": "unused", "order": 1}),
    (f"{BASE}/bottomField", "nothing"),
    (f"{BASE}/thickness", 0),
    (f"{LAYER}/field", "nothing"),
    (f"{BASE}/biome", ""),
    *((f"{file}/note", 1) for file in ("biomes", "blocks", "resources")),
    ("stage", '{"stages": 1, "stages": [{"id": "main", "order": 1}]}'),
    ("stage", '\ufeff{"stages": [{"id": "main", "order": 1}]}'),
    (f"{FIELD}/script", "./scripts/../fields.lua"),
    # The engine checks these, but they are no part of a map.
    (f"{BLOCK}/emission", 16),
    ("worldgen/anchorSets", [{"id": 1}]),
    ("worldgen/decorations", [{"block": "t:nothing"}]),
]


def digests(world):
    return {name: layer.digest for name, layer in world.layers.items()}


@pytest.mark.parametrize(("place", "value", "cause"), FATAL)
def test_a_pack_without_a_plain_meaning_is_an_error(pack, place, value, cause):
    with pytest.raises(InputError) as raised:
        pack.set(place, value).open()
    problem = raised.value.problem
    assert cause in problem.cause
    assert problem.file == f"{place.partition('/')[0]}.json"
    assert problem.line or problem.cause == "is missing"
    assert str(problem).encode()


@pytest.mark.parametrize(("place", "value", "cause"), REFUSED)
def test_a_plain_meaning_gives_the_same_map_and_a_refusal(pack, place, value, cause):
    clean = pack.open()
    pack.folder = pack.folder.with_name("changed")
    world = pack.set(place, value).open()
    (problem,) = world.problems
    assert problem.severity is Severity.REFUSED
    assert cause in problem.cause
    assert "engine" in problem.cause
    assert digests(world) == digests(clean)


@pytest.mark.parametrize(("place", "value"), ACCEPTED)
def test_what_only_looks_wrong_gives_the_same_map(pack, place, value):
    clean = pack.open()
    world = pack.set(place, value).open()
    assert not world.problems
    assert digests(world) == digests(clean)


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [(RULES, [{"field": "patch", "note": 1}], "not a known key"), (f"{BIOME}/id", "heath", "namespace:name")],
)
def test_refusals_in_changes_that_alter_the_map(pack, place, value, cause):
    (problem,) = pack.set(place, value).open().problems
    assert problem.severity is Severity.REFUSED
    assert cause in problem.cause


def test_an_error_names_the_line_of_the_value(pack):
    with pytest.raises(InputError) as raised:
        pack.set(f"{LAYER}/maskField", "sopts").open()
    lines = json.dumps(pack.files["worldgen.json"], indent=1).splitlines()
    assert "sopts" in lines[raised.value.problem.line - 1]


def test_a_misspelt_required_key_is_pointed_out(pack):
    with pytest.raises(InputError, match="'block' is missing; is it misspelt as 'blokc'"):
        pack.set(f"{BASE}/block", DELETE).set(f"{BASE}/blokc", "t:rock").open()


@pytest.mark.parametrize(
    "script",
    [
        DELETE,
        "function sample(seed) return 1 +  end",
        "error('no') function sample(seed) return 1 end",
        "local n = noise2(0.1, 1) function sample(seed) return 1 end",
        "local n = noise3(0.1, 0.1, 0.1, 1) function sample(seed) return 1 end",
        "require('other') function sample(seed) return 1 end",
        "function other(seed) return 1 end",
        "local function sample(seed) return 1 end",
        "while true do end",
        *(
            f"function sample(seed) return {result} end"
            for result in (
                *("", "nil", "true", "{}", "0/0", "1/0"),
                *("noise2(0, 1)", "noise2(1.5, 1)", "noise2(1e-19, 1)", "noise2(0.1)", "noise2(0.1, 1.5)"),
                *("noise2(0.1, 1, 1/0)", "noise2(0.1, 1, 0, 0/0)"),
                *("math.random()", "os.time()", "io.read()", "x + 1", "1 // 0"),
            )
        ),
    ],
)
def test_a_script_without_a_value_breaks_only_its_field(pack, script):
    clean = pack.open()
    pack.set("bad.lua", "").set("bad.lua", script).set(
        "worldgen/fields/4", field("bad", "sample", script="bad.lua")
    )
    world = pack.open()
    (problem,) = world.problems
    assert problem.severity is Severity.ERROR
    assert "bad.lua" in str(problem)
    assert world.broken == {"bad": problem}
    assert digests(world) == digests(clean)
    assert world.folder / "bad.lua" in world.files


def test_negative_seeds_and_salts_wrap(pack):
    negative = pack.set("worldgen/seed", -1).set(f"{FIELD}/salt", -2).open()
    wrapped = pack.set("worldgen/seed", 2**64 - 1).set(f"{FIELD}/salt", 2**64 - 2).open()
    assert negative.seed == 2**64 - 1
    assert digests(negative) == digests(wrapped) == digests(pack.open(seed=-1))
    assert digests(wrapped) != digests(pack.open(seed=2**64 - 2))


def test_without_biomes_the_height_is_the_surface_field(pack):
    values = pack.set("biomes/biomes", []).open().probe(3, 4)
    assert values["height"] == values["surface_height"]
    assert not [name for name in values if name.startswith(("biome", "weight:"))]


def test_when_every_biome_has_a_mask_a_fallback_is_added(pack):
    world = pack.set("biomes/biomes/0/terrainMaskField", "spots").open()
    assert world.layers["biome"].categories == ("t:meadow", "t:heath", "<implicit-default>")


def test_a_numeric_string_is_a_number(pack):
    assert pack.add_field("text", 'return "0.25"').open().probe(0, 0)["text"] == 0.25


def test_3d_noise_in_a_2d_field_is_taken_at_y_0_with_a_warning(pack):
    world = pack.add_field("flat", "return noise3(0.05, 0.11, 0.05, 4)").open()
    assert [problem.severity for problem in world.problems] == [Severity.WARNING]
    assert math.isclose(world.probe(7, 8, 50)["flat"], world.probe(7, 8, 0)["hollow"], abs_tol=1e-9)
