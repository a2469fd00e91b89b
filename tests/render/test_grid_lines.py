from viewer.core.grid import GridLevel
from viewer.render.grid_lines import level_colors


def test_adding_a_grid_changes_the_colour_of_no_other():
    levels = [GridLevel("tile", 256, 256), GridLevel("48", 48, 48)]
    added = [GridLevel("16", 16, 16), GridLevel("48+8", 48, 48, 8, 8)]
    before, after = level_colors(levels), level_colors([*added, *levels])
    assert before.items() <= after.items() and len(set(after.values())) == 4
