import json
import random

import pytest

import viewer
from tests.engines.minecraft.packs import (
    OVERWORLD,
    TEMPERATURE,
    dimension,
    entry,
    function_file,
    level,
    open_pack,
    write_pack,
    write_save,
    write_zip,
    zipped,
)
from tests.links import make_link
from viewer.core.problems import InputError
from viewer.engines.minecraft.locations import NeedsGameFiles
from viewer.engines.minecraft.packs import files
from viewer.engines.minecraft.world import open_minecraft

USES_F = {OVERWORLD: dimension(temperature="demo:f")}
F = function_file("f")
CHAIN = {function_file(f"f{number or ''}"): json.dumps(f"demo:f{number + 1}") for number in range(200)}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {F: {"type": "abs", "argument": {"type": "moredfs:radius"}}},
            r"f.json:4: .*moredfs:radius exists only in a mod",
        ),
        ({}, r"overworld.json:\d+: demo:f is missing: no pack has data/demo/"),
        ({F: '"demo:g"', function_file("g"): '"demo:f"'}, "g.json:1: .*cycle: demo:f → demo:g → demo:f"),
        ({F: {"type": "add", "left": 1}}, r"has no 'argument2' \(from 26.3 on, 'right'\)"),
        ({F: {"type": "interval_select", "thresholds": [0], "functions": [1]}}, "need 2 functions, not 1"),
        ({F: {"type": "end_outer_islands"}}, "end_outer_islands is not supported"),
        ({F: {"type": "lithostitched:fast_noise"}}, "exists only in a mod"),
        ({F: {"type": "slice", "axis": "w", "coordinate": 0, "input": 0}}, "'axis' must be one of x, y, z"),
        ({F: {"type": "abs"}}, "has no 'argument'"),
        ({F: {"type": "clamp", "input": 0, "min": "low", "max": 1}}, "f.json:4: 'min' must be a number"),
        (
            {F: '"../../secret"'},
            "minecraft/worldgen/density_function/../../secret.json, which is not built in",
        ),
        ({F: '{\n"type": "abs",\n}'}, "f.json:2: JSON does not allow a comma"),
        ({F: "NaN"}, "must be from"),
        ({F: "[" * 100_000}, "nested deeper than the limit"),
        (CHAIN, "nested deeper than the limit of 150"),
        ({OVERWORLD: dimension([entry("demo:a", erosion=[0.5, 0.25])])}, "min of erosion, 0.5, is above"),
        ({OVERWORLD: dimension([entry("demo:a", depth=3)])}, "'depth' must be from -2 to 2"),
        ({OVERWORLD: dimension([entry("Demo:A")])}, "'biome' must be an id"),
        ({OVERWORLD: {"generator": {"type": "flat"}}}, "generator is minecraft:flat"),
        (
            {OVERWORLD: dimension(), TEMPERATURE: {"base_octave": -7, "amplitude_modifiers": [1, 1]}},
            "temperature.json:3: has 2 amplitude_modifiers, but its octave_count is 1",
        ),
        ({"pack.mcmeta": {"pack": {"min_format": [122, 1]}}}, "pack format 122 is newer"),
        ({"pack.mcmeta": {"filter": {"block": [{"path": "("}]}}}, "no regular expression"),
    ],
)
def test_the_file_and_the_cause_are_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        open_pack(tmp_path, USES_F | files)


def test_a_pack_that_needs_more_asks_for_the_jar(tmp_path):
    with pytest.raises(NeedsGameFiles, match=r"caves/noodle.json.*jar"):
        open_pack(tmp_path, {OVERWORLD: dimension(erosion="minecraft:overworld/caves/noodle")})


def test_a_broken_file_matters_only_when_it_is_asked_for(tmp_path):
    world = open_pack(tmp_path, {F: "{ broken", "data/demo/dimension/other.json": b"\xff"})
    assert "demo:f" not in world.probe(0, 0)
    assert not world.problems
    with pytest.raises(InputError, match=r"f\.json:1: is not valid JSON"):
        world.sample(["demo:f"])


