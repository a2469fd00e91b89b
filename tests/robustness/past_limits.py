"""An input past each limit that the docs state. As a program, it opens them all under caps."""

import json
import struct
import sys
from functools import partial
from pathlib import Path

import numpy as np

from tests.engines.minecraft import packs as game
from tests.engines.omnigrid.packs import Pack, biome, block, field, step
from tests.engines.raster.maps import save_png_by_hand
from tests.robustness.samples import FIXTURES
from viewer import InputError, open_world
from viewer.analysis.coverage import parse_condition
from viewer.analysis.seams.intended import load_marks
from viewer.analysis.targets import load_targets
from viewer.report import html
from viewer.report.files import read_views

MB = 1 << 20
MEMORY, SECONDS = 1000 * MB, 90
HUGE = 64 << 30  # of files that take no room, and could not be read under the cap


def hollow(path, size=HUGE):
    with path.open("ab") as stream:
        stream.truncate(size)
    return path


def lua(body, folder):
    Pack(folder).add_field("f", body).open().layer("f")


def pack(place, value, folder):
    Pack(folder).set(place, value).open()


def long_scripts(folder):
    made = Pack(folder)
    for number in range(9):
        made.add_field(f"f{number}", " " * (4 * MB - 100))
    made.open().layer("f8")


def data_pack(files, folder):
    files = {game.OVERWORLD: game.dimension(temperature="demo:f"), game.function_file("f"): 0} | files
    game.open_pack(folder, files)


def function(value, folder):
    data_pack({game.function_file("f"): value}, folder)


def long_functions(folder):
    files = {game.function_file(f"f{n or ''}"): f'"demo:f{n + 1}' + '"' + " " * (26 * MB) for n in range(5)}
    data_pack(files, folder)


def total(terms):
    half = len(terms) // 2
    return (
        {"type": "add", "argument1": total(terms[:half]), "argument2": total(terms[half:])}
        if half
        else terms[0]
    )


def noise(scale):
    return {"type": "noise", "noise": "temperature", "xz_scale": scale, "y_scale": 0}


def biome_list(entries, folder):
    data_pack({game.OVERWORLD: json.dumps(game.dimension(entries))}, folder)


def nested_jars(folder):
    files = {}
    for _ in range(4):
        files = {"META-INF/jars/inner.jar": game.zipped(files)}
    open_world(game.write_zip(folder / "mod.jar", files))


def save(content, folder):
    open_world(game.write_save(folder, content))


def written(name, content, read, folder):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    read(folder / name)


def huge(name, read, folder):
    read(hollow(folder / name))


def huge_in_pack(write, name, folder):
    hollow(write(folder) / name)
    open_world(folder)


def array(shape, folder):
    with (folder / "a.npy").open("wb") as stream:
        np.lib.format.write_array_header_1_0(stream, {"descr": "|u1", "fortran_order": False, "shape": shape})
    open_world(hollow(folder / "a.npy"))


def interlaced(folder):
    open_world(hollow(save_png_by_hand(folder / "a.png", (40_000, 40_000), 8, 0, [[0]], True), 8 * MB))


def far_tiles(folder):
    for column in (0, 2**40):
        np.save(folder / f"a_x{column}_y0.npy", np.eye(2))
    open_world(folder)


def many_tiles(folder):
    (first := folder / "a.npy").touch()
    for number in range(65_536):
        if number % 1000:  # a link is far quicker to make than a file, but one file can have only so many
            (folder / f"{number}.npy").hardlink_to(first)
        else:
            (first := folder / f"{number}.npy").touch()
    open_world(folder)


def many_categories(folder):
    np.save(folder / "a.npy", np.arange(65 * 64).reshape(65, 64))
    open_world(folder, categorical=True)


def condition(text, folder):
    parse_condition(text, Pack(folder).open())


def targets(path):
    load_targets(Pack(path.parent).open(), path)


def view(key, change, folder):
    recipe = json.loads((FIXTURES / "view-1.seamview").read_bytes())
    recipe["view"][key] = change(recipe["view"][key])
    written("a.seamview", json.dumps(recipe), read_views, folder)


def report(change, folder):
    page, (manifest, _) = (FIXTURES / "report-1.html").read_bytes(), html.read(FIXTURES / "report-1.html")
    content = json.loads(manifest)
    changed = json.dumps(content | change(content["subject"])).encode()
    written("a.html", page.replace(manifest, changed), read_views, folder)


def shots(count, side, recipe):
    figure = {"picture": "0" * 16 + ".png", "recipe": recipe | {"width": side, "height": side}}
    return {"entries": [{"title": "", "figures": [figure]}] * count}


def many_mods(folder):
    for number in range(61):
        (folder / f"m{number}.toml").write_text(f"version = 1\n{_CLAIM.replace('a:b', f'm{number}:b')}")
    open_world(folder, remedy="regions")


_CLAIM = '[[claim]]\nbiome = "a:b"\ntemperature = [0, 1]\n'
_RULE, _FILTER = {"field": "patch"}, {"path": "x"}
_SMALL_PACK, _DATA_PACK = (lambda folder: Pack(folder).write()), partial(game.write_pack, files={})

