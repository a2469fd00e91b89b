"""What pixels mean: alpha, masks, normals, weights, packed heights, fills and units."""

import numpy as np
import pytest
from matplotlib import cbook, colormaps
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from tests.engines.raster.maps import cut, heights, save, save_tiles, terrain, whole
from viewer.core.layer import Kind, Role
from viewer.core.problems import InputError
from viewer.engines.options import NeedsOption
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import RasterOptions

SHAPE = (120, 150)
SMOOTH = [terrain(*SHAPE, seed) for seed in range(4)]
ELEVATION = cbook.get_sample_data("jacksboro_fault_dem.npz")["elevation"].astype(float)
with Image.open(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)) as photograph:
    PHOTO = photograph.copy()


def eight_bits(*planes):
    return np.rint(np.dstack(np.broadcast_arrays(*planes)) * 255).astype(np.uint8)


def opened(tmp_path, pixels, name="a.png", **options):
    return open_raster(save(tmp_path / name, pixels), RasterOptions(**options))


def normals(strength, order=(0, 1, 2)):
    vectors = np.stack([*np.gradient(SMOOTH[0] * strength), np.ones(SHAPE)])
    return eight_bits(*(vectors / np.linalg.norm(vectors, axis=0) / 2 + 0.5)[list(order)])


def weights(count, kept):
    shares = np.exp(12 * np.array([terrain(*SHAPE, seed) for seed in range(count)]))
    return eight_bits(*(shares / shares.sum(axis=0))[:kept])


def ramp(name, levels):
    return colormaps[name].resampled(levels)(SMOOTH[0], bytes=True)[..., :3]


def regions(count):
    palette = np.random.default_rng(count).integers(0, 256, (count, 3), np.uint8)
    return palette[(np.floor(SMOOTH[0] * 7) * 11 + np.floor(SMOOTH[1] * 11)).astype(int) % count]


PICTURES = {
    "normals": (normals(60), "normal"),
    "gentle normals": (normals(4), "normal"),
    "normals with y up": (normals(60, (0, 2, 1)), "normal"),
    "three weights": (weights(3, 3), "splat"),
    "four weights": (weights(4, 4), "splat"),
    "four of six weights": (weights(6, 4), "splat"),
    "hard weights": (eight_bits(SMOOTH[0] > 0.5, 0, 0, SMOOTH[0] <= 0.5), "splat"),
    "photograph": (np.asarray(PHOTO), "color"),
    "photograph with a palette": (np.asarray(PHOTO.quantize(256).convert("RGB")), "color"),
    "three maps": (eight_bits(*SMOOTH[:3]), "color"),
    "a map beside noise": (eight_bits(SMOOTH[0], np.random.default_rng(0).random(SHAPE), 0), "color"),
    "noise": (eight_bits(*np.random.default_rng(0).random((3, *SHAPE))), "color"),
    "heat map": (ramp("jet", 256), "color"),
    "coarse heat map": (ramp("viridis", 40), "color"),
    "colour wheel": (ramp("hsv", 256), "color"),
    "mask in green": (eight_bits(0, SMOOTH[0], 0), "value"),
    "five biomes": (regions(5), "category"),
    "sixty biomes": (regions(60), "category"),
}


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_recognised_without_its_name(tmp_path, name):
    pixels, expected = PICTURES[name]
    world = opened(tmp_path, pixels)
    layer = world.layers["a"]
    assert (layer.picture or layer.kind) == expected
    assert not layer.picture or layer.value_range == (0, 255)
    assert_array_equal(np.dstack([whole(world, f"a.{c}") for c in "rgba"[: pixels.shape[2]]]), pixels)


def test_a_mask_in_one_channel_has_that_channels_values(tmp_path):
    pixels = PICTURES["mask in green"][0]
    assert_array_equal(whole(opened(tmp_path, pixels)), pixels[..., 1])


def test_alpha_hides_pixels_only_over_nothing_or_on_request(tmp_path):
    shown = SMOOTH[3] > 0.5
    pixels = eight_bits(*SMOOTH[:3], shown)
    world = opened(tmp_path, pixels)
    assert_array_equal(whole(world, "a.r"), pixels[..., 0])
    assert not world.layers["a.a"].parent  # so that it is scanned
    hidden = np.where(shown, pixels[..., 0], np.nan)
    assert_array_equal(whole(opened(tmp_path, pixels, cut_out=True), "a.r"), hidden)
    pixels[~shown] = 0
    assert_array_equal(whole(opened(tmp_path, pixels), "a.r"), hidden)
    assert_array_equal(whole(opened(tmp_path, pixels, cut_out=False), "a.r"), pixels[..., 0])
    assert_array_equal(whole(opened(tmp_path, eight_bits(1, 1, 1, shown)), "a.a"), shown * 255)


def terrain_rgb(metres):
    count = np.rint((metres + 10000) * 10).astype(int)
    return np.dstack([count >> 16, count >> 8 & 255, count & 255]).astype(np.uint8)


