import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest

import viewer
from tests.analysis.coverage.arrays import endless, random_cells, raster
from viewer.analysis.coverage import (
    QUICK,
    Scope,
    as_json,
    comparison_table,
    coverage_caption,
    coverage_tables,
    measure_coverage,
    nearest_patch,
    parse_condition,
    scatter,
)
from viewer.core.grid import Area
from viewer.core.layer import Kind
from viewer.core.problems import InputError
from viewer.core.progress import Cancelled
from viewer.core.table import Table, csv_text

SHARES = replace(QUICK, patch_side=0)


def share(world, scope=SHARES):
    return measure_coverage(world, scope=scope).shares[0].estimate


def test_classic_has_the_engines_figures():
    world = viewer.open_world("classic")
    bands = {"core": "desert_mask > 0.5", "transition": "0.1 < desert_mask <= 0.5"}
    bands = {name: parse_condition(text, world) for name, text in bands.items()}
    found = measure_coverage(world, ["desert_mask", "badlands_mask"], bands, scope=Scope(seeds=2))
    desert, badlands, core, transition = found.shares
    assert (found.domain.seeds, found.domain.area.width) == ((1337, 42), 1_000_000)
    measured = [each.estimate.value for each in (desert, badlands, core, transition, desert.dominant)]
    assert measured == pytest.approx([0.067, 0.037, 0.003, 0.063, 0.004], abs=0.0012)
    assert (desert.dominant.title, badlands.dominant.title) == ("Desert", "Badlands")
    patches = found.patches[0]
    assert (patches.area.width, patches.step, patches.small_side) == (131_072, 128, 512)
    assert patches.small.value == pytest.approx(0.27, abs=0.015)


@pytest.mark.parametrize("name", ["classic", "broad"])
def test_masks_are_paired_with_the_biomes_that_name_them(name):
    world = viewer.open_world(name)
    declared = {
        each.terrain_mask_field: each.id for each in world.definition.biomes if each.terrain_mask_field
    }
    shares = [s for s in measure_coverage(world, scope=SHARES).shares if not s.title.startswith("weight:")]
    assert {s.condition.layers[0]: s.dominant.condition.category for s in shares if s.dominant} == declared


def test_the_interval_holds_the_truth_though_neighbours_are_alike():
    cells = random_cells(14_000)  # several samples to a cell, so a binomial interval would be far too narrow
    estimates = [share(endless(seed, v=cells)) for seed in range(80)]
    assert 70 <= sum(abs(each.value - 0.5) <= each.error for each in estimates) <= 80
    assert np.mean([each.error for each in estimates]) < 1.5 * 1.96 * np.std(
        [each.value for each in estimates]
    )


