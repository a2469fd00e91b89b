"""A field is cut into tiles as some tool would, and must come back whole."""

import tempfile
import uuid
from pathlib import Path

import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from tests.engines.raster.maps import cut, heights, save, save_tiles, terrain, whole
from viewer.core.grid import Area
from viewer.core.problems import InputError
from viewer.core.stored import parse_plain
from viewer.engines.options import NeedsOption
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import TILE_ORDERS, RasterOptions
from viewer.engines.source import Source
from viewer.report.destination import check_destination

FIELD = heights(96, 128)


def guid(i, j):
    return uuid.uuid5(uuid.NAMESPACE_OID, f"{i} {j}")


def degrees(i, j):
    return f"{'N' if j >= 1 else 'S'}{abs(j - 1):02}{'E' if i >= 1 else 'W'}{abs(i - 1):03}"


# Each makes a name from two indexes, and gives the layer's name.
SCHEMES = {
    "bare": (lambda i, j: f"{i},{j}", "export"),
    "dashes": (lambda i, j: f"rock-{i - 1}-{j - 2}", "rock"),
    "padded": (lambda i, j: f"v2 map_{i + 1:02}_{j + 1:02}_1024", "v2 map_1024"),
    "brackets": (lambda i, j: f"Chunk ({i - 1}, {j})", "Chunk"),
    "times": (lambda i, j: f"tile{i}x{j}", "tile"),
    "rows": (lambda i, j: f"dem_R{j + 1}C{i + 1}", "dem"),
    "words": (lambda i, j: f"row-{j + 1}-column-{i + 1}", "export"),
    "uv": (lambda i, j: f"bump_u{i + 1}_v{j + 1}", "bump"),
    "udim": (lambda i, j: f"rock_2k.{1001 + i + 10 * j}", "rock_2k"),
    "guid": (lambda i, j: f"Terrain_{i}_{j}_{guid(i, j)}_splatmap_0", "Terrain_splatmap_0"),
    "hash": (lambda i, j: f"t_{i}_{j}_{guid(i, j).hex[:8]}", "t"),
    "stamped": (lambda i, j: f"Terrain_{i}_{j}-20230530 - 1012{i}{j}", "Terrain"),
    "position": (lambda i, j: f"Terrain_({i * 1000 - 1000:.2f}, 0.00, {j * 1000 - 500:.2f})_h", "Terrain_h"),
    "thirds": (lambda i, j: f"T ({i * 1000 / 3:.1f}, {i + j}.0, {j * 1000 / 3:.1f})", "T"),
    "pixels": (lambda i, j: f"map_{i * 512}_{j * 512}", "map"),
    "serial": (lambda i, j: f"part_{100 + 9 * j + i}_{i}_{j}", "part"),
    "web": (lambda i, j: f"12-{758 + i}-{1608 + j}.terrain", "terrain"),
    "folders": (lambda i, j: f"12/{758 + i}/{1608 + j}@2x", "export"),
    "a folder each": (lambda i, j: f"tile_{i}_{j}/height", "tile_height"),
    "srtm": (degrees, "export"),
    "aster": (lambda i, j: f"ASTGTMV003_{degrees(i, j)}_dem", "ASTGTMV003_dem"),
    "tens": (lambda i, j: f"gmted_{10 * j + 10}N_{10 * i:03}E", "gmted"),
    "own words": (
        lambda i, j: f"cell_{i}_{j}_{['oak', 'elm', 'ash', 'fir', 'yew'][(i + 2 * j) % 5]}",
        "cell",
    ),
}


def write(root, tiles, scheme, order="east-south"):
    folder, last = Path(root) / "export", np.max(list(tiles), axis=0)
    for (column, row), tile in tiles.items():
        steps = {"east": column, "west": last[0] - column, "south": row, "north": last[1] - row}
        path = folder / f"{scheme(*(int(steps[way]) for way in order.split('-')))}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, tile)
    return folder


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_naming_scheme(tmp_path, scheme):
    spelling, name = SCHEMES[scheme]
    world = open_raster(write(tmp_path, cut(FIELD, 32), spelling, "east-north"))
    assert list(world.layers) == [name]
    assert_array_equal(whole(world), FIELD)
    assert not world.unread


