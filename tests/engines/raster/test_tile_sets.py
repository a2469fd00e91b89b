import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from tests.engines.raster.maps import cut, heights, save, save_tiles, whole
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Role
from viewer.core.problems import InputError
from viewer.core.progress import Cancelled
from viewer.engines.raster import mosaic
from viewer.engines.raster.names import is_raster
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import RasterOptions

FIELD = heights(64, 96)


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("height_x{i}_y{j}.png", "height"),
        ("My Map_Y{j:03}_X{i:03}.PNG", "My Map"),
        ("world_2_{i}_{j}.tif", "world_2"),
        ("r.{i}.{j}.npy", "r"),
        ("max-x{i}-z{j}.r16", "max"),
        ("tile_x{i}y{j}_flow.png", "tile_flow"),
        ("{i}_{j}.png", "export"),
    ],
)
def test_names_place_tiles(tmp_path, pattern, name):
    folder = tmp_path / "export"
    folder.mkdir()
    save_tiles(folder, {(i - 2, j - 1): tile for (i, j), tile in cut(FIELD, 32).items()}, pattern)
    world = open_raster(folder)
    assert list(world.layers) == [name]
    assert (world.bounds, world.grids) == (Area(-64, -32, 96, 64), (GridLevel("tile", 32, 32),))
    assert_array_equal(whole(world), FIELD)


