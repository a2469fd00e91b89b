import json
import shutil
import tomllib

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget

from tests.worlds import write_pack
from viewer.analysis.targets import evaluate_targets, load_targets
from viewer.engines.omnigrid.world import open_pack
from viewer.engines.registry import bundled_worlds
from viewer.gui.panels.tuning import proposals, saving

SCRIPT = "scripts/desert_mask.lua"
KNOB = "desert_mask.HOT_FROM"


@pytest.fixture
def pack(tmp_path):
    """A user's own copy of `classic`, saved on Windows."""
    folder = shutil.copytree(bundled_worlds()["classic"], tmp_path / "mine")
    (folder / SCRIPT).write_bytes((folder / SCRIPT).read_bytes().replace(b"\n", b"\r\n"))
    return folder


@pytest.fixture
def answers(monkeypatch):
    """What the user will answer to each dialog. When they run out, whatever was changed is discarded."""
    given = []
    for module in (proposals, saving):
        monkeypatch.setattr(module, "ask", lambda *_: given.pop(0) if given else saving.DISCARD)
    return given


@pytest.fixture
def controller(answers, start):
    def controller(location):
        app = start(location)
        app.press("3", "Ctrl+3")
        app.settle()
        app.tuning = app.window.tuning
        return app

    return controller


def turn(app, value):
    app.enter(app.tuning.tab.panel.knobs.rows[KNOB].typed, value)
    app.settle()


def desert_share(app):
    return float(app.tuning.tab.panel.figures.rows[0][1].rstrip("%"))


def test_map_and_figures_follow_a_drag_which_is_undone_in_one_step(controller):
    app = controller("classic")
    before, temperature = app.seen(), app.session.world.layer("temperature").digest
    assert desert_share(app) == pytest.approx(6.7, abs=0.5)  # the engine's own figure
    slider = app.tuning.tab.panel.knobs.rows[KNOB].slider
    for position in (200, 180, 160):
        slider.setValue(position)
    slider.sliderReleased.emit()
    assert (app.seen() != before).any() and desert_share(app) > 10
    assert "= 0.4, 0.38" in app.session.document.edits[SCRIPT] and app.window.isWindowModified()
    assert app.session.world.layer("temperature").digest == temperature
    app.press("Ctrl+Z")
    assert (app.seen() == before).all() and not app.session.document.edits
    assert app.tuning.tab.panel.knobs.rows[KNOB].typed.text() == "0.56"
    app.press("Ctrl+Y")
    app.settle()
    assert app.tuning.tab.panel.knobs.rows[KNOB].typed.text() == "0.4"


def test_saving_changes_only_those_characters(controller, pack, answers):
    original = (pack / SCRIPT).read_bytes()
    app = controller(pack)
    turn(app, "0.45")
    assert (pack / SCRIPT).read_bytes() == original
    answers.append(saving.SAVE)
    app.press("Ctrl+S")
    app.settle()
    assert (pack / SCRIPT).read_bytes() == original.replace(b"= 0.56, 0.38", b"= 0.45, 0.38") != original
    assert not app.session.document.edits and app.tuning.tab.panel.knobs.rows[KNOB].typed.text() == "0.45"
    app.press("Ctrl+Z")
    app.settle()
    assert app.tuning.tab.panel.knobs.rows[KNOB].typed.text() == "0.56" and not app.banner
    answers.append(saving.SAVE)
    app.press("Ctrl+S")
    assert (pack / SCRIPT).read_bytes() == original


def test_saving_is_refused_if_the_file_changed_meanwhile(controller, pack, answers):
    app = controller(pack)
    turn(app, "0.45")
    theirs = (pack / SCRIPT).read_bytes() + b"-- a colleague's note\r\n"
    (pack / SCRIPT).write_bytes(theirs)
    app.press("F5")
    app.settle()
    turn(app, "0.44")
    assert "changed on disk" in app.banner
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+Y")
    app.settle()
    answers.append(saving.SAVE)
    app.press("Ctrl+S")
    assert (
        "nothing was saved" in app.banner
        and (pack / SCRIPT).read_bytes() == theirs
        and app.session.document.edits
    )
    answers += [saving.CARRY, saving.SAVE]
    for _ in range(2):
        app.press("Ctrl+S")
        app.settle()
    assert (pack / SCRIPT).read_bytes() == theirs.replace(b"= 0.56,", b"= 0.44,")


