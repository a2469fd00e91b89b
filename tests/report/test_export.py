from dataclasses import replace
from fractions import Fraction

import imagecodecs
import numpy as np
import pytest
import tifffile

import viewer
from tests.images import pixels_of
from tests.report.samples import request_of
from tests.worlds import formula_world
from viewer.core.problems import InputError
from viewer.core.progress import Cancelled
from viewer.engines.raster.opening import open_raster
from viewer.engines.source import Source
from viewer.render.camera import Camera, Viewport
from viewer.render.marks import Mark, Shape
from viewer.render.qt import png
from viewer.render.state import Comparison
from viewer.report import raw_export
from viewer.report.raw_export import RawExport, export_values

SUFFIXES = (".png", ".tif", ".npy")


@pytest.fixture(autouse=True)
def thin_bands(monkeypatch):
    monkeypatch.setattr(raw_export, "_PIECE_SAMPLES", 16 * 24)


def values_of(formula, x=0):
    return RawExport(
        formula_world(formula), "v", Viewport(Camera(Fraction(x), Fraction(0), Fraction(1)), 40, 40)
    )


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("layer", ["temperature", "biome"])
def test_values_open_again_in_the_same_place(seamscope, tmp_path, suffix, layer):
    out, x = tmp_path / f"out{suffix}", -(10**30)
    area = ("--center", x, 6400, "--size", 60, 50, "--scale", 64)
    assert seamscope("export", "classic", "--layer", layer, *area, "--out", out).status == 0
    pack, raster = viewer.open_world("classic"), viewer.open_world(str(out))
    place = (x - 30 * 64, 6400 - 25 * 64, 60, 50, 64)
    assert (raster.bounds.x, raster.bounds.z, raster.bounds.width) == (*place[:2], 60 * 64)
    found, expected = raster.sample(["out"], *place)["out"], pack.sample([layer], *place)[layer]
    assert found == pytest.approx(expected, abs=1e-5 if suffix == ".png" else 0)
    assert raster.layer("out").categories == pack.layer(layer).categories
    assert raster.layer("out").category_colors == pack.layer(layer).category_colors


@pytest.mark.parametrize(
    ("suffix", "read"),
    [
        (".png", lambda path: imagecodecs.png_decode(path.read_bytes())),
        (".tif", tifffile.imread),
        (".npy", np.load),
    ],
)
def test_other_programs_read_whole_numbers_as_they_are(tmp_path, suffix, read):
    export_values(values_of(lambda x, z: 1000 * (z + 20) + x + 20), path := tmp_path / f"v{suffix}")
    assert np.array_equal(read(path), 1000 * np.arange(40)[:, np.newaxis] + np.arange(40))


@pytest.mark.parametrize("gain", [0, 1, -1e-9, 1e30])
def test_a_png_keeps_any_range_and_its_gaps(tmp_path, gain):
    export_values(values_of(lambda x, z: np.where(z == 3, np.nan, gain * x)), tmp_path / "v.png")
    found = open_raster(tmp_path / "v.png").sample(["v"], -20, 2, 40, 2, precise=True)["v"]
    assert found[0] == pytest.approx(gain * np.arange(-20, 20), abs=abs(gain) * 40 / 65_534 * (gain != 1))
    assert np.isnan(found[1]).all()


def test_a_png_is_never_clipped_and_tiles_must_share_a_range(tmp_path):
    with pytest.raises(InputError, match="outside the range"):
        export_values(values_of(lambda x, z: x / 3), tmp_path / "v.png", (0, 1))
    assert not list(tmp_path.iterdir())
    for span in (None, (-50, 50)):
        for column in (0, 1):
            export_values(values_of(lambda x, z: x / 3, 40 * column), tmp_path / f"v_x{column}_y0.png", span)
        if span:
            assert open_raster(tmp_path).probe(50, 0) == {"v": pytest.approx(10, abs=1e-3)}
        else:
            with pytest.raises(InputError, match="another range"):
                open_raster(tmp_path)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cancelled_export_leaves_the_earlier_file(tmp_path, suffix):
    def impatient(done, doing):
        if done > 0.6:
            raise Cancelled

    (path := tmp_path / f"v{suffix}").write_text("earlier")
    with pytest.raises(Cancelled):
        export_values(values_of(lambda x, z: x), path, progress=impatient)
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("ratio", [1.0, 1.5])
def test_bands_join_without_a_trace(qapp, tmp_path, monkeypatch, ratio):
    notes = tuple(Mark(shape, -100 + 9 * n, -250 - 60 * n, 90, 600, shape) for n, shape in enumerate(Shape))
    before = Comparison(Source(("classic",), "2"), "before")
    request = request_of(
        "classic", ["biome"], ["chunk", "group"], (250, 1500), notes=notes, comparison=before
    )
    request = replace(request, ratio=ratio)
    for name, limit in (("whole", 10**9), ("banded", 0)):
        monkeypatch.setattr(png, "IN_ONE_PIECE", limit)
        with (tmp_path / f"{name}.png").open("wb") as stream:
            png.write_picture(stream, request)
    whole, banded = (pixels_of(tmp_path / f"{name}.png") for name in ("whole", "banded"))
    assert np.array_equal(whole, banded)
