import json
from dataclasses import replace

import numpy as np
import pytest
from matplotlib import cbook
from scipy import ndimage

import viewer
from tests.analysis.seams.fields import MAKES, STYLES, array_world, eroded, finish, ground, voronoi
from tests.analysis.seams.planted_faults import FAULTS, Engine
from viewer import find_seams
from viewer.analysis.seams import SeamKind, scan
from viewer.core.grid import Area, GridLevel
from viewer.core.problems import InputError
from viewer.core.progress import Cancelled
from viewer.core.shared_edges import EdgeMismatch


def hills(size=256, seed=1):
    return 20 * ground("spectral", False, size, np.random.default_rng(seed))


def chequered(size, pitch_x, pitch_z, offset_x=0, offset_z=0):
    return ((np.arange(size) - offset_x) // pitch_x + (np.arange(size)[:, None] - offset_z) // pitch_z) % 2


@pytest.mark.parametrize("style", ["smooth", "rounded"])
@pytest.mark.parametrize("name", FAULTS)
def test_each_planted_kind_is_one_finding_of_that_kind(name, style):
    kind, plant = FAULTS[name]
    engine = Engine("spectral", style, 384, 32, seed=5)
    assert [found.kind for found in scan(engine.world(plant(engine)), [32]).findings] == [kind]


@pytest.mark.parametrize("make", MAKES)
@pytest.mark.parametrize("style", [*STYLES, "8-bit", "categories"])
def test_seamless_fields_are_clean(make, style):
    world = array_world(
        finish(style)(ground(make, style == "rough", 256, np.random.default_rng(2))), -128, -128
    )
    assert find_seams(world, [16, 64]) == find_seams(world) == []


def test_cliffs_ridges_and_cells_are_clean():
    rng = np.random.default_rng(3)
    field = ground("gradient", False, 256, rng)
    layers = {
        "cliff": field + 3 * (field > 0.5),
        "ridge": abs(field),
        "eroded": eroded(field),
        "cells": voronoi(256, rng),
        "white": rng.random((256, 256)),
        "flat": 0 * field,
    }
    assert find_seams(array_world(layers), [16]) == find_seams(array_world(layers)) == []


def test_plain_shapes_are_clean():
    z, x = np.mgrid[-128:128, -128:128]
    layers = {
        "ramp": 1.0 * x,
        "rounded ramp": x // 5 * 1.0,
        "dome": np.round(255 - (x**2 + z**2) / 200),
        "cone": np.hypot(x, z),
        "waves": np.sin(x / 9) + np.cos(z / 14),
        "island": 1.0 * (np.hypot(x, z) < 80),
    }
    world = array_world(layers, -128, -128)
    assert find_seams(world, [16]) == find_seams(world) == []


@pytest.mark.parametrize(
    ("file", "key"), [("jacksboro_fault_dem.npz", "elevation"), ("topobathy.npz", "topo")]
)
def test_real_elevation_is_clean(file, key):
    world = array_world(cbook.get_sample_data(file)[key].astype(float))
    assert find_seams(world, [16, 24, 64]) == find_seams(world) == []


@pytest.mark.parametrize("shape", [(5, 5, 2, 2), (48, 48, 8, 8), (37, 37, 30, 4), (64, 32, 8, 0)])
def test_pitch_and_offset_are_discovered(shape):
    result = scan(array_world(hills(384) + 2 * chequered(384, *shape)))
    (found,) = result.findings
    assert found.level == GridLevel(found.level_name, *shape)
    assert result.discovered == (found.level,)
    assert found.whole_grid
    assert found.size == pytest.approx(2, rel=0.2)


def test_the_coarsest_level_that_explains_a_fault_is_named_once():
    grids = (GridLevel("chunk", 16, 16), GridLevel("group", 128, 128))
    for pitch, name in ((16, "chunk"), (128, "group")):
        world = array_world(hills(512) + 2 * chequered(512, pitch, pitch), grids=grids)
        assert [found.level_name for found in find_seams(world)] == [name]


def test_a_fault_on_a_finer_grid_than_the_one_given_is_found():
    (found,) = find_seams(array_world(hills() + 2 * chequered(256, 16, 16)), [32])
    assert found.level.pitch_x == 16


@pytest.mark.parametrize("grid", [[32], None])
def test_a_stale_chunk_is_placed_exactly_however_far_out(grid):
    far, values = 32 * 10**40, hills()
    values[64:96, 128:160] += 5
    (found,) = find_seams(array_world(values, far, -far), grid)
    assert (found.kind, found.edges, found.whole_grid) == (SeamKind.WALL, 4, False)
    assert found.extent == Area(far + 127, -far + 63, 34, 34)
    assert found.extent.contains(*found.place)
    assert found.size == pytest.approx(5, rel=0.1)
    assert json.loads(json.dumps(found.to_json()))["x"] == str(found.x)


def test_two_stale_chunks_are_two_findings_worst_first():
    values = hills()
    values[32:48, 32:48] += 8
    values[176:192, 192:208] += 80
    assert [round(found.size, -1) for found in find_seams(array_world(values), [16])] == [80, 10]


def test_a_wall_through_several_patches_is_one_finding():
    values = hills(1200)
    values[:, 601:] += 3
    (found,) = find_seams(array_world(values))
    assert (found.kind, found.axis, found.x, found.extent.height) == (SeamKind.WALL, "x", 601, 1200)


def test_a_wall_is_not_lost_among_duplicated_edges():
    values = Engine("spectral", "smooth", 384, 32, seed=5).duplicated()
    values[64:96, 128:160] += 200
    assert {found.kind for found in find_seams(array_world(values), [32])} == {
        SeamKind.WALL,
        SeamKind.DUPLICATED_EDGE,
    }


def test_creases_come_after_breaks():
    engine = Engine("spectral", "smooth", 256, 32, seed=5)
    world = array_world({"facets": engine.interpolated(), "faint": engine.offset(0.02)})
    assert [(found.layer, found.crease) for found in find_seams(world)] == [
        ("faint", False),
        ("facets", True),
    ]


@pytest.mark.parametrize(
    "name",
    ["repeat", "transposed", "duplicated edge", "wrapped edge", "wall: staircase", "wall: one stale chunk"],
)
def test_categories_have_seams_too(name):
    kind, plant = FAULTS[name]
    engine = Engine("spectral", "categories", 384, 32, seed=5)
    assert [found.kind for found in scan(engine.world(plant(engine)), [32]).findings] == [kind]


@pytest.mark.parametrize("missing", [np.nan, np.inf])
def test_missing_values_neither_make_nor_hide_a_seam(missing):
    holes = np.random.default_rng(4).random((256, 256)) < 0.03
    holes[64:96, 32:128] = True
    assert find_seams(array_world(np.where(holes, missing, hills()))) == []
    (found,) = find_seams(array_world(np.where(holes, missing, hills() + chequered(256, 32, 32))))
    assert found.level.pitch_x == 32


def test_a_layer_is_scanned_at_its_own_cell_size():
    assert find_seams(array_world(hills(), cell=4), [16, 64]) == []
    (found,) = find_seams(array_world(hills() + chequered(256, 16, 16), cell=4))
    assert found.level.pitch_x == 64


def test_only_the_area_is_scanned():
    values = hills()
    values[:, 192:] += 5
    assert find_seams(array_world(values), [32], area=Area(0, 0, 150, 256)) == []
    (found,) = find_seams(array_world(values), [32], area=Area(100, 20, 999, 100))
    assert found.cut_off


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (300, 3), (9, 9), (17, 40)])
def test_tiny_rasters_are_clean(shape):
    world = array_world(np.random.default_rng(5).random(shape))
    assert scan(world).findings == scan(world, [2, 16, 10**30]).findings == ()