def test_a_link_cannot_lead_outside_the_pack(tmp_path):
    pack = write_pack(tmp_path / "pack", USES_F | {F: 0})
    (tmp_path / "outside.json").write_text("0.5")
    (pack / F).unlink()
    make_link(pack / F, tmp_path / "outside.json")
    with pytest.raises(InputError, match="outside the pack"):
        open_minecraft([pack])


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_FILE_MB", 1), ("MAX_READ_MB", 1), ("MAX_ARCHIVE_MB", 0), ("MAX_FILES", 2)]
)
def test_archives_past_a_limit(tmp_path, monkeypatch, limit, value):
    path = write_zip(tmp_path / "big.zip", USES_F | {F: " " * 2**20 + "0"})
    assert open_minecraft([path]).probe(0, 0)["temperature"] == 0
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(InputError, match=f"big.zip.* limit of {value}"):
        open_minecraft([path])


def test_jars_nest_only_so_deep(tmp_path):
    inside = {}
    for _ in range(files.MAX_JAR_NESTING + 1):
        inside = {"META-INF/jarjar/inner.jar": zipped(inside)}
    with pytest.raises(InputError, match="nested deeper"):
        open_minecraft([write_zip(tmp_path / "mod.jar", inside)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (level(1)[:-40], "is damaged"),
        (level(1, "1.16.5"), "'1.16.5' is not supported"),
        (b"\x0a\0\0\0", "has no seed and dimensions"),
        (b"\x0a\0\0" * 500, "past the limit"),
        (b"\x09\0\0\x00\xff\xff\xff\xff", "is damaged"),
        (bytes(33 << 20), "larger than the limit"),
    ],
    ids=["cut", "old", "empty", "deep", "endless", "large"],
)
def test_bad_saves(tmp_path, content, message):
    with pytest.raises(InputError, match=f"level.dat: .*{message}"):
        open_minecraft([write_save(tmp_path, content)])


def damaged(content, draw):
    place = draw.randrange(len(content))
    return content[:place] + draw.randbytes(1) + content[place + 1 :]


def mutated(value, draw):
    if isinstance(value, dict | list) and value and draw.random() < 0.9:
        copy = value.copy()
        key = draw.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        copy[key] = mutated(copy[key], draw)
        return copy
    return draw.choice([None, True, [], {}, "", "a:b", -1, 0, 1e308, 10**400, [[1]], "\ud800"])


def test_damage_gives_a_map_or_a_message(tmp_path):
    draw = random.Random(0)
    noise = {"type": "noise", "noise": "temperature", "xz_scale": 1, "y_scale": 1}
    spline = {"coordinate": noise, "points": [{"location": 0, "derivative": 1, "value": 0.5}]}
    about = {
        "overlays": {"entries": [{"directory": "a", "formats": [1, 99]}]},
        "filter": {"block": [{"path": "x"}]},
    }
    files = USES_F | {
        F: {"type": "spline", "spline": spline},
        TEMPERATURE: {"firstOctave": -3, "amplitudes": [1]},
        "pack.mcmeta": {"pack": {"pack_format": 61}, **about},
    }
    refused = 0
    for turn in range(300):
        path = tmp_path / "pack.zip"
        path.write_bytes(
            damaged(zipped(files), draw)
            if turn % 3 == 0
            else zipped(files | {(name := draw.choice(list(files))): mutated(files[name], draw)})
        )
        try:
            open_minecraft(
                [path if turn % 10 else write_save(tmp_path / "save", damaged(level(1), draw))]
            ).probe(0, 0, 0)
        except InputError:
            refused += 1
    assert 100 < refused < 300


def test_a_newer_pack_is_refused_anywhere_in_the_stack(tmp_path):
    pack = write_pack(tmp_path / "next", {function_file("f"): 1}, pack={"pack_format": 200})
    with pytest.raises(InputError, match="pack format 200 is newer"):
        open_minecraft(["minecraft", pack])


def test_a_filter_that_hides_a_needed_file_is_named(tmp_path):
    pack = write_pack(
        tmp_path / "strict", {}, filter={"block": [{"path": "worldgen/noise/temperature.json"}]}
    )
    with pytest.raises(InputError, match="the filter of strict hides"):
        open_minecraft([pack])


def test_a_broken_file_that_nothing_reaches_does_not_stop_a_scan(tmp_path):
    world = open_minecraft([write_pack(tmp_path / "p", {function_file("bad"): "{oops"})])
    assert any(name.endswith(":bad") for name in world.layers)
    assert viewer.find_seams(world, area=viewer.Area(0, 0, 256, 256)) == []