# By name: a part of the refusal, the function that meets it, and its arguments before the folder.
CASES = {
    "script": ("1,048,576 bytes", lua, " " * MB),
    "string": ("1,048,576 bytes", lua, "return #('x'):rep(1e12)"),
    "blocks": ("100 deep", lua, "do " * 101 + "end " * 101),
    "calls": ("1000 deep", lua, "return 1 + sample()"),
    "steps": ("6,000,000 steps", lua, "local t = {} while true do t = {t, {}} end"),
    "strings in a table": ("steps", lua, "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e6) .. i end"),
    "operations": ("60,000 operations", lua, "local a = noise2(1, 1) while true do a = a * a + 1 end"),
    "cases": ("1024 possible", lua, "return #('x'):rep(math.floor(noise2(1, 1) * 1e6))"),
    "results": ("131,072 values", lua, "return table.unpack({}, 1, 1e9)"),
    "pack file": ("4 MB", huge_in_pack, _SMALL_PACK, "stage.json"),
    "pack files": ("32 MB", long_scripts),
    "pack nesting": ("64", pack, "stage", "[" * MB),
    "name": ("1000", pack, "stage/stages/0/id", "x" * 1001),
    "fields": ("1000", pack, "worldgen/fields", [field("f")] * 1001),
    "passes": ("1000", pack, "worldgen/passes", [step("p", "volume")] * 1001),
    "stages": ("1000", pack, "stage/stages", [{"id": "s", "order": 1}] * 1001),
    "biomes": ("500", pack, "biomes/biomes", [biome("b")] * 501),
    "bad tags": ("tags[0]", pack, "blocks/blocks/0/tags", [0] * 100_000),
    "rules": ("64", pack, "biomes/biomes/0/selection/fields", [_RULE] * 65),
    "block kinds": ("20000", pack, "blocks/blocks", [block("b")] * 20_001),
    "archive": ("512 MB", huge, "a.zip", open_world),
    "archive files": ("200,000 files", written, "a.zip", b"PK\1\2" * 200_001, open_world),
    "jars": ("3 jars", nested_jars),
    "data file": ("32 MB", huge_in_pack, _DATA_PACK, "pack.mcmeta"),
    "data files": ("128 MB", long_functions),
    "data nesting": ("255", function, "[" * MB),
    "filters": ("1,000 filters", data_pack, {"pack.mcmeta": {"filter": {"block": [_FILTER] * 1001}}}),
    "save": ("32 MB", save, bytes(33 * MB)),
    "save values": ("2,000,000 values", save, b"\x09\0\0\x01" + struct.pack(">I", 3 * MB) + bytes(3 * MB)),
    "save nesting": ("128 levels", save, b"\x0a\0\0" * MB),
    "function nesting": ("150", function, '{"type": "abs", "argument": ' * 151 + "0" + "}" * 151),
    "functions": ("100,000 functions", function, json.dumps(total([0] * 50_001))),
    "amplitudes": (
        "64 amplitudes",
        data_pack,
        {game.function_file("f"): noise(1), game.TEMPERATURE: {"firstOctave": -9, "amplitudes": [1] * 65}},
    ),
    "octaves": ("800 octaves", function, total([noise(scale + 1) for scale in range(401)])),
    "entries": ("200,000 entries", biome_list, [{}] * 200_001),
    "listed biomes": ("32,767", biome_list, [game.entry(f"a:b{number}") for number in range(32_768)]),
    "tiles": ("65,536", many_tiles),
    "side": ("262,144", array, (1, 262_145)),
    "channels": ("64", array, (100, 100, 65)),
    "decoded": ("16 GB", array, (140_000, 140_000)),
    "decoded at once": ("1,024 MB", interlaced),
    "span": (f"{2**40:,}", far_tiles),
    "categories": ("4,096", many_categories),
    "condition": ("2000", condition, "patch > 0 and " * 200),
    "condition nesting": ("30", condition, "(" * 900),
    "targets file": ("100,000 bytes", huge, "t.toml", targets),
    "targets": ("100 targets", written, "t.toml", "version = 1\n" + "[[target]]\n" * 101, targets),
    "dotted key": ("nested", written, "t.toml", "a." * 49_000 + "a = 1", targets),
    "long number": ("digits", written, "t.toml", "version = 0x" + "f" * 5000, targets),
    "marks file": ("1,048,576 bytes", huge, "s.toml", load_marks),
    "marks device": ("not a file", lambda _: load_marks(Path("/dev/zero"))),
    "marks nesting": ("nested", written, "s.toml", "a = " + "[" * 100_000, load_marks),
    "claims file": ("4,000,000 bytes", huge, "c.toml", open_world),
    "claims": ("1000 claims", written, "c.toml", "version = 1\n" + _CLAIM * 1001, open_world),
    "regions": ("60 mods", many_mods),
    "recipe": ("2 MB", huge, "a.seamview", read_views),
    "layers": ("200 layers", view, "styles", lambda styles: styles * 201),
    "grids": ("as many grids", view, "grids", lambda grids: grids * 201),
    "notes": ("2,000 notes", view, "notes", lambda notes: notes * 2001),
    "label": ("500 characters", view, "notes", lambda notes: [notes[0] | {"label": "x" * 501}]),
    "report": ("512 MB", huge, "a.html", read_views),
    "manifest": ("32 MB", report, lambda _: {"title": "x" * 32 * MB}),
    "report entries": ("500 entries", report, partial(shots, 501, 1)),
    "bad entries": ("entries.0", report, lambda _: {"entries": [0] * 5_000_000}),
    "findings": ("10,000 findings", report, lambda _: {"issues": [{"topic": "seam", "text": ""}] * 10_001}),
    "shot": ("33,554,432 pixels", report, partial(shots, 1, 5800)),
    "shots": ("2,147,483,648", report, partial(shots, 100, 5000)),
}


def main(folder):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    for name, (_, meet, *arguments) in CASES.items():
        (folder / name).mkdir()
        refusal = ""
        try:
            meet(*arguments, folder / name)
        except InputError as error:
            refusal = error.problem.cause
        print(json.dumps([name, refusal]), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
