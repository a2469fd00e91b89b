"""Stored data is scanned where it lies, and the verdict names whatever was left out."""

import json
from itertools import product

import numpy as np
import pytest
import tifffile
from scipy import ndimage

import viewer
from tests.analysis.seams.fields import array_world, ground
from viewer.analysis.seams import SeamKind, scan
from viewer.app.suppressions import intend_seam
from viewer.core.grid import Area
from viewer.core.problems import InputError
from viewer.core.regions import block_count, disjoint, islands
from viewer.engines.raster.world import RasterWorld
from viewer.render.camera import Camera, Viewport

SIDE = 64
SQUARE = list(product(range(4), repeat=2))
SHAPES = {
    "far tile": [*SQUARE, (1100, 1100)],
    "very far tile": [*SQUARE, (-(10**9), 10**9)],
    "stairs": [(i + right, i) for i in range(120) for right in (0, 1)],
    "L": [(i, 0) for i in range(100)] + [(0, j) for j in range(1, 100)],
    "ring": [(i, j) for i, j in product(range(50), repeat=2) if {i, j} & {0, 49}],
    "islands": [
        (1000 * n + i, 777 * (n * n % 13) + j) for n in range(30) for i, j in product((0, 1), repeat=2)
    ],
}


def hills(size=256):
    return 20 * ground("spectral", False, size, np.random.default_rng(1))


