import os
import sys
import zipfile
from pathlib import Path

import pytest

from tests.engines.minecraft.packs import (
    OVERWORLD,
    SEED,
    dimension,
    entry,
    function_file,
    level,
    write_pack,
    write_save,
    write_zip,
    zipped,
)
from viewer.core.problems import InputError
from viewer.engines.minecraft.locations import is_minecraft
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.minecraft.packs.launcher import game_jars, game_saves
from viewer.engines.minecraft.world import open_minecraft

WARM = {OVERWORLD: dimension(temperature="demo:heat"), function_file("heat"): 0.25}


def heat(*locations, **options):
    return open_minecraft(locations, SEED, MinecraftOptions(**options)).probe(0, 0)["temperature"]


def test_folders_zips_and_jars_with_or_without_wrapping(tmp_path):
    folder = write_pack(tmp_path / "wrap é" / "my pack", WARM)
    forms = [
        folder,
        folder.parent,
        folder / "pack.mcmeta",
        write_zip(tmp_path / "plain.zip", WARM),
        write_zip(tmp_path / "wrapped.ZIP", WARM, "my pack/"),
        write_zip(tmp_path / "mod.jar", {"META-INF/jars/inner.jar": zipped(WARM)}),
    ]
    assert all(map(is_minecraft, [*forms, "minecraft", "minecraft:1.18"]))
    assert [heat(form) for form in forms] == [0.25] * len(forms)
    assert not any(map(is_minecraft, [tmp_path / "nothing", folder / "data" / "demo", "broad", "x" * 5000]))
    assert folder / function_file("heat") in open_minecraft([folder]).files


def test_comments_marks_and_line_ends_do_not_matter(tmp_path):
    text = '\ufeff// heat\r\n{ # a\r\n"type": "constant", /* "argument": 1, */ '
    text += '"url": "a//b", "argument": 0.25}'
    assert heat(write_pack(tmp_path, WARM | {function_file("heat"): text})) == 0.25


def test_the_highest_file_wins_and_lost_lists_are_known(tmp_path):
    low = write_pack(tmp_path / "low", WARM)
    high = write_pack(
        tmp_path / "high",
        {OVERWORLD: dimension([entry("demo:new")], temperature="demo:heat"), function_file("heat"): 0.5},
    )
    assert (heat(low, high), heat(high, low)) == (0.5, 0.25)
    world = open_minecraft(["minecraft", low, high])
    assert world.inputs.stack.names == ("minecraft", "low", "high")
    assert [(each.pack, each.biome_ids) for each in world.pack_parameters()] == [
        ("low", ("demo:only",)),
        ("high", ("demo:new",)),
    ]


@pytest.mark.parametrize(
    ("version", "wanted"), [("1.20.1", 0.25), ("1.20.2", 0.5), ("1.21", 0.75), ("1.21.9", 1)]
)
def test_overlays_follow_the_games_version(tmp_path, version, wanted):
    entries = [
        {"directory": "a", "formats": [18, 48]},
        {"directory": "b", "formats": {"min_inclusive": 48, "max_inclusive": 61}},
        {"directory": "c", "min_format": [88, 0], "max_format": 94},
        {"directory": "absent", "formats": 18},
    ]
    files = {
        f"{folder}/{function_file('heat')}": value
        for folder, value in zip("abc", (0.5, 0.75, 1), strict=True)
    }
    for pack in (
        write_pack(tmp_path / "p", WARM | files, overlays={"entries": entries}),
        write_zip(tmp_path / "p.zip", WARM | files, overlays={"entries": entries}),
    ):
        assert heat(pack, game_version=version) == wanted


def test_a_filter_hides_lower_files(tmp_path):
    rules = [{"namespace": "mine.*", "path": "^dimension/"}, {"path": "(.*)*(.*)*(.*)*(.*)*(.*)*!"}]
    assert (
        heat(write_pack(tmp_path / "low", WARM), write_pack(tmp_path / "high", {}, filter={"block": rules}))
        == 0.7629
    )


def test_the_lowest_sets_the_version(tmp_path):
    pack = write_pack(tmp_path / "pack", {}, pack={"pack_format": 15})
    jar = write_zip(tmp_path / "game.jar", {"version.json": {"name": "1.19.2", "world_version": 3120}})
    versions = [open_minecraft(stack).version for stack in ([pack], [jar, pack], ["minecraft:1.18", pack])]
    assert versions == ["1.20.1", "1.19.2", "1.18"]


