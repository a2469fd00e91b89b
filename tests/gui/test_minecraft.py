from dataclasses import replace
from fractions import Fraction

import numpy as np
from PySide6.QtGui import QGuiApplication

from viewer.engines.minecraft.climate.model import AXES
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.source import Source
from viewer.gui.engines.minecraft.stack_dialog import StackDialog


def test_block_edges_appear_when_zoomed_in_and_text_is_a_seed(start):
    app = start("minecraft")
    assert [layer.name for layer in app.session.spec.layers] == ["biome", "height"]
    app.session.update(camera=replace(app.state.camera, scale=Fraction(2)))
    assert [layer.name for layer in app.session.spec.layers] == ["block_biome", "height"]
    app.enter(app.window.opening.seed, "hello")
    app.settle()
    assert app.session.world.seed == 99162322  # Java's "hello".hashCode()


def test_the_readout_the_tp_command_and_the_depth_slider(start):
    app = start("minecraft")
    tab = app.window.engines["minecraft"].biomes.panel
    app.enter(app.window.navigation.place, "400 -800")
    app.press("Ctrl+T")
    app.settle()
    assert (tab.reading.point, tab.reading.biome) == (
        (6351, -2380, -3725, -2167, 0, 4028),
        "minecraft:warm_ocean",
    )
    assert QGuiApplication.clipboard().text().endswith("tp @s 400 64 -800")
    tab.depth_slider.setValue(50)
    app.settle()
    assert tab.reading.point[4] == 5000


def test_the_legend_highlights_what_is_searched_for(start):
    app = start("minecraft")
    app.press("Shift+L")
    before, viewport = app.seen()[:200], app.canvas.viewport
    app.enter(app.window.engines["minecraft"].biomes.panel.search, "river")
    assert app.state.highlighted == ("minecraft:frozen_river", "minecraft:river")
    world = app.session.world
    biomes = world.sample(["biome"], *viewport.block_at(0, 0), viewport.width, 200, 6)["biome"]
    rivers = np.array(["river" in name for name in world.layer("biome").categories])[biomes]
    assert rivers.any() and ((app.seen()[:200] == before) == rivers).all()


def test_climate_space_follows_the_map_and_leads_back_to_it(start):
    app = start("minecraft")
    app.press("Shift+W")
    app.settle()
    space, values = app.window.engines["minecraft"].climate_space.panel, app.session.world.probe(0, 0)
    here = values["temperature"], values["humidity"]
    assert tuple(axis[0] for axis in space.plot.here.getData()) == here
    space.plot.clicked.emit(*here)
    app.settle()
    assert app.state.highlighted == (values["biome"],)
    pinned = app.session.world.probe(*app.session.pinned)
    assert all(abs(pinned[axis] - values[axis]) < 0.1 for axis in AXES)


def test_a_section_shows_caves_only_below_the_ground(start):
    app = start("minecraft")
    app.session.update(camera=replace(app.state.camera, scale=Fraction(64)))
    app.press("V")
    app.settle()
    plane = app.window.engines["minecraft"].section.panel.plot.plane
    caves = np.array(["caves" in name for name in plane.layer.categories])[plane.biomes]
    assert caves.any() and not caves[:, -10:].any()


def test_packs_are_listed_top_first_and_can_be_reordered(start):
    app = start("minecraft")
    dialog = StackDialog(app.window, Source(("/a.zip", "/b.zip", "/c.zip")), app.session.world)
    dialog.packs.setCurrentRow(0)
    dialog._move(1)
    dialog.dimension.setCurrentText("the_nether")
    assert dialog.source.locations == ("/a.zip", "/c.zip", "/b.zip")
    assert dialog.source.options(MinecraftOptions).dimension == "the_nether"


def test_a_named_density_function_is_read_when_it_is_shown(start):
    app = start("minecraft")
    name = next(name for name, layer in app.session.world.layers.items() if layer.on_demand)
    app.session.show_layer(name)
    app.settle()
    assert app.state.shows(name) and not app.banner


def test_the_dialog_changes_nothing_that_was_not_touched(start):
    app = start("minecraft")
    for source in (Source(("minecraft", "/a.zip"), "7"), Source(("/saves/big",))):
        assert StackDialog(app.window, source, app.session.world).source == source


def test_a_save_that_is_added_brings_its_own_seed(start, tmp_path):
    (tmp_path / "level.dat").touch()
    app = start("minecraft")
    dialog = StackDialog(app.window, Source(("minecraft",), "glacier"), app.session.world)
    dialog.add(str(tmp_path))
    assert dialog.source == Source((str(tmp_path),))


def test_the_first_pack_that_is_added_brings_its_own_version(start, tmp_path):
    (tmp_path / "pack.mcmeta").write_text('{"pack": {"pack_format": 15}}')
    app = start("minecraft")
    for named, version in (("minecraft", "1.20.1"), ("minecraft:1.21.4", "1.21.4")):
        dialog = StackDialog(app.window, Source((named,)), app.session.world)
        dialog.add(str(tmp_path))
        assert dialog.source.open().version == version


def test_the_climate_plot_names_its_boxes_and_can_be_made_large(start):
    app = start("minecraft")
    app.press("Shift+W")
    app.settle()
    plot = app.window.engines["minecraft"].climate_space.panel.plot
    small = plot.height()
    app.press("Shift+Z")
    app.wait(lambda: plot.height() > small)
    app.settle()
    names = [label for label in plot.names if label.isVisible()]
    assert len(names) > 3
    for label in names:
        biome = plot.plane.biome_at(label.pos().x(), label.pos().y())
        assert label.toPlainText().split() == plot.plane.layer.category_labels[biome].split()


def test_the_readout_is_there_before_the_mouse_has_moved(start):
    app = start("desert-mods")
    page = app.window.engines["minecraft"].biomes
    assert not page.isVisible()
    page.parentWidget().setCurrentWidget(page)
    app.settle()
    assert page.panel.reading.biome == app.session.world.probe(*app.state.camera.block)["biome"]