@pytest.mark.slow
@given(st.data())
def test_the_field_comes_back_or_it_is_a_question(data):
    draw = data.draw
    columns, rows = draw(st.tuples(st.integers(1, 4), st.integers(1, 4)).filter(lambda n: n != (1, 1)))
    pitch, overlap = draw(st.sampled_from([31, 32, 45, 64])), draw(st.sampled_from([0, 0, 1, 1, 2, 3, 8]))
    seed, decay = draw(st.integers(0, 1000)), draw(st.sampled_from([1.8, 2.2, 3]))
    field = heights(rows * pitch + overlap, columns * pitch + overlap, seed, decay)
    flip_x, flip_z = draw(st.tuples(st.booleans(), st.booleans()))
    tiles = cut(field[:: -1 if flip_z else 1, :: -1 if flip_x else 1], pitch, overlap)
    scheme, order = draw(st.sampled_from(sorted(SCHEMES))), draw(st.sampled_from(TILE_ORDERS))
    with tempfile.TemporaryDirectory() as root:
        folder, answers = write(root, tiles, SCHEMES[scheme][0], order), {}
        try:
            open_raster(folder)
        except NeedsOption as question:
            answers = {question.option: {"tile_order": order, "shared_edges": bool(overlap)}[question.option]}
            assert answers[question.option] in question.choices or min(columns, rows) == 1
            answers = {"tile_order": order, "tile_overlap": overlap}
        world = open_raster(folder, RasterOptions(flip_x=flip_x, flip_z=flip_z, **answers))
    assert_array_equal(whole(world), field)
    assert not world.edge_mismatches


@pytest.mark.parametrize("order", ["east-south", "east-north", "south-east"])
@pytest.mark.parametrize("overlap", [0, 1, 2])
def test_tiles_with_a_range_each_are_still_placed(tmp_path, order, overlap):
    tiles = cut(terrain(150 + overlap, 150 + overlap), 50, overlap)
    tiles = {index: ((t - t.min()) / np.ptp(t) * 65535).astype(np.uint16) for index, t in tiles.items()}
    world = open_raster(write(tmp_path, tiles, SCHEMES["bare"][0], order))
    assert world.bounds == Area(0, 0, 150 + overlap, 150 + overlap)
    assert_array_equal(whole(world)[:50, 50:100], tiles[1, 0][:50, :50])


@pytest.mark.parametrize(
    "name",
    [
        lambda i, j: f"tile_{4 * j + i}",
        lambda i, j: f"map{3 * i + j + 1:03}",
        lambda i, j: f"earth.{'ABCD'[i]}{j + 1}",
        lambda i, j: f"Zeile{j}_Spalte{i}",
    ],
)
def test_names_without_two_numbers_are_placed_by_their_edges(tmp_path, name):
    assert_array_equal(whole(open_raster(write(tmp_path, cut(FIELD, 32), name))), FIELD)


def test_quarters_named_by_the_compass(tmp_path):
    folder = write(tmp_path, cut(FIELD[:, :96], 48), lambda i, j: f"island_{'NS'[j]}{'WE'[i]}")
    assert_array_equal(whole(open_raster(folder), "island"), FIELD[:, :96])


