import numpy as np

import viewer
from tests.images import pixels_of
from viewer.render.border_sheet import plan_sheet
from viewer.render.panes import PaneLayout
from viewer.render.state import ViewState


def test_each_close_up_is_the_map_at_its_crossing_and_the_sheet_reopens(seamscope, tmp_path):
    sheet, again, single = (tmp_path / f"{name}.png" for name in ("sheet", "again", "single"))
    common = ("render", "classic", "--layer", "height", "--grid", "section")
    assert seamscope(*common, "--borders", "--size", 5 * 124 - 4, 90, "--out", sheet).status == 0
    assert seamscope("render", "--view", sheet, "--out", again).status == 0
    np.testing.assert_array_equal(pixels_of(again), pixels_of(sheet))
    place = ("--center", 65_536, -65_536, "--scale", "1/3", "--size", 120, 90)
    assert seamscope(*common, "--ticks", "--bare", *place, "--out", single).status == 0
    below_titles = np.s_[68:, :]
    np.testing.assert_array_equal(pixels_of(sheet)[:, 372:492][below_titles], pixels_of(single)[below_titles])


def test_a_stored_world_is_shown_at_crossings_inside_its_data():
    world = viewer.from_arrays({"height": np.zeros((96, 64))})
    places = [pane.state.camera.block for pane in plan_sheet(world, ViewState().with_grid(world, "32"))]
    assert sorted(places) == [(32, 32), (32, 64)]


def test_each_level_has_a_row_of_its_own():
    world = viewer.open_world("classic")
    panes = plan_sheet(world, ViewState(grids=("chunk", "section", "region")))
    layout = PaneLayout.fitting(len(panes), 1184, 866)
    rows = {(layout.corner(number)[1], pane.state.grids) for number, pane in enumerate(panes)}
    assert len(rows) == len(dict(rows)) == 3


def test_levels_that_share_a_line_all_show_on_it(seamscope, tmp_path):
    grids = ("--grid", "section", "--grid", "region", "--center", 0, 5000, "--size", 200, 120)
    assert seamscope("render", "classic", *grids, "--bare", "--out", tmp_path / "a.png").status == 0
    line = pixels_of(tmp_path / "a.png")[40:, 100]
    assert len(np.unique(line, axis=0)) == 2
