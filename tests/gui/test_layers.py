from fractions import Fraction

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT, PLAIN
from tests.worlds import write_pack
from viewer.core.layer import Role
from viewer.render.camera import Camera
from viewer.render.style import Mode

EYE, TITLE = 12, 110


def shown(app):
    return [style.title for style in app.session.spec.styles]


def listed(app):
    return [row.layer for row in app.window.layers.list.rows]


def spot(app, name, x):
    layers = app.window.layers.list
    return QPoint(x, layers.visualRect(layers.model().index(listed(app).index(name))).center().y())


def click(app, name, x, modifier=PLAIN):
    QTest.mouseClick(app.window.layers.list.viewport(), LEFT, modifier, spot(app, name, x))


def keyed(app, key):
    return next(row.layer for row in app.window.layers.list.rows if row.key == key)


def test_the_first_view_is_the_shaded_default_world(start):
    app = start()
    assert (app.session.world.name, shown(app), app.banner) == ("broad", ["top_block", "height shading"], "")


def test_number_keys_toggle_layers_and_keep_masks_in_sight(start):
    app = start()
    app.press("3", "1")
    assert shown(app) == ["top_block", "temperature", "desert_mask", "height shading"]
    assert app.window.layers.list.selected.layer == "temperature"
    app.press("3", "8")
    assert shown(app) == ["temperature", "height shading"]


def test_a_key_finds_a_local_and_can_be_rebound(start, tmp_path):
    app = start(
        write_pack(tmp_path / "p", sand="local temp = noise2(0.01, 1)\nreturn temp * 2", other="return 0.5")
    )
    keys = app.window.layers.keys
    assert keyed(app, 1) == "sand.temp"
    app.press("1")
    keys.bind(Role.TEMPERATURE, "other")
    assert "other" in shown(app) and "sand.temp" not in shown(app)
    assert keyed(app, 1) == "other"


def test_the_selected_entry_can_be_restyled_moved_and_removed(start):
    app = start()
    app.press("1")
    stack, before = app.window.layers, app.seen()
    stack.editor.opacity.setValue(40)
    stack.editor.colormap.textActivated.emit("magma")
    app.enter(stack.editor.high, "0.75")
    style = stack.list.selected.style
    assert (style.layer, style.opacity, style.colormap, style.high) == ("temperature", 0.4, "magma", 0.75)
    assert (app.seen() != before).mean() > 0.5
    app.press("[")
    assert shown(app) == ["temperature", "top_block", "height shading"]
    app.press("Shift+C")
    assert shown(app)[-1] == "temperature contours"
    app.press("Del")
    assert "temperature contours" not in shown(app)


def test_search_finds_locals_and_their_eye_shows_them(start):
    app = start()
    app.window.layers.list.search.setText("DESERT hot")
    assert "temperature" not in listed(app)
    click(app, "desert_mask.hot", EYE)
    assert "desert_mask.hot" in shown(app)


def test_every_layer_is_listed_once_under_a_plain_name(start):
    app = start()
    app.press("3")
    rows = [row for row in app.window.layers.list.rows if row.layer and row.mode is Mode.COLOR]
    layers = app.session.world.layers
    assert sorted(row.layer for row in rows) == sorted(name for name in layers if not layers[name].parent)
    assert not any(set(row.title) & set("_:") for row in rows)


def test_switching_a_covered_layer_on_brings_it_into_sight(start):
    app = start()
    app.press("1")
    alone = app.seen()[:200]
    app.press("1", "2")
    click(app, "temperature", EYE)
    assert shown(app)[-2:] == ["temperature", "height shading"]
    app.press("D", "2", "2")
    assert shown(app)[-1] == "rainfall", "even a gradient does not stay over it"
    assert (app.seen()[:200] != alone).mean() > 0.9


def test_solo_hides_the_others_and_brings_them_back(start):
    app = start()
    app.press("3")
    before = app.state.styles
    click(app, "desert_mask", EYE, Qt.KeyboardModifier.AltModifier)
    assert shown(app) == ["desert_mask"]
    app.press("Q")
    assert app.state.styles == before


def test_dragging_a_row_reorders_the_stack_in_one_step(start):
    app = start()
    app.press("1")
    before, layers = shown(app), app.window.layers.list
    places = [spot(app, name, TITLE) for name in ("top_block", "temperature", "height")]
    QTest.mousePress(layers.viewport(), LEFT, pos=places[0])
    for place in places[1:]:
        QTest.mouseMove(layers.viewport(), place)
    QTest.mouseRelease(layers.viewport(), LEFT, pos=place)
    assert shown(app) == ["temperature", "height shading", "top_block"]
    app.press("Ctrl+Z")
    assert shown(app) == before


def test_fit_range_to_view_spans_the_values_in_view(start):
    app = start()
    app.press("1")
    app.session.update(camera=Camera(scale=Fraction(1, 4)))
    app.press("F")
    app.settle()
    area, style = app.canvas.viewport.area, app.window.layers.list.selected.style
    values = app.session.world.sample(["temperature"], area.x, area.z, area.width, area.height)["temperature"]
    assert style.low <= values.min() < values.max() <= style.high < style.low + 1.1 * np.ptp(values)


def test_thumbnails_follow_the_view(start):
    app = start()
    layers = app.window.layers.list
    row = next(row for row in layers.rows if row.layer == "temperature")
    app.wait(lambda: layers.thumbnails.image(row))
    first = layers.thumbnails.image(row)
    app.session.update(camera=app.state.camera.at(50_000, 0))
    app.wait(lambda: layers.thumbnails.image(row) != first)


def test_a_mask_greys_the_ground_beneath_it_unless_it_is_told_not_to(start):
    app = start()
    app.session.update(legend=False)
    plain = app.seen()
    app.press("4")
    greyed = app.seen()
    app.window.layers.editor.mutes.click()
    assert (greyed != plain).mean() > 0.8 > (app.seen() != plain).mean() * 4


def test_a_3d_layer_brings_its_slider(start):
    app = start()
    control = app.window.layers.y_slider
    assert control.isHidden()
    app.session.show_layer(next(name for name, layer in app.session.world.layers.items() if layer.uses_y))
    at_surface = app.seen()
    control.slider.setValue(-60)
    assert control.isVisible() and app.state.y == -60 and (app.seen() != at_surface).mean() > 0.5


def test_a_row_stays_under_the_pointer_until_that_leaves_the_list(start):
    app = start()
    view, before, eye = app.window.layers.list, listed(app), spot(app, "desert_mask", EYE)
    for expected in (["top_block", "desert_mask", "height shading"], ["top_block", "height shading"]):
        QTest.mouseClick(view.viewport(), LEFT, PLAIN, eye)
        assert (shown(app), listed(app)) == (expected, before)
        assert view.selected.layer == "desert_mask" and view.selected.is_shown == (len(expected) == 3)
    QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
    assert listed(app)[:4] == ["", "height", "desert_mask", "top_block"]
