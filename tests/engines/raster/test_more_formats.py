"""JPEG, TGA, BMP, WebP, DDS, PGM, .hgt and .asc."""

import struct

import numpy as np
import OpenEXR
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import viewer
from tests.engines.raster.maps import cut, heights, save, save_exr, terrain, whole
from viewer.core.problems import InputError
from viewer.engines.raster.formats import image, text_numbers
from viewer.engines.raster.opening import open_raster

HEIGHTS = heights(48, 68)
GREY = (HEIGHTS >> 8).astype(np.uint8)
COLORS = np.dstack([heights(48, 68, seed) >> 8 for seed in range(4)]).astype(np.uint8)
GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -1\n1.5 2 -1\n4 5e1 6.25\n"


@pytest.fixture(autouse=True)
def small_bands(monkeypatch):
    monkeypatch.setattr(image, "BAND_BYTES", 1000)
    monkeypatch.setattr(text_numbers, "_PIECE_BYTES", 7)


def write(path, pixels, **options):
    Image.fromarray(pixels).save(path, **{"lossless": True, "exact": True, **options})
    return path


def dds(pixels, flags, code=0, masks=(0, 0, 0, 0), more=b"", caps=0):
    bits = 8 * pixels[0, 0].nbytes
    head = struct.pack("<4s4I56x", b"DDS ", 124, 0x1007, *pixels.shape[:2])
    return (
        head + struct.pack("<8I2I12x", 32, flags, code, bits, *masks, 0x1000, caps) + more + pixels.tobytes()
    )


@pytest.mark.parametrize("name", ["a.tga", "a.bmp", "a.webp", "a.dds", "a.ppm"])
def test_grey_and_colour_keep_their_values(tmp_path, name):
    assert_array_equal(whole(open_raster(write(tmp_path / name, GREY))), GREY)
    pixels = COLORS if name[2:] in ("tga", "webp", "dds") else COLORS[..., :3]
    world = open_raster(write(tmp_path / name, pixels, rle=True))
    assert_array_equal(np.dstack([whole(world, f"a.{c}") for c in "rgba"[: pixels.shape[2]]]), pixels)


@pytest.mark.parametrize(
    ("name", "options"), [("a.jpg", {}), ("a.webp", {"lossless": False}), ("a.dds", {"pixel_format": "DXT1"})]
)
def test_grey_that_compression_has_tinted_is_grey(tmp_path, name, options):
    world = open_raster(write(tmp_path / name, np.dstack([GREY] * 3), **options))
    assert list(world.layers) == ["a"]
    assert np.abs(whole(world) - GREY).mean() < 4


def test_compression_alone_is_no_edge_mismatch(tmp_path):
    for (i, j), tile in cut((heights(65, 65, decay=3) >> 9).astype(np.uint8), 32, 1).items():
        write(tmp_path / f"a_x{i}_y{j}.jpg", tile + 20 * ((i, j) == (1, 1)), quality=90)
    assert [(m.border, m.start) for m in open_raster(tmp_path).edge_mismatches] == [(32, 32)] * 2


@pytest.mark.parametrize(
    ("pixels", "layout"),
    [
        (HEIGHTS, {"flags": 0x20000, "masks": (0xFFFF, 0, 0, 0)}),
        (HEIGHTS.astype("<f4") / 7, {"flags": 4, "code": 114}),
        (
            HEIGHTS,
            {
                "flags": 4,
                "code": int.from_bytes(b"DX10", "little"),
                "more": struct.pack("<5I", 56, 3, 0, 1, 0),
            },
        ),
    ],
)
def test_dds_heights_keep_their_bits(tmp_path, pixels, layout):
    (path := tmp_path / "a.dds").write_bytes(dds(pixels, **layout))
    assert_array_equal(whole(open_raster(path)), pixels)
    path.write_bytes(dds(pixels, **layout, caps=0xFE00))
    assert "only the first" in open_raster(path).unread[0].cause


def test_pgm_is_not_stretched(tmp_path):
    (tmp_path / "a.pgm").write_bytes(b"P5\n# made by hand\n2 1\n1000\n\x03\xe8\x00\x0a")
    (tmp_path / "b.pgm").write_bytes(b"P2 3 1 15\r\n1\r\n 15 7")
    world = open_raster(tmp_path)
    assert_array_equal([whole(world, name)[0] for name in "ab"], [[1000, 10, np.nan], [1, 15, 7]])


