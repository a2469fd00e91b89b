"""Mods as they are shipped. What a library does is worked out with NumPy from the plain world's samples."""

import numpy as np
import pytest

import viewer
from tests.engines.minecraft.packs import dimension, entry, write_pack, write_zip, zipped
from tests.reference import REFERENCE
from viewer.engines.minecraft.climate.model import AXES
from viewer.engines.minecraft.mods.diagnosis import diagnose
from viewer.engines.minecraft.mods.shares import measure_shares
from viewer.engines.options import NeedsOption

GAME, HERE = "minecraft:1.21.4", {"dimension": "minecraft:overworld"}
OVERWORLD = "data/minecraft/dimension/overworld.json"
RIDGES = "minecraft:overworld/ridges"
MARKER = {"type": "lithostitched:wrapped_marker"}


def survey(world, *more):
    found = world.sample(["biome", *AXES, *more], -30_000, -30_000, 80, 80, 751, precise=True)
    return found | {"biome": np.array(world.layers["biome"].categories)[found["biome"]]}


@pytest.fixture(scope="module")
def plain():
    return survey(viewer.open_world(GAME), RIDGES)


def modded(tmp_path, files):
    return viewer.open_world([GAME, write_pack(tmp_path / "mod", files)])


def litho(folder, kind, name="a", **keys):
    return {f"data/x/lithostitched/{folder}/{name}.json": {"type": f"lithostitched:{kind}", **HERE, **keys}}


def injector(kind, name="a", **keys):
    return litho("biome_injector", kind, name, **keys)


def only(biome):
    return {OVERWORLD: dimension([entry(biome)])}


