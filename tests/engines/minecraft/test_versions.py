"""Which version a world has, and what a dimension without a surface shows."""

import json

import pytest

from tests.engines.minecraft.packs import OVERWORLD, TEMPERATURE, dimension, entry, open_pack, write_pack
from viewer.app.loading import load
from viewer.core.editing import with_knobs
from viewer.core.layer import Role
from viewer.core.problems import InputError
from viewer.core.progress import silent
from viewer.core.stored import as_plain, parse_plain
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.minecraft.packs.versions import version_named
from viewer.engines.minecraft.world import open_minecraft
from viewer.engines.source import Source

OLD_NOISE, NEW_NOISE = {"firstOctave": -7, "amplitudes": [1]}, {"base_octave": -7}


@pytest.mark.parametrize(("text", "name"), [("26.1.2", "26.1.2"), ("26.3.1", "26.3"), ("26.3-rc-1", "26.3")])
def test_names_of_versions(text, name):
    assert version_named(text).name == name


@pytest.mark.parametrize(
    ("about", "files", "version"),
    [
        ({"pack_format": 61}, {}, "26.3"),
        ({"pack_format": 61}, {TEMPERATURE: OLD_NOISE}, "1.21.11"),
        ({"min_format": 107, "max_format": [107, 1]}, {OVERWORLD: dimension()}, "26.2"),
        ({"pack_format": 61, "supported_formats": [48, 130]}, {OVERWORLD: dimension()}, "26.3"),
        ({}, {TEMPERATURE: OLD_NOISE}, "1.21.11"),
        ({}, {TEMPERATURE: NEW_NOISE}, "26.3"),
    ],
)
def test_plain_minecraft_is_the_newest_version_that_its_packs_suit(tmp_path, about, files, version):
    assert open_minecraft(["minecraft", write_pack(tmp_path, files, pack=about)]).version == version


def test_a_pack_from_the_future_is_refused_or_else_named_as_unread(tmp_path):
    pack = write_pack(tmp_path / "new", {TEMPERATURE: NEW_NOISE}, pack={"min_format": 130, "max_format": 130})
    with pytest.raises(InputError, match="130 is newer") as refusal:
        open_minecraft(["minecraft", pack])
    assert "game version" not in str(refusal.value)
    assert [each.file for each in open_minecraft([pack], options=MinecraftOptions("26.3")).unread] == ["new"]


def test_empty_overlays_are_none(tmp_path):
    assert open_pack(tmp_path, {}, overlays={}, **{"fabric:overlays": {}}).version == "1.21.4"


@pytest.mark.parametrize("location", ["minecraft", "desert-mods"])
def test_a_stored_source_keeps_the_version_that_it_showed(location):
    new = as_plain(Source((location,)))
    assert new["minecraft"]["newest_version"] == "26.3"
    assert parse_plain(Source, new) == Source((location,))
    del new["minecraft"]["newest_version"]
    old = parse_plain(Source, new)
    assert old.open().version == parse_plain(Source, as_plain(old)).open().version == "1.21.11"


def test_older_sources_of_other_worlds_gain_nothing(tmp_path):
    for location in ("broad", "minecraft:1.18"):
        assert parse_plain(Source, {"locations": [location]}) == Source((location,))
    (tmp_path / "flat.raw").write_bytes(bytes(2 * 64 * 64))
    stored = parse_plain(Source, {"locations": [str(tmp_path / "flat.raw")]})
    assert load(stored, silent).source == Source(stored.locations)


@pytest.mark.parametrize(
    ("version", "digest"),
    [
        ("1.18", "16c994bfc4795e1544f076ae879a99c8"),
        ("1.18.2", "9654d7d7192ea0242d55a6d3db4453eb"),
        ("1.21.11", "610b99a8f2b6b87a86de2ccf4de011bc"),
    ],
)
def test_the_built_in_world_has_the_digest_that_views_of_0_2_0_hold(version, digest):
    assert open_minecraft([f"minecraft:{version}"]).digest == digest


def test_a_noise_knob_has_one_id_in_every_version_and_is_saved_as_that_version_spells_it():
    old, new = (
        with_knobs(
            open_minecraft([name]),
            {"noise/temperature.firstOctave": -8, "overworld/continents.xz_scale": 0.5},
        )
        for name in ("minecraft:26.2", "minecraft")
    )
    assert json.loads(new.data_pack("mine")[TEMPERATURE])["base_octave"] == -8
    for axis in ("temperature", "continentalness"):
        assert new.probe(900, 700)[axis] == pytest.approx(old.probe(900, 700)[axis], abs=2e-4)


def test_another_seed_is_the_world_opened_with_it():
    edited = with_knobs(open_minecraft(["minecraft"], 1), {"overworld/continents.xz_scale": 0.5})
    fresh = open_minecraft(["minecraft"], -2, edits=edited.inputs.edits)
    assert edited.reseeded(-2).probe(50, 70, 9) == fresh.probe(50, 70, 9) != edited.probe(50, 70, 9)
    assert edited.reseeded(-2).layers == fresh.layers


def test_a_dimension_whose_depth_is_never_0_shows_a_slice_and_says_so(tmp_path):
    depth = {
        "type": "range_choice",
        "input": "y",
        "min_inclusive": 0,
        "max_exclusive": 32,
        "when_in_range": 2,
        "when_out_of_range": -2,
    }
    biomes = [entry("demo:low", depth=2), entry("demo:nowhere", depth=0), entry("demo:high", depth=-2)]
    world = open_pack(tmp_path, {OVERWORLD: dimension(biomes, depth=depth)})
    assert (world.surface_name, world.probe(0, 0)["biome"], world.probe(0, 0, 9)["biome"]) == (
        "y 72",
        "demo:high",
        "demo:low",
    )
    assert Role.HEIGHT not in world.roles
    assert "y 72" in str(world.details_at(0, 0))


def test_a_fixed_source_is_one_biome_everywhere(tmp_path):
    definition = dimension()
    definition["generator"]["biome_source"] = {"type": "fixed", "biome": "demo:moon"}
    world = open_pack(tmp_path, {OVERWORLD: definition})
    assert world.layers["biome"].categories == ("demo:moon",)
    assert not world.sample(["block_biome"], step=999, y=-60)["block_biome"].any()
    assert world.reading(0, 0).runner_up is None