def test_hgt_tiles_are_metres_with_voids(tmp_path):
    field = (terrain(61, 121) * 4000 - 100).astype(">i2")
    field[3, 4] = -32768
    for name, tile in zip(("S01W001", "S01E000"), cut(field, 60, 1).values(), strict=True):
        save(tmp_path / f"{name}.hgt", tile)
    world = open_raster(tmp_path)
    assert_array_equal(whole(world), np.where(field == -32768, np.nan, field))
    assert [layer.unit for layer in world.layers.values()] == ["m"]


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        "\ufeff" + GRID.upper().replace("\n", "\r\n"),
        GRID.replace(".", ",").replace(" ", " \t") + "\x1a",
        GRID.replace("-1\n4", "-1 4").strip(),
    ],
)
def test_an_ascii_grid_as_programs_write_it(tmp_path, text):
    (tmp_path / "a.asc").write_bytes(text.encode())
    assert_array_equal(whole(open_raster(tmp_path)), [[1.5, 2, np.nan], [4, 50, 6.25]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GRID.replace("5e1", "x"), "a.asc:8: 'x' is not a number"),
        (GRID.replace("nrows 2", "nrows two"), "a.asc:2: nrows is not a number"),
        (GRID + "7", "more than the 6 numbers"),
        (GRID[:-6], "ends in row 2 of 2"),
        (GRID.replace("nrows 2", "nrows 200000"), "truncated"),
        ("-----BEGIN PGP SIGNATURE-----", "is not an Esri ASCII grid"),
    ],
)
def test_a_bad_ascii_grid(tmp_path, text, cause):
    (tmp_path / "a.asc").write_text(text)
    with pytest.raises(InputError, match=cause):
        open_raster(tmp_path / "a.asc")


def test_an_exr_with_a_preview(tmp_path):
    pixels = terrain(20, 30).astype(np.float16)
    preview = OpenEXR.PreviewImage(4, 4)
    assert_allclose(whole(open_raster(save_exr(tmp_path / "a.exr", {"Y": pixels}, preview=preview))), pixels)


def test_a_preview_beside_a_map_neither_renames_nor_stops_it(tmp_path):
    save(tmp_path / "height.png", HEIGHTS)
    write(tmp_path / "height.jpg", GREY)
    (tmp_path / "other.dds").write_text("not a picture")
    world = open_raster(tmp_path)
    assert (set(world.layers), [problem.file for problem in world.unread]) == (
        {"height", "height.jpg"},
        ["other.dds"],
    )


def test_a_refusal_lists_the_formats(tmp_path):
    (tmp_path / "a.psd").touch()
    with pytest.raises(InputError, match=r"PNG, TIFF, EXR, JPEG.*\.hgt"):
        viewer.open_world(tmp_path / "a.psd")


def test_a_huge_picture_is_refused_from_its_header(tmp_path):
    (tmp_path / "a.tga").write_bytes(struct.pack("<3B9x2H2B", 0, 0, 10, 60000, 60000, 24, 0) + bytes(99))
    with pytest.raises(InputError, match="must be decoded at once"):
        open_raster(tmp_path / "a.tga")


@pytest.mark.parametrize("suffix", [".jpg", ".tga", ".bmp", ".webp", ".dds", ".pgm"])
def test_damage_is_an_input_error_or_nothing(tmp_path, capfd, suffix):
    path = write(tmp_path / f"bad{suffix}", GREY)
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2])
    with pytest.raises(InputError, match=rf"^bad\{suffix}: .*(truncated|damaged)"):
        open_raster(path)

    @settings(max_examples=60)
    @given(st.integers(0, 140), st.integers(1, 255))
    def check(place, bits):
        path.write_bytes(content[:place] + bytes([content[place] ^ bits]) + content[place + 1 :])
        try:
            open_raster(path)
        except InputError as error:
            assert path.name in error.problem.file

    check()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("side", [65, 100])
def test_a_raw_that_an_engine_made_from_eight_bits(tmp_path, side):
    eight = heights(side, side, decay=1.8) >> 8
    pixels = np.rint(np.rint(eight / 255 * 32766) / 32766 * 65535).astype("<u2")
    assert_array_equal(whole(open_raster(save(tmp_path / "a.raw", pixels))), pixels)
