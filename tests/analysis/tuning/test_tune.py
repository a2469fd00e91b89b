import numpy as np
import pytest

import viewer
from tests.worlds import write_pack
from viewer.analysis.coverage import Scope
from viewer.analysis.targets import load_targets, parse_targets, starter_text
from viewer.analysis.tuning import choose_knobs, tune
from viewer.core.editing import KnobKind
from viewer.core.problems import InputError
from viewer.core.progress import Cancelled

LIGHT = Scope(seeds=2, samples=2**16, patch_side=512)
SWAMP = """
local wet = 0.5 + 0.5 * noise2(0.002, 1)
local low = 0.5 + 0.5 * noise2(0.003, 2)
return math.max(0, (wet - {start}) / 0.3) * math.max(0, (0.45 - low) / 0.25)
"""


def swamp(tmp_path, *bounds, script=None):
    world = viewer.open_world(write_pack(tmp_path / "pack", swamp=script or SWAMP.format(start=0.7)))
    entries = [f'[[target]]\nname = "{i}"\nshare = "swamp > 0.3"\n{each}' for i, each in enumerate(bounds)]
    return world, parse_targets("\n".join(["version = 1", *entries]), world)


def elsewhere(world, result, layer):
    """On a seed and in a place that neither the fit nor its confirmation saw."""
    tuned = world.edited(result.texts).reseeded(987)
    return tuned.sample([layer], 3_000_000, 0, 400, 400, 2503)[layer]


def test_the_conformance_packs_deserts_reach_their_bands(reference):
    world = viewer.open_world(reference / "omnigrid" / "masks")
    result = tune(world, parse_targets(starter_text(world), world), scope=LIGHT)
    desert = elsewhere(world, result, "desert_mask")
    assert 0.05 < np.mean(desert > 0.5) < 0.10 < np.mean((desert > 0.1) & (desert <= 0.5)) < 0.20
    assert result.met and list(result.texts) == ["scripts/desert.lua"] and len(result.changes) <= 4
    assert all(value == round(value, 3) for value in result.values.values())
    assert set(result.fresh.domain.seeds).isdisjoint(result.after.domain.seeds)


@pytest.mark.parametrize(
    "script",
    [
        SWAMP.format(start=0.7),
        SWAMP.format(start=0.99),  # passes nowhere at first
        SWAMP.format(start=0.05),
        "if noise2(0.002, 1) > 0.85 then return 1 end return 0",
        "return (noise2(0.002, 1) * 0.4 + 0.45) ^ 9",
    ],
)
def test_any_mask_is_brought_into_a_band(tmp_path, script):
    world, targets = swamp(tmp_path, 'min = "12%"\nmax = "14%"', script=script)
    result = tune(world, targets, scope=LIGHT)
    assert result.met and len(result.changes) <= 2
    assert 0.12 < np.mean(elsewhere(world, result, "swamp") > 0.3) < 0.14


def test_targets_that_clash_give_the_same_nearest_result_each_time(tmp_path):
    world, targets = swamp(tmp_path, 'min = "20%"', 'min = "8%"\nmax = "10%"')
    result, again = (tune(world, targets, scope=LIGHT) for _ in range(2))
    assert not result.met and "could not be met" in str(result) and result.values == again.values
    assert 0.08 < np.mean(elsewhere(world, result, "swamp") > 0.3) < 0.23
    assert len(result.missed) == 1


def test_a_world_that_meets_its_targets_is_left_alone(tmp_path):
    result = tune(*swamp(tmp_path, 'max = "50%"'), scope=LIGHT)
    assert (result.met, result.changes, result.texts) == (True, (), {})


def test_climate_noise_and_cutoffs_stay_fixed_until_freed():
    world = viewer.open_world("classic")
    targets = [
        *load_targets(world),
        *parse_targets('version=1\n[[target]]\nshare="top_block == sand"', world),
    ]
    usual = choose_knobs(world, targets)
    assert usual and not any(k.shapes_climate or k.kind in (KnobKind.NOISE, KnobKind.CUTOFF) for k in usual)
    assert KnobKind.CUTOFF in {knob.kind for knob in choose_knobs(world, targets, free=["cut-offs"])}
    climate = next(knob for knob in world.knobs().values() if knob.shapes_climate)
    assert choose_knobs(world, targets, [climate.id]) == [climate]
    assert choose_knobs(world, targets, ["*"]) == usual
    with pytest.raises(InputError, match="did you mean"):
        choose_knobs(world, targets, ["desert_mask.HOT_FORM"])


def test_it_can_be_cancelled_while_fitting(tmp_path):
    def progress(done, doing):
        if doing == "Fitting knobs":
            raise Cancelled

    with pytest.raises(Cancelled):
        tune(*swamp(tmp_path, 'min = "12%"'), scope=LIGHT, progress=progress)