def save(folder, places, raised=(), name="height", chunk=0):
    """Tiles of one seamless field, apart from the `raised` tiles and a step between chunks."""
    rng = np.random.default_rng(7)
    for i, j in places:
        z, x = np.ogrid[j * SIDE : (j + 1) * SIDE, i * SIDE : (i + 1) * SIDE]
        values = 20 * np.sin(x / 31 + z / 47) + 9 * np.cos(z / 13 - x / 57) + rng.normal(0, 0.1, (SIDE, SIDE))
        steps = 3 * ((x // chunk + z // chunk) % 2) if chunk else 0
        np.save(folder / f"{name}_x{i}_y{j}.npy", values + steps + 30 * ((i, j) in raised))
    return folder


def joints(places):
    return sum(((i + 1, j) in places) + ((i, j + 1) in places) for i, j in places)


def edge_counts(found):
    return {level.name: count for level, count in found.edges.items()}


@pytest.mark.parametrize("shape", SHAPES)
def test_any_shape_is_scanned_whole_and_only_its_own_edges_count(tmp_path, shape, monkeypatch):
    places, sampled, sample = SHAPES[shape], [], RasterWorld._sample_grid

    def counting(world, layers, xs, zs, *rest):
        sampled.append(len(xs) * len(zs))
        return sample(world, layers, xs, zs, *rest)

    monkeypatch.setattr(RasterWorld, "_sample_grid", counting)
    found = scan(viewer.open_world(save(tmp_path, places)))
    assert found.verdict.startswith("No seams in") and found.complete
    assert edge_counts(found) == {"tile": joints(places)}
    assert block_count(found.areas) == len(places) * SIDE**2 > sum(sampled) / 12


@pytest.mark.parametrize("shape", SHAPES)
def test_a_stale_tile_is_found_in_any_shape(tmp_path, shape):
    i, j = stale = SHAPES[shape][-7]
    found = viewer.find_seams(viewer.open_world(save(tmp_path, SHAPES[shape], [stale])))
    assert found and not any(each.cut_off or each.whole_grid for each in found)
    assert all(Area(i * SIDE - 2, j * SIDE - 2, SIDE + 4, SIDE + 4).contains(*each.place) for each in found)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_faulty_grid_is_discovered_as_one_finding_in_any_shape(tmp_path, shape):
    (found,) = viewer.find_seams(viewer.open_world(save(tmp_path, SHAPES[shape], chunk=16)))
    assert (found.kind, found.level_name, found.whole_grid) == (SeamKind.STEP, "16", True)
    assert found.edges == 24 * len(SHAPES[shape]) + 4 * joints(SHAPES[shape])
    assert found.size == pytest.approx(3, rel=0.2)


def test_layers_are_scanned_each_in_its_own_place_and_also_over_a_pack(tmp_path):
    save(tmp_path, SHAPES["far tile"])
    save(tmp_path, [(i - 5000, j) for i, j in SQUARE], [(-4999, 1)], "rock")
    (tmp_path / "photo.jpg").touch()
    for world, layer in ((tmp_path, "rock"), (["broad", tmp_path], "export:rock")):
        found = scan(viewer.open_world(world))
        assert [(each.layer, each.kind) for each in found.findings] == [(layer, SeamKind.WALL)]
        assert found.omissions == ("photo.jpg was not read",)


@pytest.mark.parametrize("pitch", [24, 700])
def test_edges_beside_missing_values_do_not_count(pitch):
    values = hills(1500)
    values[hills(1500).T > 0] = np.nan
    expected = sum(
        (known[start : start + pitch, border - 1] & known[start : start + pitch, border]).any()
        for known in (np.isfinite(values), np.isfinite(values).T)
        for border, start in product(range(pitch, 1500, pitch), range(0, 1500, pitch))
    )
    assert edge_counts(scan(array_world(values), pitch)) == {str(pitch): expected}


def test_the_far_side_of_tiles_that_share_edges_is_no_edge(tmp_path):
    for i, j in product((0, 1), repeat=2):
        np.save(tmp_path / f"h_x{i}_y{j}.npy", hills()[64 * j : 64 * j + 65, 64 * i : 64 * i + 65])
    assert edge_counts(scan(viewer.open_world(tmp_path))) == {"tile": 4}


@pytest.mark.parametrize("seed", range(5))
def test_islands_are_the_connected_pieces(seed):
    rng, covered = np.random.default_rng(seed), np.zeros((60, 60), bool)
    areas = [Area(*rng.integers(0, 50, 2).tolist(), *rng.integers(1, 9, 2).tolist()) for _ in range(50)]
    for area in areas:
        covered[area.z : area.z + area.height, area.x : area.x + area.width] = True
    sizes = np.bincount(ndimage.label(covered)[0].ravel())[1:]
    assert list(map(block_count, islands(areas))) == sorted(sizes, reverse=True)
    assert block_count(disjoint(areas)) == covered.sum()


def test_the_first_view_shows_the_data_and_not_the_gap(tmp_path):
    view = Viewport(Camera.over(viewer.open_world(save(tmp_path, SHAPES["far tile"])), 512, 512), 512, 512)
    assert view.area == Area(0, 0, 256, 256)


def test_blank_and_tiny_layers_are_omissions_and_a_uniform_one_is_named(tmp_path):
    np.save(tmp_path / "flat.npy", np.zeros((64, 64)))
    found = scan(viewer.open_world(tmp_path))
    assert found.verdict.startswith("No seams in") and "flat" in found.verdict
    np.save(tmp_path / "splat.npy", np.full((64, 64), np.nan))
    np.save(tmp_path / "tiny.npy", hills()[:5, :5])
    with pytest.warns(UserWarning, match="splat has no values; the layer tiny is too small"):
        assert viewer.find_seams(viewer.open_world(tmp_path)) == []
    with pytest.raises(InputError, match="Nothing could be examined"):
        viewer.find_seams(viewer.open_world(tmp_path / "splat.npy"))


def test_what_might_be_map_data_is_named_and_side_files_are_not(tmp_path):
    save(tmp_path, SQUARE)
    for name in ("a.txt", "a.json", "a.png.meta", "Thumbs.db", "._b.png", "notes/a.md", "__MACOSX/a.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with tifffile.TiffWriter(tmp_path / "overviews.tif") as tiff:
        tiff.write(hills())
        tiff.write(hills()[::2, ::2], subfiletype=1)
    assert scan(viewer.open_world(tmp_path)).omissions == ()
    for name in ("tile_3.JPG", "notes/b.png", "empty.png"):
        (tmp_path / name).touch()
    with tifffile.TiffWriter(tmp_path / "pages.tif") as tiff:
        tiff.write(hills())
        tiff.write(hills()[:100])
    found = scan(viewer.open_world(tmp_path))
    unread = {"tile_3.JPG", "notes/", "empty.png", "part of pages.tif"}
    assert sorted(found.omissions) == sorted(f"{name} was not read" for name in unread)
    assert found.verdict.startswith("Not everything") and json.dumps(found.to_json()["omissions"])


@pytest.mark.parametrize("grid", [None, 127])
@pytest.mark.parametrize("turned", [False, True])
def test_a_wall_in_the_outermost_lines_is_found(grid, turned):
    values = hills()
    values[:, 254:] += 30
    (found,) = scan(array_world(values.T if turned else values), grid).findings
    assert (found.place[turned], found.size) == (254, pytest.approx(30, rel=0.1))


@pytest.mark.parametrize("width", [1, 2, 3])
@pytest.mark.parametrize("mode", ["constant", "edge"])
def test_a_thin_frame_is_no_seam(width, mode):
    assert scan(array_world(np.pad(100 + hills(), width, mode))).findings == ()


@pytest.mark.parametrize("area", [(127, 0, 100, 256), (0, 0, 129, 256)])
def test_a_wall_just_inside_the_area_is_found(area):
    values = hills()
    values[:, 128:] += 5
    assert [found.x for found in scan(array_world(values), 32, area=area).findings] == [128]


def test_even_stairs_hide_no_wall_and_uneven_ones_say_that_they_may():
    values = hills()
    values[64:96, 128:160] += 20
    found = scan(array_world(values.repeat(2, 0).repeat(2, 1)))
    assert {each.kind for each in found.findings} == {SeamKind.PRECISION_LOSS, SeamKind.WALL}
    assert not found.omissions
    picks = np.arange(640) * 2 // 5
    assert "stairs" in scan(array_world(values[np.ix_(picks, picks)])).omissions[0]


def test_a_grid_of_steps_hides_no_wall_on_its_borders():
    values = hills() + 2 * (np.add.outer(np.arange(256) // 32, np.arange(256) // 32) % 2)
    values[64:96, 128:160] += 200
    assert {each.kind for each in scan(array_world(values), 32).findings} == {SeamKind.STEP, SeamKind.WALL}


def test_a_scan_of_given_grids_says_what_it_left_out():
    world = array_world(hills())
    assert "off these grids were not tested" in scan(world, 32).verdict
    assert "too fine" in scan(world, 2).omissions[0]
    assert scan(world, 1000).verdict.startswith("Nothing could be examined")


def test_arguments_may_be_bare_values_and_tuples():
    found = scan(array_world(hills()), np.int64(16), "height", (0, 0, 64, 64))
    assert (found.areas, edge_counts(found)) == ((Area(0, 0, 64, 64),), {"16": 24})


@pytest.mark.parametrize(
    "bad",
    [{"area": (0, 0, 64)}, {"area": 64}, {"area": "0 0 9 9"}, {"grid": 1.5}, {"layers": 3}, {"y": "top"}],
)
def test_wrong_arguments_are_explained(bad):
    with pytest.raises(InputError):
        viewer.find_seams(array_world(hills(32)), **bad)


def test_marks_take_a_levels_name_and_a_misspelt_one_is_pointed_out(tmp_path):
    world = viewer.open_world(save(tmp_path, SQUARE, chunk=SIDE))
    mark = '[[intended]]\nlayer = "{}"\nkind = "step"\nsize = 3\ngrid = "{}"\n'.format
    file = tmp_path / "seamscope-seams.toml"
    file.write_text(
        "version = 1\n" + mark("hieght", "tile") + mark("height", "tyle") + mark("height", "tile")
    )
    for opened in (viewer.open_world(["broad", tmp_path]), world):
        found = scan(opened)
        assert [each.intended for each in found.findings] == [True]
    assert [(problem.place, problem.cause.split("; ")[-1]) for problem in found.problems] == [
        ("seamscope-seams.toml:2", "did you mean 'height'?"),
        ("seamscope-seams.toml:7", "did you mean 'tile'?"),
    ]
    assert not intend_seam(world, found, found.findings[0], False).findings[0].intended
    assert file.read_text("utf-8").count("[[intended]]") == 2
    file.write_text("version = 1\n" + mark("height", "tile").replace("step", "stepp"))
    with pytest.raises(InputError, match=r":2: kind: .*did you mean 'step'"):
        scan(world)
