import json

import imagecodecs
import numpy as np
import PIL.Image
import pytest

import viewer
from tests.analysis.seams.tile_faults.cutting import FULL, cut, ground, levelled, save, stored, write_export
from viewer.core.progress import Cancelled
from viewer.engines.raster.mend.copying import write_copy
from viewer.engines.raster.mend.plan import plan_mend
from viewer.engines.raster.options import RasterOptions

PITCH = 64


def tiles_of(seed=1, overlap=1, count=4):
    return cut(ground(seed, count * PITCH + overlap, count * PITCH + overlap, 2.5), PITCH, overlap)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def changed(before, after):
    old, new = contents(before), contents(after)
    assert old.keys() == new.keys()
    return {name for name in old if old[name] != new[name]}


@pytest.fixture
def mend(seamscope, tmp_path):
    def run(*options, status=0):
        before = contents(tmp_path / "in")
        outcome = seamscope("mend", tmp_path / "in", "--out", tmp_path / "out", "--json", *options)
        assert (outcome.status, contents(tmp_path / "in") == before) == (status, True), outcome
        return json.loads(outcome.out)

    return run


def load(folder, place):
    return np.load(folder / "h_x{}_y{}.npy".format(*place)).astype(float)


def test_the_seven_map_export_has_two_faulty_files_and_both_are_restored(seamscope, tmp_path):
    folder, sound = write_export(tmp_path / "in", 4), write_export(tmp_path / "sound", 4, None, None)
    findings = json.loads(seamscope("seams", folder, "--json").out)["findings"]
    assert {(found["lead"], *found["files"]) for found in findings} == {
        ("Height_x2_y1.png is 0.4% steeper and 39 higher than its neighbours", "Height_x2_y1.png"),
        ("Normal_x1_y2.png has its green channel flipped", "Normal_x1_y2.png"),
    }
    status, out, _ = seamscope("mend", folder, "--out", tmp_path / "out")
    assert (status, len(findings)) == (0, 2)
    assert out.endswith("Mended 2 files, and copied 110 files byte for byte. The copy scans clean.\n")
    assert changed(folder, tmp_path / "out") == {"Height_x2_y1.png", "Normal_x1_y2.png"}
    for name in ("Height_x2_y1.png", "Normal_x1_y2.png"):
        mended, right = (
            imagecodecs.png_decode((each / name).read_bytes()) for each in (tmp_path / "out", sound)
        )
        assert (mended.dtype, np.abs(mended.astype(int) - right).max() <= 1) == (right.dtype, True)


@pytest.mark.parametrize(
    ("dtype", "overlap", "options"),
    [
        ("uint8", 1, ()),
        ("uint16", 0, ()),
        ("float32", 2, ("--tile-overlap", 2)),
        (
            "float16",
            1,
            ("--flip-z", "--tile-order", "east-south", "--blocks-per-pixel", 4, "--origin", -999, 10**20),
        ),
    ],
)
def test_several_faults_with_corners_among_them_are_undone(mend, tmp_path, dtype, overlap, options):
    truth = tiles_of(2, overlap)
    faulty = {
        (0, 0): levelled(truth[0, 0], 1.1, 0.05),
        (1, 0): truth[1, 0].T,
        (3, 3): truth[3, 3][::-1],
        (1, 2): np.rot90(truth[1, 2]),
    }
    save(tmp_path / "in", {place: stored(tile, dtype) for place, tile in (truth | faulty).items()})
    result = mend(*options)
    assert changed(tmp_path / "in", tmp_path / "out") == {f"h_x{i}_y{j}.npy" for i, j in faulty}
    assert not any(each["needs_export"] for each in result["files"])
    # With no shared edge, the 150 is under half of what the ground changes by from pixel to pixel.
    rounding = {"uint8": 1, "uint16": 150, "float32": 3e-7, "float16": 1e-3}[dtype]
    assert np.abs(load(tmp_path / "out", (0, 0)) - stored(truth[0, 0], dtype)).max() <= rounding
    assert all(
        np.array_equal(load(tmp_path / "out", at), stored(truth[at], dtype)) for at in list(faulty)[1:]
    )


@pytest.mark.parametrize("overlap", [0, 1])
def test_foreign_tiles_are_blended_within_the_band_and_need_a_new_export(mend, tmp_path, overlap):
    tiles, other, stale = tiles_of(1, overlap), tiles_of(5, overlap), [(1, 1), (2, 1), (2, 2), (0, 3)]
    save(tmp_path / "in", {at: stored((other if at in stale else tiles)[at], "uint16") for at in tiles})
    result = mend("--band", 20)
    assert {each["name"] for each in result["files"] if each["needs_export"]} == changed(
        tmp_path / "in", tmp_path / "out"
    )
    assert len(result["files"]) == len(stale)
    for place in stale:
        before, after = (load(tmp_path / name, place)[20:-20, 20:-20] for name in ("in", "out"))
        assert np.array_equal(before, after)


def test_with_no_band_only_shared_edges_change(mend, tmp_path):
    tiles = tiles_of() | {(1, 1): tiles_of(5)[1, 1]}
    save(tmp_path / "in", tiles)
    result = mend("--band", 0, status=1)
    after = load(tmp_path / "out", (1, 1))
    assert np.array_equal(after[1:-1, 1:-1], tiles[1, 1][1:-1, 1:-1])
    assert np.array_equal(after[0], tiles[1, 0][-1]) and np.array_equal(after[:, -1], tiles[2, 1][:, 0])
    assert result["remaining"]


