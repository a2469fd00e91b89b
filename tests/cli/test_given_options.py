import numpy as np
import pytest

import viewer
from viewer.core.stored import as_plain
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.raster.options import RasterOptions
from viewer.engines.source import Source
from viewer.report.files import read_report, read_views


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ((), MinecraftOptions(dimension="nether", depth=0.5)),
        (("--game-version", "1.20.4"), MinecraftOptions("1.20.4", dimension="nether", depth=0.5)),
        (("--dimension", "overworld"), MinecraftOptions(dimension="overworld", depth=0.5)),
        (("--depth", "0"), MinecraftOptions(dimension="nether")),
    ],
)
def test_an_option_replaces_only_itself_in_a_saved_view(seamscope, tmp_path, options, expected):
    first, second = tmp_path / "nether.png", tmp_path / "again.png"
    seamscope(
        "render", "minecraft", "--dimension", "nether", "--depth", 0.5, "--size", 32, 32, "--out", first
    )
    assert seamscope("render", "--view", first, *options, "--out", second).status == 0
    assert read_views(second)[0][1].view.source.options(MinecraftOptions) == expected


def test_an_option_replaces_only_itself_in_a_recheck(seamscope, tmp_path):
    np.save(raster := tmp_path / "h.npy", np.random.default_rng(0).random((32, 32)))
    first, second = tmp_path / "1.html", tmp_path / "2.html"
    seamscope("report", raster, "--flip-x", "--origin", 64, 0, "--size", 64, 64, "--out", first)
    seamscope("report", raster, "--since", first, "--no-flip-x", "--flip-z", "--out", second)
    options = read_report(second)[0].subject.view.source.options(RasterOptions)
    assert (options.origin, options.flip_x, options.flip_z) == ((64, 0), False, True)


def test_what_was_given_is_not_stored_or_compared():
    source = Source(given=frozenset({"depth"})).absolute()
    assert {each.name: value for each, value in source.options_set().items()} == {"depth": 0}
    assert source == Source() and "given" not in as_plain(source)


def test_an_area_is_measured_on_as_many_seeds_as_asked(seamscope):
    area = ("coverage", "broad", "--layer", "height", "--band", "up=height > 0", "--size", 200, 200)
    assert "1 seed (1337)" in seamscope(*area).out
    out = seamscope(*area, "--seeds", 2).out
    heights = [
        viewer.open_world("broad", seed).sample(["height"], -100, -100, 200, 200)["height"]
        for seed in (1337, 42)
    ]
    line = next(line for line in out.splitlines() if line.startswith("up "))
    assert "2 seeds (1337, 42)" in out
    assert float(line.split()[1].rstrip("%")) == pytest.approx(100 * np.mean(np.array(heights) > 0), abs=0.06)


@pytest.mark.parametrize(
    "option", [("--origin", 0, 0), ("--gain", 1), ("--dimension", "nether"), ("--remedy", "regions")]
)
def test_an_option_that_does_not_apply_is_named(seamscope, option):
    status, _, err = seamscope("probe", "broad", "--layer", "height", *option)
    assert status == 0 and f"{option[0]} has no effect" in err


@pytest.mark.parametrize(
    "command",
    [
        ("coverage", "--nearest", "height > 0", "--seeds", 3),
        ("coverage", "--nearest", "height > 0", "--no-patches"),
        ("tune", "--list-knobs", "--write"),
    ],
)
def test_options_that_exclude_each_other_are_refused(seamscope, command):
    status, _, err = seamscope(*command)
    assert status == 2 and f"error: {command[1]}" in err
