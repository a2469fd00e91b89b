from PySide6.QtCore import Qt

from tests.worlds import write_pack
from viewer.core.layer import Role


def shown(app):
    return [style.title for style in app.session.spec.styles]


def test_the_first_view_is_the_shaded_default_world(start):
    app = start()
    assert (app.session.world.name, shown(app), app.banner) == ("broad", ["top_block", "height shading"], "")


def test_number_keys_toggle_layers_and_keep_masks_in_sight(start):
    app = start()
    app.press("3", "1")
    assert shown(app) == ["top_block", "temperature", "desert_mask", "height shading"]
    assert app.window.layers.keys.boxes[Role.DESERT].isChecked()
    app.press("3", "8")
    assert shown(app) == ["temperature", "height shading"]


def test_a_key_finds_a_local_and_can_be_rebound(start, tmp_path):
    app = start(
        write_pack(tmp_path / "p", sand="local temp = noise2(0.01, 1)\nreturn temp * 2", other="return 0.5")
    )
    keys = app.window.layers.keys
    assert keys.names[Role.TEMPERATURE].text() == "sand.temp"
    app.press("1")
    keys.bind(Role.TEMPERATURE, "other")
    assert "other" in shown(app) and "sand.temp" not in shown(app)
    assert keys.names[Role.TEMPERATURE].text() == "other"


def test_the_selected_entry_can_be_restyled_moved_and_removed(start):
    app = start()
    app.press("1")
    stack, before = app.window.layers.stack, app.seen()
    stack.editor.opacity.setValue(40)
    stack.editor.colormap.textActivated.emit("magma")
    app.enter(stack.editor.high, "0.75")
    style = stack.selected
    assert (style.layer, style.opacity, style.colormap, style.high) == ("temperature", 0.4, "magma", 0.75)
    assert (app.seen() != before).mean() > 0.5
    app.press("[")
    assert shown(app) == ["temperature", "top_block", "height shading"]
    app.press("Shift+C")
    assert shown(app)[-1] == "temperature contours"
    app.press("Del")
    assert "temperature contours" not in shown(app)


def test_search_finds_locals_and_their_box_shows_them(start):
    app = start()
    browser = app.window.readout.browser
    browser.search.setText("DESERT hot")
    assert browser.rows["temperature"].isHidden() and not browser.rows["desert_mask.hot"].isHidden()
    browser.rows["desert_mask.hot"].setCheckState(0, Qt.CheckState.Checked)
    assert "desert_mask.hot" in shown(app)


def test_a_3d_layer_brings_its_slider(start):
    app = start()
    control = app.window.layers.y_slider
    assert control.isHidden()
    app.session.show_layer(next(name for name, layer in app.session.world.layers.items() if layer.uses_y))
    at_surface = app.seen()
    control.slider.setValue(-60)
    assert control.isVisible() and app.state.y == -60 and (app.seen() != at_surface).mean() > 0.5