def test_a_bundled_world_is_saved_as_a_copy_and_closing_asks(controller, answers, tmp_path, monkeypatch):
    app = controller("classic")
    turn(app, "0.45")
    answers.append("")
    assert not app.window.close() and app.session.document.edits
    monkeypatch.setattr(saving.Saving, "_ask_folder", lambda *_: tmp_path / "copy")
    answers.append(saving.COPY)
    app.press("Ctrl+S")
    app.settle()
    assert app.session.world.name == "copy" and "0.45" in (tmp_path / "copy" / SCRIPT).read_text("utf-8")
    assert (
        "0.56" in (bundled_worlds()["classic"] / SCRIPT).read_text("utf-8") and not app.session.document.edits
    )


def test_typing_a_formula_updates_the_map_and_a_slip_keeps_it(controller, pack):
    app = controller(pack)
    app.press("Ctrl+E")
    box = app.tuning.editor.panel.box
    box.moveCursor(QTextCursor.MoveOperation.End)
    box.insertPlainText("function sample() return 0.75 end\n")
    app.wait(lambda: app.session.world.probe(0, 0)["desert_mask"] == 0.75)
    assert (
        app.session.document.edits[SCRIPT]
        == (pack / SCRIPT).read_bytes().decode() + "function sample() return 0.75 end\r\n"
    )
    box.insertPlainText("oops(")
    app.wait(lambda: "desert_mask.lua:" in app.banner)
    assert app.session.world.probe(0, 0)["desert_mask"] == 0.75


def test_a_click_is_explained_and_the_nearest_patch_is_found(controller):
    app = controller("classic")
    app.press("W", "M")
    app.settle()
    values = app.session.world.probe(*app.session.pinned)
    assert values["desert_mask"] > 0.1 and app.canvas.viewport.area.contains(*app.session.pinned)
    tree = app.tuning.explain.panel.terms.tree
    terms = {
        item.text(0): float(item.text(1)) for item in map(tree.topLevelItem, range(tree.topLevelItemCount()))
    }
    assert list(terms)[:2] == ["hot", "dry"]
    assert np.prod(list(terms.values())) == pytest.approx(values["desert_mask"], rel=0.02)
    ring = app.tuning.explain.panel.climate.plot.here.getData()
    assert [axis[0] for axis in ring] == [values["temperature"], values["rainfall"]]
    app.drag((30, 30), (30, 30))
    QTest.mouseMove(app.canvas, QPoint(300, 200))
    app.settle()
    plot, values = app.tuning.explain.panel.climate.plot, app.session.world.probe(*app.session.pinned)
    assert app.window.pointer.block not in (None, app.session.pinned)
    assert [axis[0] for axis in plot.here.getData()] == [values["temperature"], values["rainfall"]]
    app.session.pin(None)
    app.settle()
    assert not len(plot.here.getData()[0]) and not tree.topLevelItemCount()


