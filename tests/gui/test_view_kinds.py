"""The light, the panes and the 3D view in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from tests.images import pixels_of
from viewer.core.problems import InputError
from viewer.engines.source import Source
from viewer.render.view_kinds import Orbit, ViewKind


def titles(app):
    return [pane.title for pane in app.session.view.panes]


def pane_layers(app):
    return [pane.state.styles[0].layer for pane in app.session.view.panes]


@pytest.mark.parametrize("key", ["Shift+Y", "J", "O"])
def test_a_saved_picture_is_the_window_and_reopens_as_it(start, tmp_path, key):
    app = start("classic")
    app.press("G", key)
    seen = app.seen()
    app.window.screenshots.save(app.canvas.request(), tmp_path / "view.png")
    app.settle()
    assert (pixels_of(tmp_path / "view.png") == seen).all()
    app.press(key, "G", "+")
    assert (app.seen() != seen).any()
    app.window.opening.open(Source((str(tmp_path / "view.png"),)))
    assert (app.seen() == seen).all()


def test_one_key_shows_the_six_and_the_map_gets_its_layers_back(start):
    app = start("classic")
    app.press("3")
    before, roles = app.session.spec.styles, list(app.state.roles(app.session.world).values())
    app.press("Shift+J")
    assert set(pane_layers(app)[1:]) == {
        app.session.world.roles[role]
        for role in ("temperature", "rainfall", "desert", "badlands", "mountains")
    }
    assert len(titles(app)) == 6 and pane_layers(app)[0] in roles
    app.press("6")
    assert len(titles(app)) == 7
    app.press("J")
    assert app.state.kind is ViewKind.MAP and app.session.spec.styles == before


def test_every_pane_has_the_same_block_under_the_cursor_and_shows_it(start):
    app = start("classic")
    app.press("J")
    plain, layout = app.seen(), app.session.view.layout(*app.canvas.pixel_size)
    corners = [layout.corner(number) for number in range(6)]
    assert len({app.canvas.block_at(QPointF(left + 60, top + 70)) for left, top in corners}) == 1
    QTest.mouseMove(app.canvas, QPoint(60, 70))
    changed = app.seen() != plain
    assert all(changed[top + 70, left + 52] and not changed[top + 70, left + 60] for left, top in corners)
    grabbed = app.canvas.block_at(place := QPointF(corners[4][0] + 30, corners[4][1] + 90))
    app.scroll((place.x(), place.y()), angle=120)
    assert app.canvas.block_at(place) == pytest.approx(grabbed, abs=float(app.state.camera.scale) * 2)


def test_seeds_and_a_comparison_get_panes(start):
    app = start("classic")
    app.window.view_switch.panes.show_seeds("5, 6 5")
    app.settle()
    assert titles(app) == [f"seed {seed}" for seed in (app.session.world.seed, 5, 6)]
    assert len({spec.key for spec in app.session.view.specs}) == 3
    with pytest.raises(InputError, match="from 1 to 8"):
        app.window.view_switch.panes.show_seeds("1 2 3 4 5 6 7 8 9")
    app.press("J", "X", "J")
    assert titles(app) == ["as saved", "now"]


def test_the_light_is_dragged_and_turns_across_the_nearest_border(start):
    app = start("classic")
    app.press("Shift+Y")
    card = app.window.view_switch.card
    QTest.mouseClick(
        card.dial, Qt.MouseButton.LeftButton, pos=QPoint(card.dial.width() - 14, card.dial.height() // 2)
    )
    assert card.isVisible() and app.state.light.azimuth == 90 and app.state.light.elevation < 10
    camera, middle = app.state.camera, (app.canvas.width() // 2, app.canvas.height() // 2)
    app.drag(middle, (middle[0], middle[1] + 100), Qt.KeyboardModifier.ControlModifier)
    assert app.state.light.azimuth == pytest.approx(180, abs=1) and app.state.camera == camera
    for place, azimuth in (((258, 100), 270), ((100, 250), 0)):
        app.session.update(camera=camera.at(*place), grids=("group",))
        app.press("Y")
        assert app.state.light.azimuth == azimuth and app.state.light.elevation <= 20
    app.press("Y")
    assert app.state.light.azimuth == 90
    card.clay.click()
    assert not app.session.spec.top_layer
    app.press("1")
    assert app.session.spec.top_layer == "temperature" and not card.clay.isChecked()


def test_a_drag_orbits_and_a_click_pins_the_block_that_is_seen(start):
    app = start("classic")
    app.press("O")
    app.settle()
    camera = app.state.camera
    app.drag((200, 200), (300, 250))
    assert app.state.orbit == Orbit(60, 50) and app.state.camera == camera
    app.settle()
    x, y = app.canvas.projection.to_picture(app.canvas.viewport.width // 2, app.canvas.viewport.height // 2)
    QTest.mouseClick(app.canvas, Qt.MouseButton.LeftButton, pos=QPoint(int(x), int(y)))
    assert app.session.pinned == pytest.approx(camera.block, abs=4 * float(camera.scale))
    assert app.canvas.block_at(QPointF(app.canvas.width() / 2, 1)) is None


def test_a_finding_opens_in_3d_with_its_wall_towards_the_eye(start, tmp_path):
    x = np.arange(512)
    land = 20 * np.sin(x / 50) * np.cos(x[:, np.newaxis] / 70) + 5.0 * (x >= 256)
    for column, row in np.ndindex(2, 2):
        np.save(tmp_path / f"height_x{column}_y{row}.npy", land[row * 256 :, column * 256 :][:256, :256])
    app = start(tmp_path)
    app.press("F6")
    app.settle()
    app.press("N", "O")
    seen = app.seen()
    assert app.state.kind is ViewKind.TERRAIN and app.state.camera.block[0] == 256
    assert 45 < app.state.orbit.turn < 135, "from the low side, which is the west"
    red, blue = (seen >> 16 & 0xFF).astype(int), (seen & 0xFF).astype(int)
    assert (red - blue > 40).mean() > 0.01


@pytest.mark.parametrize("has_light", [False, True])
def test_the_map_comes_back_as_it_was_after_a_finding_in_3d(start, has_light):
    app = start("faulty-tiles")
    app.press("F6")
    app.settle()
    app.press("N", *["Shift+Y"] * has_light)
    app.settle()
    before = app.state
    app.press("O")
    app.settle()
    assert app.state.light.clay and app.state.camera != before.camera
    app.press("O")
    assert (app.state.kind, app.state.light, app.state.camera) == (ViewKind.MAP, before.light, before.camera)
