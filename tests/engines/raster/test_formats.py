import numpy as np
import OpenEXR
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from tests.engines.raster.maps import heights, save, save_exr, save_png_by_hand, terrain, whole
from viewer.core.grid import Area
from viewer.core.layer import Kind
from viewer.core.placement import PNG_KEYWORD, Placement
from viewer.core.problems import InputError
from viewer.engines.options import NeedsOption
from viewer.engines.raster.formats import image
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import RasterOptions

HEIGHTS = heights(50, 70)
FLOATS = (terrain(50, 70) * 300 - 40).astype(np.float32)
COLORS = np.dstack([heights(50, 70, seed) for seed in range(3)])


@pytest.fixture(autouse=True)
def small_bands(monkeypatch):
    monkeypatch.setattr(image, "BAND_BYTES", 1000)


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("a.png", HEIGHTS),
        ("a.PNG", (HEIGHTS >> 8).astype(np.uint8)),
        ("a.tif", HEIGHTS.astype(np.int32) * 30001 - 7),
        ("a.tiff", terrain(50, 70)),
        ("a.tif", HEIGHTS > 30000),
        ("a.exr", FLOATS),
        ("a.exr", FLOATS.astype(np.float16)),
        ("a.exr", HEIGHTS.astype(np.uint32) * 65535),
        ("a.npy", terrain(50, 70).astype(">f8")),
        ("a.npy", HEIGHTS > 30000),
    ],
)
def test_values_are_the_files_own(tmp_path, name, pixels):
    world = open_raster(save(tmp_path / name, pixels))
    assert list(world.layers) == ["a"]
    assert_array_equal(whole(world), pixels)
    assert world.probe(69, 3) == {"a": pixels[3, 69]}
    assert world.layers["a"].value_range == (pixels.min(), pixels.max())


@pytest.mark.parametrize("pixels", [FLOATS, COLORS])
def test_npy_in_fortran_order(tmp_path, pixels):
    np.save(tmp_path / "a.npy", np.asfortranarray(pixels))
    name, plane = ("a", pixels) if pixels.ndim == 2 else ("a.g", pixels[..., 1])
    assert_array_equal(whole(open_raster(tmp_path / "a.npy"), name), plane)


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"byteorder": ">", "bigtiff": True},
        {"tile": (16, 32)},
        {"tile": (32, 16), "compression": "lzw", "predictor": True},
        {"rowsperstrip": 7, "compression": "zlib", "byteorder": ">"},
    ],
)
def test_tiff_layouts(tmp_path, layout, planar):
    pixels = np.moveaxis(COLORS, 2, 0) if planar else COLORS
    config = "separate" if planar else "contig"
    tifffile.imwrite(tmp_path / "a.tif", pixels, photometric="rgb", planarconfig=config, **layout)
    tifffile.imwrite(tmp_path / "f.tif", FLOATS, **layout)
    world = open_raster(tmp_path)
    assert_array_equal(np.dstack([whole(world, f"a.{c}") for c in "rgb"]), COLORS)
    assert_array_equal(whole(world, "f"), FLOATS)


def test_sixteen_bit_colour_keeps_its_bits(tmp_path):
    world = open_raster(save(tmp_path / "a.png", COLORS))
    assert world.layers["a"].channels == ("a.r", "a.g", "a.b")
    assert_array_equal(whole(world, "a.b"), COLORS[..., 2])
    assert_allclose(whole(world), COLORS @ [0.2126, 0.7152, 0.0722])


def test_equal_channels_are_grey_and_a_cut_out_is_a_gap(tmp_path):
    grey = (HEIGHTS >> 12).astype(np.uint8)
    alpha = np.where(FLOATS > 100, 0, 255).astype(np.uint8)
    world = open_raster(save(tmp_path / "a.png", np.dstack([grey & alpha] * 3 + [alpha])))
    assert list(world.layers) == ["a"]
    assert_array_equal(whole(world), np.where(alpha, grey, np.nan))


def test_palette_is_categorical(tmp_path):
    palette = bytes([255, 0, 0, 0, 128, 1, 9, 9, 9])
    path = save_png_by_hand(
        tmp_path / "a.png", (4, 1), 2, 3, [[0b00011000]], PLTE=palette, tRNS=b"\xff\xff\0"
    )
    world = open_raster(path)
    assert [world.probe(x, 0)["a"] for x in range(5)] == ["#ff0000", "#008001", None, "#ff0000", None]
    assert world.layers["a"].category_colors == ((0, 128, 1), (255, 0, 0))
    assert open_raster(path, RasterOptions(categorical=False)).layers["a"].kind is Kind.VALUE


def test_low_depths_are_not_stretched(tmp_path):
    path = save_png_by_hand(tmp_path / "a.png", (3, 1), 4, 0, [[0x1F, 0x70]], tRNS=b"\0\x07")
    assert_array_equal(whole(open_raster(path)), [[1, 15, np.nan]])