def test_any_dimension_can_be_chosen(tmp_path):
    pack = write_pack(tmp_path, {"data/demo/dimension/sky.json": dimension(temperature=0.5)})
    assert open_minecraft([pack]).definition.others == (
        "minecraft:overworld",
        "minecraft:the_nether",
        "demo:sky",
    )
    assert heat(pack, dimension="demo:sky") == 0.5


def test_in_1_18_a_dimensions_own_seed_rules(tmp_path):
    definition = dimension()
    definition["generator"]["seed"] = SEED
    world = open_minecraft(["minecraft:1.18.2", write_pack(tmp_path, {OVERWORLD: definition})], 5)
    assert world.probe(0, 0)["temperature"] == 0.7629
    assert "own seed" in world.problems[0].cause


def test_a_save_gives_its_seed_version_preset_and_packs(tmp_path):
    enabled = ["vanilla", "file/b.zip", "file/a", "mod:biomes", "file/../../outside"]
    save = write_save(tmp_path / "save", level(-(2**62), "1.19.2", enabled, "minecraft:large_biomes"))
    write_pack(
        save / "datapacks" / "a", {"data/minecraft/worldgen/density_function/overworld/ridges.json": 0.5}
    )
    write_zip(
        save / "datapacks" / "b.zip", {"data/minecraft/worldgen/density_function/overworld/ridges.json": 0.25}
    )
    write_pack(save / "datapacks" / "disabled", WARM)
    write_pack(tmp_path / "outside", WARM)
    large = open_minecraft(["minecraft"], -(2**62), MinecraftOptions(preset="minecraft:large_biomes"))
    for location in (save, save / "level.dat"):
        world = open_minecraft([location])
        assert (world.seed, world.version, world.inputs.stack.names) == (
            -(2**62),
            "1.19.2",
            ("save", "b.zip", "a"),
        )
        assert world.probe(9, 9)["weirdness"] == 0.5
        assert world.probe(9, 9)["temperature"] == large.probe(9, 9)["temperature"]
        assert "mod:biomes" in str(world.problems[0])
    assert open_minecraft([save], 7).seed == 7


def test_the_launchers_jars_are_found(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    for name in ("1.16.5", "1.20.1", "1.21.10"):
        (folder := tmp_path / "Library/Application Support/minecraft/versions" / name).mkdir(parents=True)
        (folder / f"{name}.jar").touch()
    assert [jar.name for jar in game_jars()] == ["1.21.10.jar", "1.20.1.jar"]


def test_the_launchers_saves_are_listed_with_the_last_played_first(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    assert game_saves() == []
    saves = tmp_path / "Library/Application Support/minecraft/saves"
    for name, played in (("Old", 1000), ("New World (2)", 3000), ("世界", 2000)):
        (saves / name).mkdir(parents=True)
        (saves / name / "level.dat").touch()
        os.utime(saves / name / "level.dat", (played, played))
    (saves / "screenshots").mkdir()
    (saves / ".DS_Store").touch()
    assert [save.name for save in game_saves()] == ["New World (2)", "世界", "Old"]


def test_a_folder_of_packs_is_stacked_by_name(tmp_path):
    (tmp_path / "B").mkdir()
    (tmp_path / "B" / "pack.mcmeta").write_text("{}")
    (tmp_path / "notes.txt").touch()
    for name in ("c.jar", "a.zip"):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("pack.mcmeta", "{}")
    world = open_minecraft([tmp_path])
    assert (
        [pack.name for pack in world.inputs.stack.packs[1:]]
        == list(world.inputs.stack.names)
        == ["a.zip", "B", "c.jar"]
    )
    (tmp_path / "B" / "pack.mcmeta").unlink()
    assert not is_minecraft(tmp_path)


def test_a_huge_noise_file_is_refused_unread(tmp_path):
    (file := tmp_path / "data/minecraft/worldgen/noise/temperature.json").parent.mkdir(parents=True)
    file.write_text('{"firstOctave": -7, "amplitudes": [' + "1," * 600_000 + "1]}")
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        open_minecraft([tmp_path])