def test_differing_copies_of_an_edge_are_a_finding():
    edge = EdgeMismatch("height", "z", 128, 10, 30, 0.25)
    world = array_world(
        hills(), grids=(GridLevel("tile", 128, 128),), shared_edges=4, edge_mismatches=(edge,)
    )
    (found,) = find_seams(world)
    assert (found.kind, found.level_name, found.place, found.size) == (
        SeamKind.EDGE_MISMATCH,
        "tile",
        (20, 128),
        0.25,
    )
    assert find_seams(world, area=Area(100, 0, 100, 256)) == []


def test_parts_are_left_out_but_a_pictures_channels_are_not():
    world = array_world(dict.fromkeys(["field", "field.local", "picture", "red"], hills(32)))
    changes = {
        "field.local": {"parent": "field"},
        "picture": {"channels": ("red",)},
        "red": {"parent": "picture"},
    }
    layers = {name: replace(layer, **changes.get(name, {})) for name, layer in world.layers.items()}
    assert scan(replace(world, layers=layers)).layers == ("field", "red")


@pytest.mark.parametrize(
    "bad", [{"grid": ["chunk"]}, {"grid": [0]}, {"layers": ["hieght"]}, {"area": Area(99, 0, 5, 5)}]
)
def test_bad_requests_are_refused(bad):
    with pytest.raises(InputError):
        find_seams(array_world(hills(32)), **bad)


def test_a_scan_can_be_cancelled():
    def cancel(done, doing):
        raise Cancelled

    with pytest.raises(Cancelled):
        scan(viewer.open_world("broad"), progress=cancel)


def biomes(seed, cell):
    """512 samples a side, in cells."""
    field = ground(MAKES[seed % 4], seed % 3 == 0, 512, np.random.default_rng(seed))
    return finish("categories")(field)[::cell, ::cell].repeat(cell, 0).repeat(cell, 1)


@pytest.mark.parametrize("cell", [2, 4, 8])
def test_biomes_stored_in_cells_are_clean(cell):
    for seed in range(8):
        world = array_world(biomes(seed, cell)[1:, 3:], 3, 1)
        assert find_seams(world, [16]) == find_seams(world) == []


def test_a_stale_tile_of_biomes_in_cells_is_a_wall_without_a_size():
    values = biomes(4, 4)
    values[128:256, 256:384] = biomes(2, 4)[:128, :128]
    (found,) = find_seams(array_world(values), [128])
    assert found.kind is SeamKind.WALL and Area(252, 124, 136, 136).holds(found.extent)
    assert "up to" not in found.summary