def test_interlaced_png(tmp_path, capfd):
    path = save_png_by_hand(tmp_path / "a.png", (2, 2), 8, 0, [[1], [2], [3, 4]], interlaced=True)
    assert_array_equal(whole(open_raster(path)), [[1, 2], [3, 4]])
    assert capfd.readouterr().err == ""


def test_numbers_as_categories(tmp_path):
    options = RasterOptions(categorical=True, no_data=0)
    world = open_raster(save(tmp_path / "a.npy", np.array([[10, 2, 0]])), options)
    assert [world.probe(x, 0)["a"] for x in range(3)] == ["10", "2", None]
    with pytest.raises(NeedsOption, match="--no-categorical"):
        open_raster(save(tmp_path / "b.npy", terrain(80, 80)), options)


def test_exr_channels(tmp_path):
    tiled = {"type": OpenEXR.tiledimage, "tiles": OpenEXR.TileDescription()}
    channels = {"R": FLOATS, "G": FLOATS + 1, "B": FLOATS + 2, "flow": FLOATS.astype(np.float16)}
    world = open_raster(save_exr(tmp_path / "a.exr", channels, **tiled))
    assert list(world.layers) == ["a", "a.r", "a.g", "a.b", "a.flow"]
    assert_array_equal(whole(world, "a.b"), channels["B"])
    assert_array_equal(whole(world, "a.flow"), channels["flow"])


def test_no_data_from_tag_option_and_infinity(tmp_path):
    pixels = np.array([[-3.4028235e38, 0.1, np.inf, 5]], np.float32)
    tifffile.imwrite(tmp_path / "a.tif", pixels, extratags=[(42113, "s", 0, "-3.4028235e38")])
    world = open_raster(tmp_path / "a.tif")
    assert np.isnan(whole(world)).tolist() == [[True, False, True, False]]
    assert world.layers["a"].value_range == (np.float32(0.1), 5)
    world = open_raster(tmp_path / "a.tif", RasterOptions(no_data=0.1))
    assert np.isnan(whole(world)).tolist() == [[False, True, True, False]]


def test_an_export_opens_in_its_place(tmp_path):
    note = Placement(-(10**20), 7, 4, no_data=2).to_note()
    pixels = np.array([[1, 2]], np.uint8)
    save_png_by_hand(tmp_path / "a.png", (2, 1), 8, 0, pixels, tEXt=f"{PNG_KEYWORD}\0{note}".encode())
    tifffile.imwrite(tmp_path / "a.tif", pixels, description=note)
    with save(tmp_path / "a.npy", pixels).open("a") as stream:
        stream.write(note)
    for name in ("a.png", "a.tif", "a.npy"):
        world = open_raster(tmp_path / name)
        assert world.bounds == Area(-(10**20), 7, 8, 4)
        assert_array_equal(whole(world)[0], [1] * 4 + [np.nan] * 4)
        assert open_raster(tmp_path / name, RasterOptions(origin=(0, 0))).bounds == Area(0, 0, 8, 4)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".exr", ".npy"])
@pytest.mark.parametrize("share", [0, 0.004, 0.5, 0.99])
def test_truncated_files_are_named_quietly(tmp_path, capfd, suffix, share):
    path = save(tmp_path / f"cut{suffix}", FLOATS if suffix == ".exr" else HEIGHTS)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match=rf"^cut\{suffix}: .*(truncated|empty)"):
        open_raster(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("suffix", [".png", ".tif", ".exr", ".npy"])
def test_damage_is_an_input_error_or_nothing(tmp_path, capfd, suffix):
    path = save(tmp_path / f"bad{suffix}", FLOATS.round() if suffix == ".exr" else HEIGHTS)
    content = path.read_bytes()

    @given(st.integers(0, 400) | st.integers(0, len(content) - 1), st.integers(1, 255))
    def check(place, bits):
        path.write_bytes(content[:place] + bytes([content[place] ^ bits]) + content[place + 1 :])
        try:
            values = whole(open_raster(path))
        except InputError as error:
            assert path.name in error.problem.file
        else:
            assert suffix != ".png" or np.array_equal(values, HEIGHTS)  # only PNG has checksums throughout

    check()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(("side", "cause"), [(2**30, "the limit is"), (2**17, "truncated")])
def test_bombs_are_refused_from_the_header(tmp_path, side, cause):
    with pytest.raises(InputError, match=cause):
        open_raster(save_png_by_hand(tmp_path / "a.png", (side, side), 16, 0, [[0]]))


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([[{}]]), "holds object values"),
        (np.zeros((2, 2), complex), "holds complex128"),
        (np.zeros(9), r"shape \(9,\)"),
        (np.zeros((3, 20, 20)), r"shape \(3, 20, 20\)"),
        (np.zeros((0, 4)), "4 × 0 pixels"),
    ],
)
def test_arrays_that_are_no_map(tmp_path, array, cause):
    with pytest.raises(InputError, match=f"a.npy: .*{cause}"):
        open_raster(save(tmp_path / "a.npy", array))