def inside(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


def test_the_sample_pack_freezes_the_world_and_replaces_its_plains():
    world = viewer.open_world(REFERENCE / "inputs" / "lithostitched")
    found = survey(world)
    assert (found["temperature"] == -1).all() and "minecraft:plains" not in found["biome"]
    assert not world.unread


def test_wrappers_apply_by_rising_priority(tmp_path, plain):
    def wrapper(name, priority, kind, number):
        function = {"type": kind, "argument1": MARKER, "argument2": number}
        keys = {"priority": priority, "target_function": RIDGES, "wrapper_function": function}
        return litho("worldgen_modifier", "wrap_density_function", name, **keys)

    found = survey(modded(tmp_path, wrapper("a", 2000, "mul", 0.5) | wrapper("b", 5, "add", 0.4)))
    np.testing.assert_allclose(found["weirdness"], (plain["weirdness"] + 0.4) / 2, atol=2e-4)


def test_injectors_apply_in_their_order(tmp_path, plain):
    hot, ridge = {"temperature": {"min_inclusive": 0.1}}, {RIDGES: [0, 0.3]}
    files = {
        "data/x/tags/worldgen/biome/open.json": {
            "values": ["plains", {"id": "x:swapped", "required": False}]
        },
        **injector("replace_fully", "a", targets=["minecraft:forest"], replacement="x:swapped"),
        **injector("replace_partially", "b", targets="#x:open", replacement="x:hot", parameters=hot),
        **injector(
            "replace_partially", "c", targets="plains", replacement="x:first", parameters=ridge, priority=1
        ),
        **injector("force_placement", "d", biome="x:forced", parameters={"erosion": [0.3, 0.4]}),
    }
    before = np.where(plain["biome"] == "minecraft:forest", "x:swapped", plain["biome"])
    expected = np.select(
        [
            (plain["erosion"] >= 0.3) & (plain["erosion"] <= 0.4),
            (before == "minecraft:plains") & (plain[RIDGES] >= 0) & (plain[RIDGES] <= 0.3),
            np.isin(before, ["minecraft:plains", "x:swapped"]) & (plain["temperature"] >= 0.1),
        ],
        ["x:forced", "x:first", "x:hot"],
        before,
    )
    world = modded(tmp_path, files)
    assert {"x:forced", "x:first", "x:hot", "x:swapped"} <= {*expected.flat} and not world.unread
    np.testing.assert_array_equal(survey(world)["biome"], expected)


@pytest.mark.slow
def test_additions_and_removals_are_drawn_and_diagnosed(tmp_path):
    box = entry("x:added", temperature=[0.2, 0.5], depth=0)
    placement = {
        "additions": [{**HERE, "biome": "y:added", "noise": box["parameters"]}],
        "removals": [{**HERE, "biome": "minecraft:taiga"}, {"dimension": "the_nether", "biome": "plains"}],
    }
    world = modded(
        tmp_path, injector("add_points", points=[box]) | {"data/y/biolith/biome_placement.json": placement}
    )
    ids = world.layers["biome"].categories
    assert {"x:added", "y:added", "minecraft:plains"} <= {*ids} and "minecraft:taiga" not in ids
    overlaps = [each for each in diagnose(world).findings if {*each.biomes} == {"x:added", "y:added"}]
    assert [each.packs for each in overlaps] == [("mod", "mod")] and not world.unread


@pytest.mark.slow
def test_a_terrablender_region_defers_to_vanilla_where_it_says_so(tmp_path, plain):
    mappings = [
        entry("x:hot", temperature=[0, 1]),
        entry("x:rival", temperature=[0.5, 1]),
        entry("terrablender:deferred_placeholder", temperature=[-1, 0]),
    ]
    region = {"name": "x:own", "type": "OVERWORLD", "weight": 10, "biomeMappings": mappings}
    world = modded(tmp_path, {"data/x/terrablender/region/own.json": region})
    found, heat = survey(world, "region"), plain["temperature"]
    is_own = found["region"] == 1
    assert 0.4 < is_own.mean() < 0.6 and (found["biome"][is_own & (heat > 0) & (heat < 0.5)] == "x:hot").all()
    np.testing.assert_array_equal(found["biome"][~is_own | (heat < 0)], plain["biome"][~is_own | (heat < 0)])
    assert any({*each.biomes} == {"x:hot", "x:rival"} for each in diagnose(world).findings)


@pytest.mark.parametrize(
    "files",
    [
        injector("replace_fully", targets="#minecraft:is_ocean", replacement="x:a"),
        injector(
            "replace_fully", targets="plains", replacement="x:a", predicate={"type": "lithostitched:not"}
        ),
        injector("replace_partially", targets="plains", replacement="x:a", parameters={}, region="x:r"),
        injector("force_placement", biome="x:a", parameters={"x:missing": [0, 1]}),
        litho("worldgen_modifier", "wrap_noise_router", target="temprature", wrapper_function=1),
        {"data/x/terrablender/region/a.json": {"type": "OVERWORLD ", "weight": 1, "biomeMappings": []}},
        litho(
            "worldgen_modifier", "wrap_noise_router", target="erosion", wrapper_function={"type": "x:fast"}
        ),
        {
            "data/x/biolith/biome_placement.json": {
                "replacements": [{**HERE, "target": "plains", "biome": "x:a"}]
            }
        },
    ],
)
def test_what_cannot_be_followed_is_named_and_changes_nothing(tmp_path, plain, files):
    world = modded(tmp_path, files)
    assert [problem.file for problem in world.unread] == [f"mod/{path}" for path in files]
    np.testing.assert_array_equal(survey(world)["biome"], plain["biome"])


@pytest.mark.slow
def test_what_two_biomes_of_a_pack_both_hold_is_taken_from_vanilla_once(tmp_path):
    boxes = [entry(name, temperature=[0, 1], depth=0) for name in ("x:a", "x:b", "x:c")]
    pack = write_pack(tmp_path / "pack", {OVERWORLD: dimension(boxes)})
    shares = measure_shares(viewer.open_world(pack, merge=True, remedy="allocate"))
    assert shares.vanilla == pytest.approx(0.5, abs=0.05)


def test_the_pack_that_is_named_after_its_mod_is_switched_on(tmp_path):
    files = {
        "fabric.mod.json": {"id": "peaks", "depends": {"minecraft": "~1.21.1"}},
        **inside("resourcepacks/peaks", only("x:main")),
        "resourcepacks/extra.zip": zipped(only("x:extra")),
    }
    jar = write_zip(tmp_path / "Peaks-2.4.jar", files, pack={"pack_format": 34})
    world = viewer.open_world(jar)
    assert (world.probe(0, 0)["biome"], world.version) == ("x:main", "1.21.1")
    assert [problem.file for problem in world.unread] == ["Peaks-2.4.jar/resourcepacks/extra.zip"]
    chosen = viewer.open_world(jar, inner_pack=("extra",))
    assert chosen.probe(0, 0)["biome"] == "x:extra" and not chosen.unread
    assert viewer.open_world(jar, inner_pack=("none",)).probe(0, 0)["biome"].startswith("minecraft:")
    with pytest.raises(viewer.InputError, match="did you mean 'extra'"):
        viewer.open_world(jar, inner_pack=("extras",))


def test_choosing_in_one_mod_leaves_the_pack_of_another_on(tmp_path):
    peaks = {"fabric.mod.json": {"id": "peaks"}, **inside("resourcepacks/peaks", only("x:main"))}
    other = {"data/y/tags/worldgen/biome/a.json": {"values": []}}
    other |= inside("resourcepacks/calm", {"data/y/worldgen/density_function/a.json": "0"})
    jars = [GAME, write_zip(tmp_path / "peaks.jar", peaks), write_zip(tmp_path / "other.jar", other)]
    assert viewer.open_world(jars, inner_pack=("calm",)).layers["biome"].categories == ("x:main",)
    assert "x:main" not in viewer.open_world(jars, inner_pack=("calm", "none")).layers["biome"].categories
    unread = viewer.open_world(jars, inner_pack=("peaks",)).unread
    assert [problem.file for problem in unread] == ["other.jar/resourcepacks/calm"]


@pytest.mark.parametrize("stray", ["desktop.ini", "Thumbs.db", "old.jar.disabled"])
def test_a_folder_of_mods_opens_with_what_systems_and_launchers_leave_in_it(tmp_path, stray):
    write_zip(tmp_path / "mod.jar", only("x:main"))
    (tmp_path / stray).write_text("")
    world = viewer.open_world(tmp_path)
    assert world.layers["biome"].categories == ("x:main",) and not world.unread


def test_several_inner_packs_of_a_mod_without_data_are_a_question(tmp_path):
    jar = write_zip(tmp_path / "mod.jar", inside("packs/a", only("x:a")) | inside("packs/b", only("x:b")))
    with pytest.raises(NeedsOption, match="--inner-pack a or --inner-pack b"):
        viewer.open_world(jar)


def test_a_checkout_opens_on_the_dimension_that_it_adds(tmp_path):
    biomes = [entry("x:frozen_waste", temperature=[-1, 0]), entry("x:gronglewood_forest", temperature=[0, 1])]
    write_pack(tmp_path / "common/src/generated/resources", {"data/x/dimension/deep.json": dimension(biomes)})
    (tmp_path / "common/src/generated/resources/pack.mcmeta").write_text(
        '{"pack": {"pack_format": ${format}}}'
    )
    (tmp_path / "gradle.properties").write_text("org.gradle.daemon=false\nminecraft_version = 1.20.1\n")
    world = viewer.open_world(tmp_path)
    assert (world.dimension, world.version) == ("x:deep", "1.20.1")
    ice, forest = world.layers["biome"].category_colors
    assert np.argmax(ice) == 2 and np.argmax(forest) == 1
    assert viewer.open_world(tmp_path, dimension="overworld").dimension == "minecraft:overworld"
