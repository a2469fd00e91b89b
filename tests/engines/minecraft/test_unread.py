"""What may change biomes but is not read is named, and nothing else is."""

import json

import pytest

from tests.engines.minecraft.packs import dimension, entry, level, write_pack, write_save, write_zip, zipped
from viewer.engines.minecraft.mods import gaps
from viewer.engines.minecraft.mods.diagnosis import diagnose
from viewer.engines.source import Source

BIOME = {"data/demo/worldgen/biome/dunes.json": {}}
NOISE = {"data/demo/worldgen/noise/n.json": {"firstOctave": -3, "amplitudes": [1]}}
CLAIMS = 'version = 1\n[[claim]]\nbiome = "demo:dunes"\nlike = "desert"\n'


def opened(*places):
    return Source(tuple(map(str, places))).open()


def unread(*places):
    return [problem.file for problem in opened(*places).unread]


def inside(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


CONDITIONAL = {"fabric:overlays": {"entries": [{"directory": "extra", "condition": {}}]}}
OVERLAY = {"overlays": {"entries": [{"directory": "old", "formats": [10, 12]}]}}
MODIFIER = "data/demo/lithostitched/worldgen_modifier"


@pytest.mark.parametrize("write", [write_pack, write_zip])
@pytest.mark.parametrize(
    ("files", "about", "parts"),
    [
        (BIOME, {}, ["data/demo/worldgen/biome"]),
        ({"data/minecraft/worldgen/biome/new.json": {}}, {}, ["data/minecraft/worldgen/biome"]),
        (NOISE | inside("resourcepacks/more", NOISE), {}, ["resourcepacks/more"]),
        (NOISE | inside("more", {"pack.mcmeta": {}, **NOISE}), {}, ["more"]),
        (NOISE | {"packs/more.zip": zipped(NOISE)}, {}, ["packs/more.zip"]),
        (inside("extra", NOISE), CONDITIONAL, ["extra"]),
        ({"data/demo/modded_biome_slices/a.json": {}}, {}, ["data/demo/modded_biome_slices"]),
        ({"data/demo/terrablender/region/a.json": {}}, {}, ["data/demo/terrablender/region/a.json"]),
        ({f"{MODIFIER}/a.json": {"type": "lithostitched:wrap_noise_router"}}, {}, [f"{MODIFIER}/a.json"]),
        ({f"{MODIFIER}/a.json": {"type": "lithostitched:add_features"}}, {}, []),
        ({**BIOME, "data/demo/dimension/other.json": dimension([entry("demo:dunes")])}, {}, []),
        (inside("old", {"pack.mcmeta": {}, **BIOME}), OVERLAY, []),
        ({"resourcepacks/art/pack.mcmeta": {}, "resourcepacks/art/assets/a.json": {}}, {}, []),
        (inside("data/minecraft/datapacks/winter_drop", NOISE), {}, []),
        (
            {
                f"data/minecraft/worldgen/biome/{name}.json": {}
                for name in ("plains", "crimson_forest", "the_end")
            },
            {},
            [],
        ),
    ],
)
def test_the_parts_of_a_pack_that_are_not_read(tmp_path, write, files, about, parts):
    pack = write(tmp_path / "mod.jar", files, **about)
    assert unread(pack) == [f"mod.jar/{part}" for part in parts]


def test_a_claim_accounts_for_a_biome_that_code_places(tmp_path):
    (claims := tmp_path / "demo.toml").write_text(CLAIMS)
    assert not unread(write_zip(tmp_path / "mod.jar", BIOME), claims)


def test_a_save_lacks_its_mods_and_packs_until_they_are_added(tmp_path):
    enabled = ("vanilla", "mod:hills", "dales", "file/gone.zip", "file/C:\\Users\\Jane Doe\\far.zip")
    save = write_save(tmp_path / "save", level(5, enabled=enabled))
    assert unread(save) == ["mod:hills", "dales", "gone.zip", "far.zip"]
    hills = write_zip(tmp_path / "a.jar", {"META-INF/mods.toml": '[[mods]]\nmodId = "hills"'})
    dales = write_zip(tmp_path / "b.jar", {"fabric.mod.json": {"schemaVersion": 1, "id": "dales"}})
    assert unread(save, hills, dales, write_zip(tmp_path / "gone.zip", NOISE)) == ["far.zip"]


def test_what_a_folder_of_packs_passes_over(tmp_path):
    folder = tmp_path / "packs"
    write_pack(folder / "a", NOISE)
    write_pack(folder / "more" / "b", NOISE)
    for name, text in {"c.rar": "", "demo.toml": CLAIMS, "README.txt": "", "d.jar.disabled": ""}.items():
        (folder / name).write_text(text)
    assert unread(folder) == ["c.rar", "demo.toml", "more"]
    assert unread(folder, folder / "more", folder / "demo.toml") == ["c.rar"]


def test_what_a_folder_of_claims_passes_over(tmp_path):
    (folder := tmp_path / "claims").mkdir()
    for name in ("a.toml", "b.toml.txt", "notes.txt"):
        (folder / name).write_text(CLAIMS)
    pack = write_zip(folder / "c.zip", NOISE)
    assert unread(folder) == ["b.toml.txt", "c.zip"]
    assert unread(pack, folder) == ["b.toml.txt"]


def test_the_game_is_read_whole(conformance):
    assert not unread("minecraft") and not unread(conformance / "minecraft" / "vanilla")


def test_a_diagnosis_names_what_was_not_read(tmp_path):
    found = diagnose(opened(write_zip(tmp_path / "mod.jar", BIOME)))
    assert not found.findings and not found.passed and "No conflicts" not in found.verdict
    assert "mod.jar/data/demo/worldgen/biome was not read" in found.verdict
    assert "demo:dunes" in json.dumps(found.to_json()["unread"]) and found.tables()[0].title == "Not read"


def test_a_search_for_gaps_that_is_cut_short_is_no_all_clear(tmp_path, monkeypatch):
    monkeypatch.setattr(gaps, "_MOST_STEPS", 0)
    boxes = [entry("minecraft:plains", temperature=(-1, 0)), entry("minecraft:desert", temperature=(0.1, 1))]
    found = diagnose(
        opened(write_pack(tmp_path / "p", {"data/minecraft/dimension/overworld.json": dimension(boxes)}))
    )
    assert not found.passed and "the search for gaps was cut short" in found.verdict
