import numpy as np
import pytest

from tests.engines.minecraft.saves import writing as w
from viewer.engines.minecraft.saves import chunks
from viewer.render.frames import TileRenderer


def land(rise=0):
    return {place: w.chunk(*place, w.columns(w.hills(*place, rise), 80)) for place in w.square(4, 62)}


@pytest.fixture
def save(tmp_path):
    w.write_regions(tmp_path / "save" / "region", land())
    w.write_regions(tmp_path / "save" / "DIM1" / "region", land(9))
    return w.write_level(tmp_path / "save")


def test_a_save_opens_on_its_land_and_follows_the_game(start, save):
    app = start(save)
    assert [style.layer for style in app.state.styles] == ["dimmed_biome", "saved:map", "saved:height"]
    app.session.open(app.state.source)
    app.settle()
    assert app.state.camera.block == (1024, 1024)
    before = app.canvas.frame.pixels.copy()
    w.write_regions(save / "region", {(66, 66): w.chunk(66, 66, w.columns(5, 16))} | land())
    app.wait(lambda: app.session.world.extent.width == 80)
    app.settle()
    assert (app.canvas.frame.pixels != before).any()


def test_the_section_shows_the_blocks_of_any_dimension(start, save):
    app = start(save)
    panels = app.window.engines["minecraft"]
    panels.saves.dimensions.actions()[1].trigger()
    app.wait(lambda: app.session.world.save.chunks.dimension.id == "minecraft:the_end")
    app.press("V")
    section = panels.section.panel
    app.wait(lambda: section.plot and section.plot.plane)
    plane = section.plot.plane
    assert {plane.layer.categories[index] for index in np.unique(plane.biomes) if index >= 0} == {
        "minecraft:stone",
        "minecraft:grass_block",
    }
    assert {0, 16, 32, 48} <= set(section.plot.outlines.getData()[1])


def test_a_large_save_fills_in_to_the_same_picture(start, save, monkeypatch):
    monkeypatch.setattr(chunks, "SMALL_SAVE", 0)
    app = start(save)
    (spec,) = app.session.view.specs
    assert spec.chunk
    assert (app.canvas.frame.pixels == TileRenderer().final_frame(spec, app.canvas.viewport).pixels).all()