@pytest.mark.parametrize("period", [2, 16, 256, 1000, 4096, 15_625])
def test_no_lattice_aliases(period):
    world = endless(v=lambda x, z, seed: (x % period < period // 2) & (z % period < period // 2))
    estimate = share(world, Scope(patch_side=0))
    assert abs(estimate.value - 0.25) < 1.5 * estimate.error < 0.02


def test_huge_features_widen_the_window():
    found = measure_coverage(endless(1, v=random_cells(500_000)), scope=SHARES)
    assert found.domain.area.width >= 100 * 500_000
    assert found.shares[0].estimate.value == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("size", [8, 80_000])
def test_the_step_of_patches_follows_their_size(size):
    world = endless(v=lambda x, z, seed: (x % (3 * size) < size) & (z % (3 * size) < size))
    (patches,) = measure_coverage(world, ["v"], scope=QUICK).patches
    assert patches.median == pytest.approx(size, rel=0.12)


def test_a_raster_is_counted_exactly_and_its_gaps_left_out():
    values = np.zeros((50, 100))
    values[:, 80:] = np.nan
    values[5:7, 5:7] = values[20:30, 20:30] = 1  # whole
    values[0:2, 40:43] = values[30:40, 75:80] = 1  # cut by the edge, and by the gap
    found = measure_coverage(raster(values), ["v"], scope=Scope())
    assert [(s.estimate.value, s.estimate.error) for s in found.shares] == [(160 / 4000, 0), (0.2, 0)]
    assert "This area only" in coverage_caption(found) and found.exact
    (patches,) = found.patches
    assert (patches.whole, patches.cut, patches.largest, patches.median) == (2, 2, 10, 6)
    assert patches.small_side == 4
    small = patches.small
    assert (small.value - small.error, small.value + small.error) == pytest.approx((4 / 160, 10 / 160))
    assert found.histograms[0].shares[-1] == 160 / 4000


@pytest.mark.parametrize("values", [np.full((3, 3), np.nan), np.ones((1, 1)), np.zeros((1, 5000))])
def test_odd_rasters_give_valid_output(values):
    found = measure_coverage(raster(values))
    assert json.loads(json.dumps(as_json(found), allow_nan=False))["ground"]["seeds"] == []
    assert all(len(row) == len(table.headings) for table in coverage_tables(found) for row in table.rows)


def test_an_area_gives_its_own_figures():
    world = endless(7, v=lambda x, z, seed: x < 1000)
    found = measure_coverage(world, scope=Scope(Area(0, 0, 10_000, 3000)))
    assert (found.domain.seeds, found.domain.representative) == ((7,), False)
    estimate = found.shares[0].estimate
    assert abs(estimate.value - 0.1) <= estimate.error < 0.002


def test_overlap_scatter_and_comparison():
    world = endless(a=random_cells(5), b=random_cells(7))
    first, second = (parse_condition(text, world) for text in ("a > 0.8", "a > 0.6"))
    before = measure_coverage(world, bands={"top": first}, overlaps=[(first, second)], scope=SHARES)
    (found,) = before.overlaps
    assert [each.value for each in (found.both, found.of_first, found.of_second)] == pytest.approx(
        [0.2, 1, 0.5], abs=0.02
    )
    cloud = scatter(world, "a", "b", first)
    assert (cloud.passes == (cloud.across > 0.8)).all() and len(cloud.up) > 10_000
    after = measure_coverage(endless(a=lambda x, z, seed: x * 0 + 1, b=random_cells(7)), scope=SHARES)
    changes = [row[-1] for row in comparison_table(before, after).rows]
    assert float(changes[0].removesuffix(" points")) == pytest.approx(50, abs=1) and changes[1:] == [
        "none",
        "",
    ]


def test_a_comparison_can_keep_only_what_changed_with_the_largest_first():
    def halves(**shifts):
        layers = {
            name: lambda x, z, seed, by=by: random_cells(5)(x, z, seed) + by for name, by in shifts.items()
        }
        return measure_coverage(endless(**layers), scope=SHARES)

    table = comparison_table(halves(a=0, b=0, c=0), halves(a=0.1, b=0, c=-0.3), only_changes=True)
    assert [row[0] for row in table.rows] == ["Masks: c > 0.5", "Masks: a > 0.5"]
    assert table.note.startswith("1 other figure changed by less")


def test_categories_go_by_their_display_names():
    ids = np.array([[0, 1, 1, 1]])
    world = raster(ids, kind=Kind.CATEGORY, categories=("a", "b", "c"), category_titles=("=A", "B", "C"))
    (table,) = coverage_tables(measure_coverage(world))
    assert table.rows == (("B", "75.0%"), ("=A", "25.0%"), ("C", "0%"))


def test_csv_cells_cannot_be_formulas():
    cells = ("=1+1", "@x", " +a", "-a", "-0.5", "+3.2%", 'a,"b"')
    rows = list(csv.reader(io.StringIO(csv_text([Table("=t", cells, ())]))))
    assert rows == [["'=t"], ["'=1+1", "'@x", "' +a", "'-a", "-0.5", "+3.2%", 'a,"b"']]


def test_the_nearest_patch_is_found_and_framed():
    def discs(x, z, seed):
        return (np.hypot(x - 5000, z + 12_000) < 700) | (np.hypot(x + 11_000, z - 11_000) < 1500)

    world = endless(v=discs)
    patch = nearest_patch(world, parse_condition("v", world), 0, 0).patch
    assert (patch.x, patch.z, patch.distance) == pytest.approx((5000, -12_000, 12_300), abs=40)
    assert (patch.extent.x, patch.extent.width, patch.is_cut) == pytest.approx((4300, 1400, False), abs=40)
    search = nearest_patch(world, parse_condition("v", world), 0, 0, within=12_000)
    assert search.patch is None and "within 12,000 blocks" in str(search)


def test_the_nearest_patch_far_out_and_in_a_raster():
    world, far = viewer.open_world("classic"), 10**30
    patch = nearest_patch(world, parse_condition("biome == desert", world), far, -far).patch
    assert world.probe(patch.x, patch.z)["biome"] == "core:desert" and patch.extent.contains(patch.x, patch.z)
    values = np.zeros((40, 40))
    values[30, 20] = 1
    world = raster(values)
    assert nearest_patch(world, parse_condition("v", world), 20, -5000).patch.extent == Area(20, 30, 1, 1)


def test_refusal_and_cancelling():
    def cancel(done, doing):
        raise Cancelled

    with pytest.raises(Cancelled):
        measure_coverage(endless(v=random_cells(9)), progress=cancel)
    with pytest.raises(InputError, match="outside"):
        measure_coverage(raster(np.ones((4, 4))), scope=Scope(Area(9, 9, 2, 2)))
