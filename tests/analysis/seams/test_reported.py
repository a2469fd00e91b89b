from dataclasses import replace

import numpy as np
import pytest

import viewer
from tests.analysis.seams.reported_faults import (
    LOOKALIKES,
    REPORTED,
    banded,
    by_tile,
    coarser_neighbours,
    heights,
    seven_maps,
    stored,
    terrain,
    through_jpeg,
    unwrapped,
    write_tiles,
)
from viewer.analysis.seams import Evidence, SeamKind, SeamSeverity, scan
from viewer.analysis.seams.intended import marks_file
from viewer.analysis.seams.kinds import RULES
from viewer.core.shared_edges import EdgeMismatch


def seeded(seed=1):
    return np.random.default_rng(seed)


def kinds(world, *grid):
    return [found.kind for found in scan(world, grid).findings]


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", REPORTED)
def test_a_reported_fault_is_found_and_named_and_its_twin_is_clean(name, seed):
    right, make = REPORTED[name]
    assert kinds(make(seeded(seed)))[0] in right
    assert kinds(make(seeded(seed), faulty=False)) == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", LOOKALIKES)
def test_what_only_looks_like_a_seam_is_none(name, seed):
    assert kinds(LOOKALIKES[name](seeded(seed))) == []


def test_every_kind_has_a_cause_and_a_remedy():
    assert set(RULES) == set(SeamKind)
    assert all(rule.cause.endswith(".") and rule.remedy.endswith(".") for rule in RULES.values())


def test_a_step_shows_through_jpeg_s_blocks_which_get_a_note():
    values = stored(terrain(seeded(), 256, rough=False), 8) * 0.7
    values[:128, 128:] += 30
    found = scan(heights(through_jpeg(values, 75)))
    assert [(each.kind, each.size) for each in found.findings] == [(SeamKind.WALL, pytest.approx(30, abs=8))]
    assert "JPEG" in found.notes[0]


def test_only_a_deep_file_with_few_values_gets_the_note_on_8_bits():
    assert "only 8 bits" in scan(banded(seeded())).notes[0]
    assert not any(scan(heights(stored(terrain(seeded(), 256), bits))).notes for bits in (8, 16))


def test_a_planet_map_gets_a_hint_only_if_its_edges_do_not_meet():
    for faulty in (True, False):
        world = next(w for seed in range(9) if (w := unwrapped(seeded(seed), faulty)).wrap == "x")
        found = scan(replace(world, wrap=""))
        assert not found.findings and any("--wrap x" in note for note in found.notes) is faulty


def test_a_last_column_that_repeats_the_first_wraps():
    values = unwrapped(seeded(), faulty=False).arrays["height"]
    assert kinds(heights(np.hstack([values, values[:, :1]]), wrap="x")) == []


def test_a_break_that_passes_no_test_is_not_given_a_name():
    rng = seeded()
    field = terrain(rng, 256, rough=False)
    field += by_tile(field, 64, lambda tile: 0.1 * terrain(rng, 64, rough=True))
    (found,) = scan(heights(field, 64)).findings
    assert found.kind is SeamKind.UNKNOWN and "a break of unknown cause" in found.lead


@pytest.mark.parametrize("steps, severity", [(0.2, "faint"), (1.5, "visible"), (20, "glaring")])
def test_severity_is_the_size_against_the_relief(steps, severity):
    rows, columns = np.indices((128, 128))
    ramp = 2.0 * (rows + columns) + np.sin(rows / 9 + columns / 11)
    (found,) = scan(heights(ramp + 2 * steps * ((rows // 32 + columns // 32) % 2), 32)).findings
    assert found.severity is SeamSeverity(severity)


def test_a_discovered_grid_neither_hides_nor_outranks_other_evidence():
    rng = seeded()
    field = 20 * terrain(rng, 384, rough=False) + np.kron(rng.normal(0, 1, (24, 24)), np.ones((16, 16)))
    field[128:256, 128:256] += 14
    world = heights(field, 128, edge_mismatches=(EdgeMismatch("height", "x", 128, 10, 60, 0.01),))
    found = [(each.evidence, each.level.name) for each in scan(world).findings]
    assert found == [(Evidence.CERTAIN, "tile"), (Evidence.KNOWN_BORDER, "tile"), (Evidence.DISCOVERED, "16")]


@pytest.mark.parametrize("is_resampled, kind", [(False, SeamKind.LOD), (True, SeamKind.EDGE_MISMATCH)])
def test_a_coarser_neighbour_is_told_by_its_straight_edge(tmp_path, is_resampled, kind):
    found = scan(viewer.open_world(coarser_neighbours(tmp_path, seeded(), is_resampled))).findings[0]
    assert (found.kind, found.evidence) == (kind, Evidence.CERTAIN) and "levels of detail" in found.cause


def test_a_seam_inside_one_tile_names_that_file(tmp_path):
    field = stored(terrain(seeded(), 256, rough=False), 16) / 2
    field[160:192, 32:64] += 9000
    (found,) = viewer.find_seams(viewer.open_world(write_tiles(tmp_path, field, 128)))
    assert found.files == ("height_x0_y1.png",) and found.lead.startswith("height_x0_y1.png has")


def test_a_mark_of_a_whole_grid_says_why_it_does_not_cover_one_wall(tmp_path):
    field = stored(terrain(seeded(), 256, rough=False), 16) / 2
    field[64:128, 64:128] = stored(terrain(seeded(2), 64), 16) / 2 + 30_000
    mark = 'version = 1\n\n[[intended]]\nlayer = "height"\nkind = "wall"\nsize = 60000\n'
    marks_file(write_tiles(tmp_path, field, 64)).write_text(mark + 'grid = "tile"\n')
    found = scan(viewer.open_world(tmp_path))
    (problem,) = found.problems
    assert not found.findings[0].intended and problem.line == 3 and "4 edges only" in problem.cause
    marks_file(tmp_path).write_text(mark + problem.cause.split("`")[-2])
    again = scan(viewer.open_world(tmp_path))
    assert again.findings[0].intended and not again.problems


@pytest.mark.slow
def test_a_seven_map_export_has_exactly_its_two_faults(tmp_path):
    faulty = seven_maps(tmp_path, seeded())
    found = viewer.find_seams(viewer.open_world(tmp_path))
    assert sorted(each.files[0] for each in found) == sorted(faulty)


@pytest.mark.parametrize("seed", range(30))
def test_odd_maps_give_findings_that_lie_on_them(seed):
    rng = seeded(seed)
    height, width = rng.choice([5, 17, 40, 70, 130], 2).tolist()
    pitch = rng.uniform(6, 40)
    rows, columns = (np.indices((height, width)) / pitch).astype(int)
    values = rng.normal(0, rng.choice([0, 3, 1e30]), (32, 32))[rows, columns] + (rows + columns) * pitch
    values += terrain(rng, 130)[:height, :width] * rng.choice([0, 1, 20])
    values = np.round(values) if rng.integers(2) else values
    for gap in rng.choice([np.nan, np.inf, 0], rng.integers(3)):
        values[rng.integers(height) :, rng.integers(width) :][: rng.integers(1, 60)] = gap
    world = heights(values, [None, 30, 64][seed % 3], x=-(10**20) * (seed % 2), wrap="both" * (seed % 5 == 0))
    for found in scan(world).findings:
        assert world.bounds.intersection(found.extent) and found.size >= 0 and found.lead