def test_swipe_blink_and_difference_show_the_right_world(controller):
    app = controller("classic")
    app.press("Shift+L")
    app.session.update(styles=tuple(style for style in app.state.styles if style.layer == "desert_mask"))
    before = app.seen()[60:-80]
    turn(app, "0.3")
    after = app.seen()[60:-80]
    app.press("X")
    app.window.bottom.hide()
    half = before.shape[1] // 2
    swiped = app.seen()[60:-80]
    assert (swiped[:, : half - 20] == before[:, : half - 20]).all() and (before != after).mean() > 0.1
    assert (swiped[:, half + 20 :] == after[:, half + 20 :]).all()
    app.drag((half, 100), (half // 2, 100))
    assert app.state.comparison.split == pytest.approx(0.25, abs=0.01)
    app.press("Shift+X")
    app.wait(lambda: app.state.comparison.split == 1)
    app.press("Shift+X")
    change = app.session.view.specs[0]
    place = (change.layers[0].name,), -2000, -2000, 40, 40, 100
    old, new = (
        world.sample(["desert_mask"], *place[1:])["desert_mask"]
        for world in (app.session.baseline, app.session.world)
    )
    assert (change.world.sample(*place)["change in desert_mask"] == new - old).all() and (new > old).any()


def test_targets_are_typed_checked_fitted_and_saved(controller, answers, tmp_path):
    pack = write_pack(tmp_path / "p", desert="local FROM = 0.5\nreturn noise2(0.002, 1) - FROM")
    app = controller(pack)
    app.press("F10")
    panel = app.tuning.targets.panel
    panel.box.setPlainText(
        'version = 1\n[[target]]\nname = "Half"\nshare = "dessert > 0"\nmin = "45%"\nmax = "55%"\n'
    )
    app.wait(lambda: ":4:" in panel.status.text())
    panel.box.setPlainText(panel.box.toPlainText().replace("dessert", "desert"))
    app.wait(lambda: panel.evaluation)
    assert panel.evaluation.table().rows[0][:2] == ("Half", "missed")
    answers += ["Apply", saving.SAVE]
    app.press("F9")
    app.settle()
    assert panel.evaluation.table().rows[0][1].startswith("met")
    app.press("Ctrl+S")
    assert "Half" in (pack / "seamscope-targets.toml").read_text("utf-8") and "0.5" not in (
        pack / "desert.lua"
    ).read_text("utf-8")


def test_coverage_says_whether_it_is_the_world_or_the_view(controller, tmp_path):
    app = controller(write_pack(tmp_path / "p", desert="return noise2(0.002, 1)"))
    app.press("F7")
    app.settle()
    panel = app.tuning.coverage.panel
    assert "The whole world" in panel.tables.toPlainText()
    panel.where.setCurrentIndex(1)
    panel.where.activated.emit(1)
    app.settle()
    assert (
        "This area only" in panel.tables.toPlainText()
        and panel.coverage.domain.area == app.canvas.viewport.area
    )


def test_ignored_weights_are_converted_as_an_unsaved_preview(controller, monkeypatch):
    app, asked = controller("classic"), []
    tab = app.tuning.tab.panel
    assert tab.notice.isVisible()
    turn(app, "0.4")
    monkeypatch.setattr(
        proposals, "ask", lambda _, title, text, *rest: asked.append(text) or proposals.FILE_WEIGHTS
    )
    app.tuning.proposals.convert()
    app.settle()
    assert "will be missed: Desert biome in its cores." in asked[0]  # 1.7 against the plains' 3.5
    assert set(app.session.document.edits) == {SCRIPT, "biomes.json"} and not tab.notice.isVisible()
    assert len(tab.knobs.rows) == 8 and tab.knobs.rows["desert.weight"].typed.text() == "1.7"


def test_ignored_weights_can_be_set_to_one_which_keeps_the_map(controller, answers):
    app = controller("classic")
    before = app.seen()[:-80]  # above the caption, which will say "edited"
    answers.append(proposals.LEVEL)
    app.tuning.proposals.convert()
    app.settle()
    assert {
        biome.get("weight", 1) for biome in json.loads(app.session.document.edits["biomes.json"])["biomes"]
    } == {1}
    assert (app.seen()[:-80] == before).all() and not app.session.world.idle_parameters()


def test_a_conversion_does_not_overwrite_typing_that_has_a_slip(controller, answers):
    app = controller("classic")
    typed = app.session.world.texts["biomes.json"] + "{"
    app.tuning.controller.change({"biomes.json": typed})
    app.settle()
    answers.append(proposals.CONVERT)
    app.tuning.proposals.convert()
    app.settle()
    assert app.session.document.edits["biomes.json"] == typed and "mend or undo" in app.banner


def test_a_knob_does_not_overwrite_typing_that_has_a_slip(controller, pack):
    app = controller(pack)
    typed = (pack / SCRIPT).read_bytes().decode() + "local half_done = (1 +"
    app.tuning.controller.change({SCRIPT: typed})
    app.settle()
    turn(app, "0.45")
    assert app.session.document.edits[SCRIPT] == typed and "mend or undo" in app.banner


def test_a_knob_s_tooltip_marks_its_number_in_its_line(controller, pack):
    label = controller(pack).tuning.tab.panel.knobs.rows["desert_mask.variation.2"].findChild(QLabel)
    assert "local variation = 0.75 + ▸0.25 * unit_noise(0.00105, 604)" in label.toolTip()


def test_a_comparison_is_quick_then_close_and_ends_with_saving(controller, pack, answers, monkeypatch):
    app, notes = controller(pack), []
    turn(app, "0.45")
    monkeypatch.setattr(
        app.tuning.comparing.panel.tables,
        "show_tables",
        lambda tables, *_: notes.extend(table.note for table in tables),
    )
    app.press("X")
    app.wait(lambda: len(notes) == 2)
    assert "1 seed" in notes[0] and "3 seeds" in notes[1]
    answers.append(saving.SAVE)
    app.press("Ctrl+S")
    assert app.state.comparison is None


def test_targets_that_the_tab_has_no_room_for_are_counted(controller):
    app = controller("classic")
    more = '[[target]]\nshare = "rainfall > 0.5"\n[[target]]\nshare = "rainfall > 0.6"\n'
    app.tuning.controller.change({"seamscope-targets.toml": app.tuning.controller.targets_text + more})
    app.settle()
    assert app.tuning.tab.panel.figures.rows[-1][0] == "2 more under Targets"


def test_the_tutorial_ends_in_a_copy_with_nothing_idle_or_missed(controller, answers, tmp_path, monkeypatch):
    app = controller("classic")
    app.tuning.controller.turn({KNOB: 0.46, "desert_mask.DRY_BELOW": 0.54})
    softened = app.session.document.edits[SCRIPT].replace("return hot * dry", "return (hot * dry) ^ 0.65")
    app.tuning.controller.change({SCRIPT: softened})
    app.settle()
    app.tuning.controller.turn({"desert_mask.HOT_SPAN": 0.33, "desert_mask.DRY_SPAN": 0.33})
    app.settle()
    assert [row[3] for row in app.tuning.tab.panel.figures.rows[-6:]] == [""] * 6
    assert app.tuning.tab.panel.knobs.rows[KNOB].typed.property("role") == "caution"
    draft = app.tuning.controller.history.now
    shown = saving.changes_box(draft.originals, draft.edits)
    added = [line[1:] for line in shown.toPlainText().splitlines() if line.startswith("+")]
    assert len(added) == 3 and set(added) <= set(draft.edits[SCRIPT].splitlines())
    answers += [proposals.CONVERT, saving.COPY]
    before = app.session.world
    app.tuning.proposals.convert()
    app.settle()
    was, now = (
        np.mean(world.sample(["biome"], step=3011)["biome"] == 3) for world in (before, app.session.world)
    )
    assert app.session.world.definition.competition and now == pytest.approx(was, rel=0.03)  # the desert
    monkeypatch.setattr(saving.Saving, "_ask_folder", lambda *_: tmp_path / "copy")
    app.press("Ctrl+S")
    app.settle()
    copy = open_pack(tmp_path / "copy")
    assert not (copy.problems or copy.idle_parameters() or evaluate_targets(copy, load_targets(copy)).missed)


def test_no_panel_is_built_before_it_is_shown(start):
    app = start("classic")
    app.settle()
    tuning = app.window.tuning
    pages = [tuning.tab, tuning.targets, tuning.coverage, tuning.editor, tuning.explain, tuning.comparing]
    assert not any(page.findChildren(QWidget) for page in pages)
    app.press("F10")
    assert [page for page in pages if page.findChildren(QWidget)] == [tuning.targets]
    app.press("Ctrl+E")
    app.settle()
    assert tuning.editor.panel.size() == tuning.editor.size()


def test_a_search_shows_its_first_match(controller):
    knobs = (app := controller("classic")).tuning.tab.panel.knobs
    knobs.verticalScrollBar().setValue(100)
    knobs.search.setText("terrain")
    app.settle()
    assert knobs.verticalScrollBar().maximum() > 0 == knobs.verticalScrollBar().value()


def test_a_no_break_space_survives_typing_in_the_targets(controller):
    app = controller("classic")
    app.press("F10")
    app.tuning.targets.panel.box.setPlainText("# 5\u00a0%\nversion = 1\n")
    app.wait(lambda: app.session.document.edits)
    assert app.session.document.edits["seamscope-targets.toml"] == "# 5\u00a0%\nversion = 1\n"


def test_coverage_begins_with_the_tuned_mask(controller):
    app = controller("classic")
    app.press("F7")
    app.settle()
    assert app.tuning.coverage.panel.tables.tables[0].rows[0][0] == "desert_mask > 0.1"


def test_the_form_edits_a_target_and_the_map_outlines_its_band(controller, tmp_path):
    app = controller(write_pack(tmp_path / "p", desert="return noise2(0.002, 1)"))
    app.session.update(legend=False)
    app.press("F10")
    panel = app.tuning.targets.panel
    panel.add.click()
    for box, text in (
        (panel.form.where.above, "0.1"),
        (panel.form.where.up_to, "0.3"),
        (panel.form.low, "20%"),
    ):
        app.enter(box, text)
    (target,) = tomllib.loads(app.tuning.controller.targets_text)["target"]
    assert target == {"name": "Desert 1", "share": "0.1 < desert <= 0.3", "min": "20%"}
    app.enter(panel.form.high, "10%")
    assert "greater than" in panel.status.text() and "10%" not in app.tuning.controller.targets_text[-30:]
    outlined, view = app.seen()[:100], app.canvas.viewport
    values = app.session.world.sample(["desert"], *view.block_at(0, 0), view.width, 100, int(view.scale))[
        "desert"
    ]
    app.tuning.controller.outline(None)
    changed = (app.seen()[:100] != outlined).reshape(100, view.width, -1).any(axis=2)
    assert changed[(values > 0.1) & (values <= 0.3)].all() and not changed[values > 0.4].any()


def test_knobs_are_ordered_by_their_effect(controller, tmp_path):
    body = "local FAINT, STRONG, MILD = 0.5, 0.5, 0.5\n"
    body += "return FAINT / 90 - STRONG + MILD / 3 + noise2(0.01, 1)"
    app = controller(write_pack(tmp_path / "p", desert=body))
    names = [name for name in app.tuning.tab.panel.knobs.rows if name.partition(".")[2].isupper()]
    assert names == ["desert.STRONG", "desert.MILD", "desert.FAINT"]


def test_reset_keeps_the_targets_that_the_fit_is_to_meet(controller):
    app = controller("classic")
    tuning = app.tuning.controller
    targets = {"seamscope-targets.toml": tuning.targets_text.replace('"5%"', '"8%"')}
    tuning.change(targets)
    app.settle()
    assert not tuning.reset.isEnabled()
    turn(app, "0.4")
    tuning.reset.trigger()
    app.settle()
    assert app.session.document.edits == targets and not tuning.conflicts


def test_a_strong_knob_names_its_group_if_others_have_its_title(controller):
    app = controller("minecraft")
    knobs = app.tuning.tab.panel.knobs
    app.wait(lambda: app.tuning.controller.knob_set)
    knobs.rank(effects := {"noise/temperature.amplitudes.2": 1.0, "noise/erosion.amplitudes.2": 0.5})
    assert [knobs.rows[name].findChild(QLabel).text() for name in effects] == [
        "temperature (noise): amplitude 2",
        "erosion (noise): amplitude 2",
    ]


def test_a_strong_knob_keeps_a_title_that_only_another_layer_s_knob_shares(controller):
    knobs = controller("classic").tuning.tab.panel.knobs
    knobs.rank({KNOB: 1.0})
    assert knobs.rows[KNOB].findChild(QLabel).text() == "HOT_FROM"


@pytest.mark.parametrize(("world", "offered"), [("classic", True), ("faulty-tiles", False)])
def test_only_a_world_with_a_seed_offers_to_compare_seeds(start, world, offered):
    actions = start(world).window.menus["Compare"].actions()
    assert [each.isEnabled() for each in actions if "another seed" in each.text()] == [offered]