def test_tiles_of_their_own_ranges_become_one_map_that_fits_the_format(mend, tmp_path):
    truth = tiles_of(3)
    save(
        tmp_path / "in",
        {at: stored((tile - tile.min()) / np.ptp(tile), "uint16") for at, tile in truth.items()},
    )
    mend()
    for place, tile in truth.items():
        assert np.abs(load(tmp_path / "out", place) - (tile - 0.2) / 0.6 * FULL["uint16"]).max() < 2


def test_tiles_that_are_all_transposed_hide_their_shared_edges_and_are_restored(mend, tmp_path):
    truth = tiles_of(3)
    save(tmp_path / "in", {place: tile.T for place, tile in truth.items()})
    mend("--tile-order", "east-south")
    assert all(np.array_equal(load(tmp_path / "out", place), tile) for place, tile in truth.items())


def test_packed_heights_in_nested_folders_with_side_files(mend, tmp_path):
    truth = {place: ((tile * 3000 + 32768) * 256).astype(np.uint32) for place, tile in tiles_of(4, 0).items()}
    for (i, j), tile in (truth | {(2, 1): truth[2, 1] + 256 * 256}).items():
        (path := tmp_path / "in" / "12" / str(700 + i) / f"{1600 + j}.png").parent.mkdir(
            parents=True, exist_ok=True
        )
        PIL.Image.fromarray(np.dstack([tile >> 16, tile >> 8, tile]).astype(np.uint8)).save(path)
    (tmp_path / "in" / "12" / "notes é.txt").write_text("Mine")
    (file,) = mend("--encoding", "terrarium")["files"]
    assert changed(tmp_path / "in", tmp_path / "out") == {file["name"]} == {"12/702/1601.png"}
    mended = imagecodecs.png_decode((tmp_path / "out" / file["name"]).read_bytes()) @ np.array(
        [65536, 256, 1]
    )
    assert np.abs(mended - truth[2, 1]).max() < 256


def test_a_flipped_tile_of_a_map_of_colours(mend, tmp_path):
    palette = np.random.default_rng(0).integers(0, 256, (12, 3), np.uint8)
    truth = {place: palette[(tile * 14).astype(int)] for place, tile in tiles_of().items()}
    save(tmp_path / "in", truth | {(2, 2): truth[2, 2][:, ::-1]})
    mend()
    assert np.array_equal(load(tmp_path / "out", (2, 2)), truth[2, 2])


def test_a_sound_set_and_an_intended_seam_are_copied_as_they_are(mend, seamscope, tmp_path):
    save(tmp_path / "in", tiles_of(2), "rain")
    save(tmp_path / "in", tiles_of() | {(1, 1): tiles_of()[1, 1] + 0.1})
    seamscope("seams", tmp_path / "in", "--intend", 1)
    assert (mend()["mended"], changed(tmp_path / "in", tmp_path / "out")) == (0, set())


def test_a_file_that_cannot_be_written_is_copied_and_named(mend, tmp_path):
    (tmp_path / "in").mkdir()
    tiles = tiles_of(1, 0)
    for (i, j), tile in (tiles | {(1, 1): tiles[1, 1][::-1]}).items():
        PIL.Image.fromarray(stored(tile, "uint8")).convert("RGB").save(
            tmp_path / "in" / f"h_x{i}_y{j}.dds", pixel_format="DXT1"
        )
    files = {each["name"]: each for each in mend(status=1)["files"]}
    assert "compressed" in files["h_x1_y1.dds"]["action"] and files["h_x1_y1.dds"]["needs_export"]
    assert not changed(tmp_path / "in", tmp_path / "out")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["in", "--out", "in"], "own folder"),
        (["in", "--out", "in/deeper/out"], "own folder"),
        (["in", "--out", "full"], "exists already"),
        (["in", "--out", "full/file"], "exists already"),
        (["in", "--out", "full/file/out"], "cannot be written"),
        (["in", "--out", "out", "--band", "-1"], "--band must be"),
        (["in/h_x0_y0.npy", "--out", "out"], "one folder of tiles"),
        (["broad", "--out", "out"], "one folder of tiles"),
        (["--out", "out"], "one folder of tiles"),
    ],
)
def test_bad_input_writes_nothing(seamscope, tmp_path, monkeypatch, arguments, words):
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    save(work / "in", tiles_of(count=2))
    (work / "full").mkdir()
    (work / "full" / "file").write_text("Mine")
    before = set(work.rglob("*"))
    status, _, err = seamscope("mend", *arguments)
    assert (status, words in err, set(work.rglob("*"))) == (2, True, before)


@pytest.mark.parametrize("when", [0.0, 0.35, 0.9])
def test_cancelling_leaves_nothing(tmp_path, when):
    plan = plan_mend(viewer.open_world(save(tmp_path / "in", tiles_of() | {(1, 1): tiles_of()[1, 1].T})))

    def progress(done, doing):
        if done >= when:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_copy(plan, tmp_path / "new" / "out", RasterOptions(), progress)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]