def test_biomes_that_change_only_between_chunks_are_a_step():
    assert [(each.kind, each.level_name) for each in find_seams(array_world(biomes(0, 16)))] == [
        (SeamKind.STEP, "16")
    ]


@pytest.mark.parametrize("mode", ["constant", "edge"])
@pytest.mark.parametrize("margin", [8, 32, (0, 150), (21, 5)])
def test_a_flat_margin_neither_makes_nor_hides_a_seam(mode, margin):
    values = 100 + hills()
    assert find_seams(array_world(np.pad(values, margin, mode))) == []
    values[64:96, 128:160] += 5
    (found,) = find_seams(array_world(np.pad(values, margin, mode)))
    assert found.extent.x == 127 + np.ravel(margin)[0]


def test_a_blank_column_of_tiles_is_no_margin():
    values = 100 + hills()
    values[:, 192:] = 0
    (found,) = find_seams(array_world(values, grids=(GridLevel("tile", 64, 64),)))
    assert (found.kind, found.x) == (SeamKind.WALL, 192)


@pytest.mark.parametrize("width", [4, 16])
@pytest.mark.parametrize("style", ["smooth", "rough", "rounded"])
def test_a_wide_blur_of_each_chunk_is_one_missing_halo(width, style):
    for seed in range(4):
        chunks = ground(MAKES[seed], style == "rough", 512, np.random.default_rng(seed)).reshape(8, 64, 8, 64)
        blurred = ndimage.gaussian_filter(chunks, (0, width, 0, width), mode="nearest").reshape(512, 512)
        found = find_seams(array_world(finish(style)(blurred)))
        assert [(each.kind, each.level_name) for each in found] == [(SeamKind.MISSING_HALO, "64")]


@pytest.mark.parametrize(("x", "kind"), [(-128, SeamKind.SIGN_BREAK), (0, SeamKind.MIRROR)])
def test_a_mirror_is_a_sign_break_only_at_zero(x, kind):
    half = hills()[:, :128]
    (found,) = find_seams(array_world(np.hstack([half, half[:, ::-1]]), x))
    assert (found.kind, found.x) == (kind, x + 128)


@pytest.mark.parametrize("unwritten", [0, np.nan])
@pytest.mark.parametrize("line", [0, 63])
def test_an_unwritten_first_or_last_line_is_a_crack_of_its_chunks_own_grid(line, unwritten):
    values = 100 + hills(384)
    values[line::64] = values[:, line::64] = unwritten
    assert [(each.kind, each.level_name) for each in find_seams(array_world(values))] == [
        (SeamKind.CRACK, "64")
    ]


@pytest.mark.parametrize("style", ["rounded", "terraced"])
def test_a_clipped_feature_among_contours_needs_no_grid(style):
    for seed in range(4):
        engine = Engine(MAKES[seed], style, 256, 64, seed)
        (found,) = find_seams(engine.world(engine.clipped()))
        assert (found.x if found.axis == "x" else found.z) % 32 == 0


def test_a_seam_in_several_channels_is_one_finding():
    steps, stale = chequered(256, 32, 32), hills(seed=3)
    stale[64:96, 128:160] += 5
    world = array_world({"n": hills(), "n.r": hills() + steps, "n.g": hills() - steps, "n.b": stale})
    picture = replace(world.layers["n"], channels=("n.r", "n.g", "n.b"))
    found = find_seams(replace(world, layers={**world.layers, "n": picture}))
    assert {(each.layer, each.also_in) for each in found} == {("n.r", ("n.g",)), ("n.b", ())}


def test_the_worst_spot_of_a_groove_is_not_where_a_ridge_crosses_it():
    z, x = np.mgrid[:256, :256]
    grooves = np.isin(x % 32, (31, 0)) | np.isin(z % 32, (31, 0))
    ridge = x > 128 + (z - 100) / 5
    (found,) = find_seams(array_world(hills() - 3 * grooves + 40 * ridge), [32])
    assert (found.kind, found.size) == (SeamKind.MISSING_HALO_IN_NORMALS, pytest.approx(3, rel=0.2))


@pytest.mark.parametrize("name", ["repeat", "transposed", "wall: staircase"])
def test_biomes_stored_in_cells_have_seams_too(name):
    kind, plant = FAULTS[name]
    values = plant(Engine("spectral", "categories", 192, 32, seed=5)).repeat(4, 0).repeat(4, 1)
    assert [(each.kind, each.level_name) for each in find_seams(array_world(values), [128])] == [
        (kind, "128")
    ]


def test_close_cracks_are_no_stairs():
    engine = Engine("spectral", "smooth", 256, 16, seed=5)
    assert [each.kind for each in find_seams(engine.world(engine.cracked(np.nan)))] == [SeamKind.CRACK]


def test_a_wall_counts_the_edges_of_the_level_that_it_is_put_down_to():
    values = hills()
    values[64:128, 128:192] += 5
    (found,) = find_seams(array_world(values), [16, 64])
    assert (found.level_name, found.edges) == ("64", 4)
