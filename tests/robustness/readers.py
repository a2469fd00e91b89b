"""Each of our readers, as a sound input and a function that reads any other and uses what it gets.

All take a folder to work in.
"""

import json
import os
import re
from functools import partial

import numpy as np

from tests.engines.minecraft import packs as game
from tests.engines.omnigrid.packs import Pack
from tests.robustness import samples
from viewer import open_world
from viewer.analysis.seams.intended import load_marks
from viewer.analysis.targets import load_targets
from viewer.app.settings import load_settings, save_settings
from viewer.core.paths import settings_folder
from viewer.engines.minecraft.mods.claims_file import read_mod
from viewer.engines.minecraft.world import open_minecraft
from viewer.engines.raster.opening import open_raster
from viewer.render.camera import Viewport
from viewer.render.frames import TileRenderer
from viewer.render.loaded_view import LoadedView
from viewer.report import html
from viewer.report.files import read_report, read_views
from viewer.report.outline import outline

_NOT_IN_NAMES = re.compile(r'[/\\:*?"<>\x00-\x1f]' if os.name == "nt" else r"[/\x00]")


def _through(path, read):
    def run(content):
        path.write_bytes(content)
        read(path)

    return run


def _probe(folder, _):
    open_world(folder).probe(5, -7, 3)


def _small_pack(folder):
    return Pack(folder).write()


def lua(folder):
    pack = Pack(folder).add_field("fuzzed", "return 0")
    pack.write()

    def read(_):
        world = open_world(folder)
        world.probe(5, -7, layers=["fuzzed"])

    return samples.SCRIPT.encode(), _through(folder / list(pack.files)[-1], read)


def _pack_json(name, folder):
    pack = Pack(folder)
    rule = {"field": "spots", "min": 0.2, "max": 0.8, "fade": 0.1}
    pack.set("biomes/biomes/1/selection", {"fields": [rule], "sharpness": 2}).set("biomes/biomes/1/weight", 2)
    path = pack.write() / name
    return path.read_bytes(), _through(path, partial(_probe, folder))


def _data_pack(name, folder):
    path = game.write_pack(folder, samples.DATA_PACK) / name
    return path.read_bytes(), _through(path, partial(_probe, folder))


def level(folder):
    return game.level(1), lambda content: open_minecraft([game.write_save(folder, content)])


def targets(folder):
    world = open_world(_small_pack(folder))
    return samples.TARGETS.encode(), _through(folder / "targets.toml", partial(load_targets, world))


def marks(folder):
    return samples.MARKS.encode(), _through(folder / "seams.toml", load_marks)


def claims(folder):
    lists = [open_world("minecraft").parameters]
    return samples.CLAIMS.encode(), _through(folder / "mod.toml", partial(read_mod, lists=lists))


def tile_names(folder):
    def read(content):
        names = _NOT_IN_NAMES.sub("", content.decode(errors="ignore")).split("|")
        for file in folder.iterdir():
            file.unlink()
        for name in names:
            np.save(folder / f"{name[:100]}.npy", np.eye(4))
        open_raster(folder).probe(0, 0)

    return b"h_x 0 _y 0|h_x 1 _y 0|h_x -1 _y 1|m.0.0|m.0.1|m z 2 x 3".replace(b" ", b""), read


def _draw(world, state):
    view = LoadedView(world, state)
    view.scene(view.final_frames(Viewport(state.camera, 8, 8), TileRenderer()))


def recipe(folder):
    world = open_world(_small_pack(folder))
    view = (samples.FIXTURES / "view-1.seamview").read_bytes()
    return view, _through(folder / "a.seamview", lambda path: _draw(world, read_views(path)[0][1].view))


def report(folder):
    page, path = (samples.FIXTURES / "report-1.html").read_bytes(), folder / "report.html"
    manifest, _ = html.read(samples.FIXTURES / "report-1.html")

    def read(content):
        path.write_bytes(page.replace(manifest, content))
        outline(read_report(path)[0], path.name)

    return manifest, read


def settings(folder):
    view = json.loads((samples.FIXTURES / "view-1.seamview").read_bytes())["view"]
    settings_folder().mkdir(exist_ok=True)
    path = settings_folder() / "settings.json"
    content = json.dumps({"version": 1, "recent": [view], "geometry": "AdnQ", "theme": "dark"}).encode()
    return content, _through(path, lambda _: save_settings(load_settings()))


READERS = {
    **{each.__name__: each for each in (lua, targets, marks, claims, tile_names, recipe, report, settings)},
    **{name: partial(_pack_json, name) for name in ("worldgen.json", "biomes.json", "blocks.json")},
    "level": level,
    **{name.rpartition("/")[2]: partial(_data_pack, name) for name in samples.DATA_PACK},
}
