"""The desert problem in `classic`, and its fix in `broad`."""

import json
from functools import cache

import numpy as np
import pytest

from viewer.core.layer import Role
from viewer.core.paths import DATA
from viewer.core.world import is_missing
from viewer.engines.omnigrid.world import open_pack

WORLDS = DATA / "worlds"
SEEDS = [1337, 42, 2**63 + 7]
SURVEYED = [
    *("temperature", "rainfall", "mountain_mask", "biome"),
    *("desert_mask", "badlands_mask", "high_mountains_mask", "desert_high_mountains_mask"),
]


@cache
def world(name, seed=None):
    return open_pack(WORLDS / name, seed)


@cache
def survey(name, seed):
    """A window of 1,000,000 blocks."""
    return world(name, seed).sample(SURVEYED, -500_000, -500_000, 400, 400, 2500, precise=True)


def patch_sizes(inside):
    """The number of cells in each group that is joined by edges."""
    unseen = set(map(tuple, np.argwhere(inside).tolist()))
    while unseen:
        patch = [unseen.pop()]
        for row, column in patch:
            joined = unseen & {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
            unseen -= joined
            patch += joined
        yield len(patch)


def share_in_small_patches(name, seed):
    mask = world(name, seed).sample(["desert_mask"], -65_536, -65_536, 1024, 1024, 128)["desert_mask"]
    sizes = np.array(list(patch_sizes(mask > 0.1)))
    return sizes[sizes * 128**2 < 512**2].sum() / sizes.sum()


@pytest.mark.parametrize(("name", "competition"), [("classic", False), ("broad", True)])
def test_both_are_valid_and_complete(name, competition):
    pack = world(name)
    assert (pack.problems, pack.seed, pack.definition.competition) == ((), 1337, competition)
    assert {field.salt for field in pack.definition.fields.values()} == {1000}
    five = ["temperature", "rainfall", "desert_mask", "badlands_mask", "mountain_mask"]
    assert pack.roles == dict(zip(Role, [*five, "biome", "height", "top_block"], strict=True))
    weights = {biome.id: biome.weight for biome in pack.definition.biomes}
    assert [weights[f"core:{b}"] for b in ("plains", "forest", "desert", "badlands")] == [3.5, 2.6, 1.7, 1.4]
    assert [(cutoff.low, cutoff.passes) for cutoff in pack.layers["desert_mask"].cutoffs] == [
        (0.1, ("sandstone", "sand"))
    ]
    found = pack.sample(pack.layers, -500_000, -500_000, 100, 100, 10_000)
    assert not [layer for layer, values in found.items() if is_missing(values).any()]


@pytest.mark.parametrize("name", ["classic", "broad"])
def test_the_first_view_shows_every_block(name):
    found = world(name).sample(["top_block"], -4000, -2500, 250, 156, 32)["top_block"]
    assert set(found.flat) == set(range(len(world(name).layers["top_block"].categories)))


def test_classic_has_the_masks_as_they_were():
    noises = {"t": (58, 612), "r": (66, 611), "c": (34, 111), "u": (47, 112), "k": (73, 116)}
    noises |= {"desert": (105, 604), "badlands": (115, 621), "arid": (102, 641)}
    lines = [
        f"local {name} = 0.5 + 0.5 * noise2({scale}e-5, {salt})" for name, (scale, salt) in noises.items()
    ]
    script = "\n".join(["function sample()", *lines, "return 0 end"])
    probe = open_pack(WORLDS / "classic", edits={"scripts/desert_mask.lua": script})
    found = probe.sample(
        [f"desert_mask.{name}" for name in noises], -500_000, -500_000, 400, 400, 2500, precise=True
    )
    t, r, c, u, k, desert, badlands, arid = found.values()
    m = 0.58 * c + 0.42 * u
    high = ((m - 0.60) / 0.20).clip(0, 1)
    factors = {
        "temperature": [t],
        "rainfall": [r],
        "mountain_mask": [m],
        "desert_mask": [
            ((t - 0.56) / 0.38).clip(0),
            ((0.43 - r) / 0.36).clip(0),
            1 - ((m - 0.58) / 0.18).clip(0, 1),
            0.75 + 0.25 * desert,
        ],
        "badlands_mask": [
            ((t - 0.56) / 0.36).clip(0),
            1 - (abs(r - 0.38) / 0.20).clip(max=1),
            ((c - 0.48) / 0.38).clip(0),
            0.70 + 0.30 * badlands,
        ],
        "high_mountains_mask": [((m - 0.62) / 0.17).clip(0, 1), 0.55 + 0.45 * k],
        "desert_high_mountains_mask": [
            high**2 * (3 - 2 * high),
            0.68 + 0.32 * k,
            ((t - 0.53) / 0.36).clip(0, 1),
            ((0.47 - r) / 0.36).clip(0, 1),
            0.78 + 0.22 * arid,
        ],
    }
    for name, terms in factors.items():
        np.testing.assert_allclose(
            survey("classic", 1337)[name], np.prod(terms, axis=0), atol=1e-9, err_msg=name
        )


def test_classic_has_the_engines_rare_deserts():
    found = survey("classic", 1337)
    assert (found["desert_mask"] > 0.5).mean() == pytest.approx(0.003, abs=0.001)
    assert (found["desert_mask"] > 0.1).mean() == pytest.approx(0.067, abs=0.003)
    assert (found["badlands_mask"] > 0.1).mean() == pytest.approx(0.037, abs=0.003)
    assert share_in_small_patches("classic", 1337) == pytest.approx(0.27, abs=0.03)


@pytest.mark.parametrize("seed", SEEDS)
def test_broad_meets_the_desert_targets(seed):
    found = survey("broad", seed)
    desert, core = found["desert_mask"] > 0.1, found["desert_mask"] > 0.5
    assert 0.05 < core.mean() < 0.10
    assert 0.10 < (desert & ~core).mean() < 0.20
    assert 0 < (found["badlands_mask"] > 0.1).mean() <= desert.mean() / 3
    assert share_in_small_patches("broad", seed) < 0.07
    unfit = (found["rainfall"] > 0.6) | (found["temperature"] < 0.4) | (found["mountain_mask"] > 0.76)
    assert not (desert & unfit).any()
    for name in ("temperature", "rainfall", "mountain_mask", "desert_high_mountains_mask"):
        assert world("broad", seed).layers[name].digest == world("classic", seed).layers[name].digest


@pytest.mark.parametrize("seed", SEEDS)
def test_broads_deserts_own_their_cores_and_leave_the_peaks_to_their_own_biome(seed):
    found = survey("broad", seed)
    biomes = np.array(world("broad").layers["biome"].categories)[found["biome"]]
    assert set(biomes[found["desert_mask"] > 0.5]) == {"core:desert"}
    assert set(biomes[found["desert_high_mountains_mask"] > 0.5]) == {"core:desert_high_mountains"}


def test_broads_desert_script_is_a_drop_in_replacement():
    script = "scripts/desert_mask.lua"
    mended = open_pack(WORLDS / "classic", edits={script: world("broad").texts[script]})
    assert mended.layers["desert_mask"].digest == world("broad").layers["desert_mask"].digest


@pytest.mark.parametrize(("name", "acts"), [("classic", False), ("broad", True)])
def test_weight_acts_only_in_broad(name, acts):
    biomes = json.loads(world(name).texts["biomes.json"])
    next(biome for biome in biomes["biomes"] if biome["id"] == "core:desert")["weight"] = 17
    heavier = open_pack(WORLDS / name, edits={"biomes.json": json.dumps(biomes)})
    layers = ["weight:core:desert", "height"]
    before, after = (pack.sample(layers, 0, 0, 100, 100, 300) for pack in (world(name), heavier))
    assert (after[layers[0]].mean() > before[layers[0]].mean()) == acts
    assert (abs(after["height"] - before["height"]).max() > 0.5) == acts


def test_the_two_packs_keep_their_shared_scripts_in_step():
    classic, broad = world("classic").texts, world("broad").texts
    differing = {name for name in broad if name.endswith(".lua") and broad[name] != classic[name]}
    assert differing == {"scripts/desert_mask.lua", "scripts/badlands_mask.lua"}


@pytest.mark.parametrize("name", ["classic", "broad"])
def test_the_masks_for_the_engines_map_tool_show_where_rivers_and_snow_are(name):
    """No pass reads them, so the top block is an independent witness."""
    layers = ["river_mask", "snow_mask", "ocean_mask", "top_block"]
    found = world(name).sample(layers, -150_000, -150_000, 300, 300, 1000)
    blocks = np.array(world(name).layers["top_block"].categories)[found["top_block"]]
    inland_water = np.char.endswith(blocks, "water") & (found["ocean_mask"] == 0)
    for mask, real in ((found["river_mask"], inland_water), (found["snow_mask"], blocks == "core:snow")):
        assert (mask.min(), mask.max()) == pytest.approx((0, 1), abs=0.01)
        assert (real & (mask > 0.5)).sum() / (real | (mask > 0.5)).sum() > 0.85