def test_tiles_that_cannot_be_placed_are_a_question(tmp_path):
    letters = np.array(list("kbhealcjfdig")).reshape(4, 3)
    folder = write(tmp_path, cut(FIELD, 32), lambda i, j: f"tile_{letters[i, j]}")
    with pytest.raises(NeedsOption, match=r"look like tiles.*--no-assemble"):
        open_raster(folder)
    world = open_raster(folder, RasterOptions(assemble=False))
    assert len(world.layers) == 12
    assert "no edges between files are compared" in world.problems[0].cause


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("names", ["height flow wear rock snow", "mask_1 mask_2 mask_3 mask_4", "C1 C2"])
def test_maps_of_one_size_stay_layers(tmp_path, names, seed):
    for number, name in enumerate(names.split()):
        own = heights(64, 64, 10 * seed + number, 2 + seed / 5)
        save(tmp_path / f"{name}.png", own if seed % 2 else heights(64, 64, seed) // (number + 1))
    assert sorted(open_raster(tmp_path).layers) == sorted(names.split())


def test_textures_that_repeat_stay_layers(tmp_path):
    z, x = np.mgrid[:64, :64] * (2 * np.pi / 64)
    for number in range(4):
        save(
            tmp_path / f"rock_{number}.npy",
            (number + 1) * (np.sin(x + z) + np.cos(2 * x - z) + np.sin(3 * z)),
        )
    assert len(open_raster(tmp_path).layers) == 4


@pytest.mark.parametrize(
    "names",
    [
        "h_512x512 h_1024x1024",
        "shot_2024-01-05 shot_2024-02-06",
        "r_1990 r_1991",
        "map_1.2.3 map_2.0.7",
        "surface_1 surface_2",
    ],
)
def test_sizes_and_dates_are_no_places(tmp_path, names):
    for number, name in enumerate(names.split()):
        save(tmp_path / f"{name}.png", heights(32, 32, number))
    assert sorted(open_raster(tmp_path).layers) == sorted(names.split())


def test_tiles_with_a_gap_between_them_keep_it(tmp_path):
    tiles = cut(FIELD, 32)
    assert open_raster(save_tiles(tmp_path, {i: tiles[i] for i in [(0, 0), (2, 0)]})).bounds.width == 96


@pytest.mark.parametrize("own", ["Terrain", "Island", f"Terrain_0_0_{guid(0, 0)}"])
@pytest.mark.parametrize("first", [(0, 0), (1, 1)])
def test_the_first_unity_terrain_has_no_position_in_its_name(tmp_path, first, own):
    def name(i, j):
        x, z = 1000 * (i - first[0]), 1000 * (j - first[1])
        return f"Terrain_({x:.2f}, 0.00, {z:.2f})_heightmap" if x or z else f"{own}_heightmap"

    field = heights(97, 97)
    world = open_raster(write(tmp_path, cut(field, 32, 1), name, "east-north"))
    assert list(world.layers) == ["Terrain_heightmap"]
    assert_array_equal(whole(world), field)


def save_geotiff(path, pixels, column, row, pixel=30.0):
    keys = (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632)
    tie = (0, 0, 0, 500_000 + pixel * column, 5_100_000 - pixel * row, 0)
    tags = [(33550, "d", 3, (pixel, pixel, 0)), (33922, "d", 6, tie), (34735, "H", len(keys), keys)]
    tifffile.imwrite(path, pixels, extratags=tags)


@pytest.mark.parametrize("overlap", [0, 1, 12])
def test_geotiffs_lie_where_they_say_whatever_their_names(tmp_path, overlap):
    field = np.random.default_rng(0).random((90 + overlap, 110 + overlap))
    names = iter(["bern", "chur", "sion", "visp", "thun", "zug", "biel", "aarau", "olten"])
    for (i, j), tile in cut(field, 40, overlap).items():
        save_geotiff(tmp_path / f"{next(names)}.tif", tile, 40 * i, 40 * j)
    world = open_raster(tmp_path)
    assert_array_equal(whole(world), field)
    assert (len(world.layers), world.block_metres, world.grids[0].pitch_x) == (1, 30, 40)


def test_geotiffs_of_one_place_are_layers_and_uneven_ones_a_question(tmp_path):
    for name in ("dem", "slope"):
        save_geotiff(tmp_path / f"{name}.tif", FIELD, 0, 0)
    assert list(open_raster(tmp_path).layers) == ["dem", "slope"]
    save_geotiff(tmp_path / "slope.tif", FIELD, 128, 17)
    with pytest.raises(NeedsOption, match="no even grid"):
        open_raster(tmp_path)


@pytest.mark.parametrize("overlap", [0, 1])
def test_tiles_of_mixed_resolution_open_at_the_finest(tmp_path, overlap):
    z, x = np.mgrid[: 64 + overlap, : 64 + overlap]
    tiles = cut(3.0 * x - 7.0 * z, 32, overlap)
    tiles[1, 0] = tiles[1, 0][::4, ::4] if overlap else tiles[1, 0].reshape(8, 4, 8, 4).mean(axis=(1, 3))
    world = open_raster(save_tiles(tmp_path, tiles, "h_x{i}_y{j}.npy"))
    assert_allclose(whole(world), 3.0 * x - 7.0 * z, atol=1e-9)
    assert [tile.scale for tile in world.layers["h"].tiles] == [1, 4, 1, 1]


def test_a_coarser_map_and_a_lower_zoom_cover_the_same_area(tmp_path):
    write(tmp_path, cut(FIELD[:64], 32), lambda i, j: f"5/{i + 6}/{j + 4}")
    folder = write(tmp_path, cut(FIELD[:64:2, ::2], 32), lambda i, j: f"4/{i + 3}/{j + 2}")
    save_tiles(tmp_path, cut(FIELD, 32))
    save_tiles(tmp_path, cut(FIELD[::2, ::2], 16), "mask_x{i}_y{j}.png")
    for world in open_raster(folder), open_raster(tmp_path):
        fine, coarse = (whole(world, name) for name in world.layers)
        assert_array_equal(coarse, fine[::2, ::2].repeat(2, 0).repeat(2, 1))


def test_overlaps_that_disagree_are_reported_and_each_copy_can_be_read(tmp_path):
    tiles = cut(heights(67, 67) // 2, 32, 3)
    tiles[0, 0][4:6, -1] += 9
    world = open_raster(save_tiles(tmp_path, tiles))
    assert [(m.axis, m.border, m.start, m.stop, m.size) for m in world.edge_mismatches] == [
        ("x", 32, 4, 6, 9)
    ]
    first = world.layers["height"].tiles[0]
    assert (first.name, first.area) == ("height_x0_y0.png", Area(0, 0, 35, 35))
    assert_array_equal(world.read_tile("height", first, Area(33, 3, 2, 4)), tiles[0, 0][3:7, 33:])
    assert [world.details_at(x, 40) for x in (31, 32, 67)] == [
        {"file": "height_x0_y1.png"},
        {"file": "height_x1_y1.png"},
        {},
    ]
    with pytest.raises(InputError, match="cannot overlap by 35"):
        open_raster(tmp_path, RasterOptions(tile_overlap=35))


def test_a_saved_view_opens_as_before_where_there_is_now_a_question(tmp_path):
    save_tiles(tmp_path, cut(heights(94, 94), 31, 1))
    world = parse_plain(Source, {"locations": [str(tmp_path)]}).open()
    assert world.bounds.width == 96
    assert "assumes --no-shared-edges" in world.problems[-1].cause


def test_tile_folders_are_watched_protected_and_examined_whole(tmp_path):
    folder = write(tmp_path, cut(FIELD, 32), SCHEMES["folders"][0])
    source = Source((str(folder),))
    (engine,) = source.requests()
    assert set(engine.members(folder)) == set(open_raster(folder).files) == set(folder.rglob("*.png"))
    for name, cause in ("12/758/1608@2x.png", "being read"), ("12/758/1700.png", "become a part"):
        with pytest.raises(InputError, match=cause):
            check_destination(folder / name, [source])
    (folder / "2024").mkdir()
    save_tiles(folder / "2024", cut(FIELD, 64))
    save(folder / "12" / "sketch.png", FIELD)
    (folder / "N46E007.hgt.zip").touch()
    assert {problem.file for problem in open_raster(folder).unread} == {
        "2024/",
        "12/sketch.png",
        "N46E007.hgt.zip",
    }
