import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.engines.raster.maps import cut, heights, save, save_tiles, terrain, whole
from viewer.core.problems import InputError
from viewer.engines.options import NeedsOption
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import RasterOptions


@pytest.mark.parametrize("decay", [1.6, 2.5])
@pytest.mark.parametrize("side", [64, 129])
@pytest.mark.parametrize(
    ("suffix", "dtype", "low", "high"),
    [
        (".raw", "u1", 0, 255),
        (".raw", "<u2", 0, 65535),
        (".raw", ">u2", 0, 65535),
        (".raw", "<f4", 0, 1),
        (".raw", ">f4", -50, 300),
        (".r16", "<u2", 60, 120),
        (".r16", ">u2", 20000, 24000),
        (".r16", "<i2", -400, 3000),
        (".r32", "<f4", -1, 1),
        (".r32", ">f4", 0, 1),
    ],
)
def test_the_data_settles_a_square(tmp_path, suffix, dtype, low, high, side, decay):
    pixels = (low + terrain(side, side, side, decay) * (high - low)).astype(dtype)
    world = open_raster(save(tmp_path / f"a{suffix}", pixels))
    assert_array_equal(whole(world), pixels)
    assert not world.problems


@pytest.mark.parametrize(
    ("name", "pixels", "option", "choice"),
    [
        ("a.r16", heights(60, 100), "raw_size", (100, 60)),
        ("a.r16", heights(128, 32), "raw_size", (32, 128)),
        ("a.r16", heights(32, 128), "raw_size", (128, 32)),
        ("a.raw", heights(64, 128), "raw_size", (128, 64)),
        ("a.raw", np.random.default_rng(0).integers(0, 256, (64, 64), np.uint8), "raw_type", "uint8"),
        ("a.r32", heights(64, 64).astype(np.int32), "raw_type", "int32"),
        ("a.r16", (heights(64, 64) >> 9).astype(">u2"), "byte_order", "big"),
    ],
)
def test_doubt_is_a_question_whose_answer_works(tmp_path, name, pixels, option, choice):
    path = save(tmp_path / name, pixels)
    with pytest.raises(NeedsOption, match=f"^{name}: .*--{option.replace('_', '-')}") as asked:
        open_raster(path)
    assert asked.value.option == option
    assert choice in asked.value.choices[: 1 if option == "raw_size" else 2]
    assert_array_equal(whole(open_raster(path, RasterOptions(**{option: choice}))), pixels)


@pytest.mark.parametrize(
    "pixels",
    [np.arange(4096).reshape(64, 64), np.zeros((64, 64)), (terrain(64, 64) > 0.5) * 65535],
    ids=["ramp", "flat", "mask"],
)
def test_artificial_squares_raise_no_question(tmp_path, pixels):
    assert_array_equal(whole(open_raster(save(tmp_path / "a.r16", pixels.astype("<u2")))), pixels)


def test_truncated_raw(tmp_path):
    path = save(tmp_path / "a.r16", heights(64, 64).ravel()[:-5])
    for options in RasterOptions(), RasterOptions(raw_size=(64, 64)):
        with pytest.raises(InputError, match=r"^a\.r16: .*truncated"):
            open_raster(path, options)


def test_a_set_has_one_layout(tmp_path):
    field = heights(96, 96).astype(">u2")
    field[:32, :32] = 7
    save_tiles(tmp_path, cut(field, 32), "h_{i}_{j}.raw")
    assert_array_equal(whole(open_raster(tmp_path)), field)
    save(tmp_path / "h_0_0.raw", field[:20, :32])
    with pytest.raises(InputError, match=r"^h_0_0\.raw: has 1,280 bytes"):
        open_raster(tmp_path)


@pytest.mark.parametrize("bad", [{"blocks_per_pixel": 0}, {"raw_size": (0, 4)}, {"raw_type": "object"}])
def test_bad_options(bad):
    with pytest.raises(InputError, match=r"^--"):
        RasterOptions(**bad)


@pytest.mark.parametrize(
    "pixels",
    [
        ((terrain(64, 64) - 0.7).clip(0) * 100).astype("<f4"),
        (terrain(64, 64) > 0.7).astype("<f4"),
        (terrain(64, 64) > 0.7).astype("u1"),
        (heights(64, 64) >> 8) * 257,
    ],
    ids=["mostly sea", "float mask", "byte mask", "widened"],
)
def test_bytes_that_mimic_another_type(tmp_path, pixels):
    assert_array_equal(whole(open_raster(save(tmp_path / "a.raw", pixels))), pixels)