def test_several_sets_and_strays(tmp_path):
    assert not is_raster(tmp_path)
    save_tiles(tmp_path, cut(FIELD, 32), "HeightMap_x{i}_y{j}.png")
    save_tiles(tmp_path, cut(FIELD // 2, 32), "temp_x{i}_y{j}.tif")
    (tmp_path / "temp_x1_y1.tif").rename(tmp_path / "TEMP_X1_Y1.TIFF")
    save(tmp_path / "preview_2024_01.png", FIELD[:8, :8])
    for stray in ("notes.txt", "._HeightMap_x0_y0.png", "HeightMap_x0_y0.png.meta", "thumb.png"):
        (tmp_path / stray).write_text("not a picture")
    world = open_raster(tmp_path)
    assert is_raster(tmp_path)
    assert list(world.layers) == ["HeightMap", "temp", "preview_2024_01"]
    assert world.roles == {Role.HEIGHT: "HeightMap", Role.TEMPERATURE: "temp"}
    assert [problem.file for problem in world.problems] == ["thumb.png"]
    assert_array_equal(whole(world, "temp"), FIELD // 2)


def test_one_set_in_two_formats_and_a_tile_given_twice(tmp_path):
    for suffix in ("png", "tif"):
        save_tiles(tmp_path, cut(FIELD, 32), "h_x{i}_y{j}." + suffix)
    assert list(open_raster(tmp_path).layers) == ["h.png", "h.tif"]
    save(tmp_path / "h_x01_y1.png", FIELD[:32, :32])
    with pytest.raises(InputError, match=r"h_x1_y1\.png.*h_x01_y1\.png"):
        open_raster(tmp_path)


@pytest.mark.parametrize("place", [(0, 0), (1, 0), (2, 1)])
@pytest.mark.parametrize("odd", [FIELD[:32, :30], FIELD[:40, :40], FIELD[:32, :32].astype(np.uint8)])
def test_the_odd_tile_is_named(tmp_path, place, odd):
    save_tiles(tmp_path, cut(FIELD, 32) | {place: odd})
    with pytest.raises(InputError, match=rf"^height_x{place[0]}_y{place[1]}\.png: .*other tiles"):
        open_raster(tmp_path)


def test_tiles_stripped_of_colour_and_alpha_still_match(tmp_path):
    red = np.full((4, 4, 4), [200, 0, 0, 255], np.uint8)
    world = open_raster(save_tiles(tmp_path, {(0, 0): red, (1, 0): np.full((4, 4), 17, np.uint8)}))
    assert [world.probe(x, 0)["height"] for x in (3, 4)] == ["#c80000", "#111111"]


def test_far_tiles_cost_nothing(tmp_path):
    tile = FIELD[:32, :32]
    world = open_raster(save_tiles(tmp_path, {(0, 0): tile, (10**9, -(10**9)): tile}))
    assert world.probe(32 * 10**9 + 5, -32 * 10**9 + 2) == {"height": tile[2, 5]}
    assert [(area.width, area.height) for area in world.stored_areas()] == [(32, 32)] * 2
    with pytest.raises(InputError, match="too far"):
        open_raster(save_tiles(tmp_path, {(10**30, 0): tile}))


def test_digests_follow_content_and_options_and_the_world_outlives_its_files(tmp_path):
    def digest(**options):
        return open_raster(tmp_path, RasterOptions(**options)).layers["height"].digest

    world = open_raster(save_tiles(tmp_path, cut(FIELD, 32)))
    assert digest() == world.layers["height"].digest
    changes = {"origin": (1, 0), "blocks_per_pixel": 2, "flip_x": True, "flip_z": True, "no_data": 0}
    changes |= {"shared_edges": True, "tile_order": "east-north"}
    digests = [digest(), *(digest(**{option: value}) for option, value in changes.items())]
    save(tmp_path / "height_x0_y0.png", FIELD[:32, :32] ^ 1)
    assert len({*digests, digest()}) == len(digests) + 1
    for file in world.files:
        file.write_bytes(b"")
    assert_array_equal(whole(world), FIELD)


def test_opening_can_be_cancelled(tmp_path):
    def progress(done, doing):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        open_raster(save_tiles(tmp_path, cut(FIELD, 32)), progress=progress)


@given(st.data())
def test_every_block_has_its_pixel(data):
    """Against the map painted block by block, for cut, sparse, shared, scaled and flipped sets anywhere."""
    draw = data.draw
    size, shared, scale = draw(st.integers(3, 6)), draw(st.booleans()), draw(st.integers(1, 3))
    flips = draw(st.tuples(st.booleans(), st.booleans()))
    short_z, short_x = draw(st.tuples(st.integers(0, 2), st.integers(0, 2)))
    field = np.arange(400.0).reshape(20, 20)[: 3 * size + shared - short_z, : 3 * size + shared - short_x]
    tiles = cut(field, size, shared)
    expected = field[:: -1 if flips[1] else 1, :: -1 if flips[0] else 1].copy()
    inset_x, inset_z = short_x * flips[0], short_z * flips[1]
    if draw(st.booleans()):
        del tiles[1, 1]
        expected[size - inset_z : 2 * size - inset_z, size - inset_x : 2 * size - inset_x] = np.nan
    expected = expected.repeat(scale, 0).repeat(scale, 1)
    origin = draw(st.tuples(st.integers(), st.integers()))
    options = RasterOptions(
        origin=origin, blocks_per_pixel=scale, flip_x=flips[0], flip_z=flips[1], shared_edges=shared
    )
    with tempfile.TemporaryDirectory() as folder:
        world = open_raster(save_tiles(Path(folder), tiles, "a_{i}_{j}.npy"), options)
    left, top = origin[0] + inset_x * scale, origin[1] + inset_z * scale
    assert world.bounds == Area(left, top, *expected.shape[::-1])

    step = draw(st.integers(1, 7) | st.just(10**25))
    x, z = (draw(st.integers(-9, 30)) - step * draw(st.integers(0, 2)) for _ in "xz")
    blocks = [(x + i * step, z + j * step) for j in range(11) for i in range(13)]
    inside = Area(0, 0, *expected.shape[::-1]).contains
    wanted = [expected[b, a] if inside(a, b) else np.nan for a, b in blocks]
    for threshold in (0, 10**9):  # by slices, and by gathering
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(mosaic, "_SAMPLES_WORTH_A_SLICE", threshold)
            assert_array_equal(world.sample(["a"], left + x, top + z, 13, 11, step)["a"].ravel(), wanted)
    points = world.sample_points(["a"], [left + a for a, _ in blocks], [top + b for _, b in blocks])
    assert_array_equal(points["a"], wanted)
    assert world.sample_points(["a"], [], [])["a"].shape == (0,)


def test_tiles_that_are_decoded_side_by_side_keep_their_places_and_their_errors(tmp_path):
    field = np.arange(400 * 600, dtype=np.float32).reshape(400, 600) ** 0.5
    assert_array_equal(whole(open_raster(save_tiles(tmp_path, cut(field, 200), "a_x{i}_y{j}.tif"))), field)
    (folder := tmp_path / "damaged").mkdir()
    path = save_tiles(folder, cut((field * 100).astype(np.uint16), 200)) / "height_x1_y1.png"
    content = bytearray(path.read_bytes())
    content[200] ^= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"^height_x1_y1\.png: is damaged"):
        open_raster(folder)


@pytest.mark.parametrize(
    ("deep", "shallow", "expected"),
    [
        (["Landscape final"], [], "Landscape final"),
        (["Erosion_Out", "Erosion_Flow", "Erosion_Wear", "AO"], ["Snow"], "Erosion_Out"),
        (["Island"], ["height"], "height"),
        (["Island", "Canyon"], [], None),
        (["rock_mask", "temperature"], ["Island"], None),
    ],
)
def test_the_only_deep_grey_map_that_is_no_mask_holds_the_heights(tmp_path, deep, shallow, expected):
    for name in (*deep, *shallow):
        values = FIELD if name in deep else (FIELD >> 8).astype(np.uint8)
        save_tiles(tmp_path, cut(values, 32), name + "_x{i}_y{j}.png")
    assert open_raster(tmp_path).roles.get(Role.HEIGHT) == expected


def test_a_tile_of_another_depth_is_named_in_an_export_dialogs_words(tmp_path):
    save_tiles(tmp_path, cut(FIELD, 32), "h_x{i}_y{j}.png")
    save(tmp_path / "h_x1_y0.png", (FIELD[:32, 32:64] >> 8).astype(np.uint8))
    with pytest.raises(InputError, match=r"h_x1_y0\.png: holds 8-bit values where other tiles hold 16-bit"):
        open_raster(tmp_path)


@pytest.mark.parametrize(("gone", "beside"), [((1, 1), ["h_x0_y1.png"]), ((2, 2), []), ((1, 0), [])])
def test_a_missing_tile_gets_a_note_if_tiles_surround_it(tmp_path, gone, beside):
    tiles = cut(heights(96, 96), 32)
    del tiles[gone]
    save_tiles(tmp_path, tiles, "h_x{i}_y{j}.png")
    assert [each.file for each in open_raster(tmp_path).problems if "east of it" in each.cause] == beside