def terrarium(metres):
    raised = metres + 32768
    return np.dstack([raised // 256, raised % 256 // 1, raised % 1 * 256 // 1]).astype(np.uint8)


@pytest.mark.parametrize("pack", [terrain_rgb, terrarium])
@pytest.mark.parametrize(("gain", "offset"), [(1.013, 0), (4.1, -200), (0.0113, 0), (0.1013, -50)])
def test_real_heights_that_are_packed_read_as_metres(tmp_path, pack, gain, offset):
    metres = ELEVATION[:300, :400] * gain + offset
    world = open_raster(save_tiles(tmp_path, cut(pack(metres), 100), "a_{j}_{i}.png"))
    assert_allclose(whole(world, "a"), metres, atol=0.051)
    assert (world.layers["a"].unit, world.roles) == ("m", {Role.HEIGHT: "a"})


def test_black_is_no_packed_height_and_the_colours_can_be_asked_for(tmp_path):
    pixels = terrain_rgb(ELEVATION * 1.013)
    pixels[:9] = 0
    assert np.isnan(whole(opened(tmp_path, pixels))).sum() == 9 * pixels.shape[1]
    assert opened(tmp_path, pixels, encoding="none").layers["a"].picture == "color"


def test_whole_metres_may_be_terrarium_or_two_bytes(tmp_path):
    with pytest.raises(NeedsOption, match="--encoding terrarium or --encoding rg16"):
        opened(tmp_path, terrarium(ELEVATION))
    assert_array_equal(whole(opened(tmp_path, terrarium(ELEVATION), encoding="terrarium")), ELEVATION)


@pytest.mark.parametrize("decay", [2, 3])
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2)])
def test_two_bytes_in_either_order(tmp_path, decay, order):
    field = heights(200, 200, decay=decay)
    pixels = np.dstack([field >> 8, field & 255, 0 * field]).astype(np.uint8)[..., list(order)]
    assert_array_equal(whole(opened(tmp_path, pixels)), field)


def test_an_encoding_is_not_forced_on_the_photograph_beside_the_heights(tmp_path):
    save(tmp_path / "photo.png", np.asarray(PHOTO))
    save(tmp_path / "dem.png", terrarium(ELEVATION))
    layers = open_raster(tmp_path, RasterOptions(encoding="terrarium")).layers
    assert (layers["dem"].unit, layers["photo"].picture) == ("m", "color")


@pytest.mark.parametrize(
    ("dtype", "fills"),
    [
        ("i2", [-9999]),
        ("i2", [-32768]),
        ("i2", [-32768, -9999]),
        ("f4", [np.finfo("f4").min]),
        ("f4", [-9999, 9.97e36]),
    ],
)
def test_a_usual_fill_far_from_the_rest_is_no_data(tmp_path, dtype, fills):
    pixels = ELEVATION.astype(dtype)
    pixels[5, : len(fills)] = fills
    world = opened(tmp_path, pixels, "a.npy")
    assert_array_equal(whole(world), np.where(pixels == ELEVATION, ELEVATION, np.nan))
    assert world.layers["a"].value_range == (ELEVATION.min(), ELEVATION.max())
    assert len(world.problems) == len(fills)
    assert_array_equal(whole(opened(tmp_path, pixels, "a.npy", no_data=np.nan)), pixels)


@pytest.mark.parametrize("low", [-9999, -32768])
def test_a_usual_fill_among_its_like_is_a_value(tmp_path, low):
    pixels = np.rint(low + SMOOTH[0] * 20000).astype(np.int16)
    assert_array_equal(whole(opened(tmp_path, pixels, "a.npy")), pixels)


@pytest.mark.parametrize(("dtype", "white"), [("u1", 255), ("u2", 65535), ("f4", 1)])
def test_a_height_range_gives_metres_to_the_heights_alone(tmp_path, dtype, white):
    pixels = (SMOOTH[0] * white).astype(dtype)
    for name in ("height", "rain"):
        save(tmp_path / f"{name}.tif", pixels)
    world = open_raster(tmp_path, RasterOptions(height_range=(-100, 500), pixel_size=3, blocks_per_pixel=2))
    assert_allclose(whole(world, "height")[::2, ::2], pixels.astype(float) / white * 600 - 100)
    assert [(layer.unit, layer.kind) for layer in world.layers.values()] == [
        ("m", Kind.HEIGHT),
        ("", Kind.VALUE),
    ]
    assert world.layers["height"].value_range == pytest.approx((-100, 500))
    assert world.block_metres == 1.5


@pytest.mark.parametrize(
    "bad",
    [{"height_range": (5, 5)}, {"pixel_size": 0}, {"tile_overlap": -1}, {"wrap": "y"}, {"encoding": "rgb"}],
)
def test_bad_options(bad):
    with pytest.raises(InputError, match=r"^--"):
        RasterOptions(**bad)
