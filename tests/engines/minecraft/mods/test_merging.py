"""A merge shows only what one of its packs shows, at every depth. The oracle is a search of every entry."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import viewer
from tests.engines.minecraft import packs as game
from tests.engines.minecraft.mods.claims import renamed, write_pack
from tests.reference import REFERENCE
from viewer.engines.minecraft.climate.model import AXES
from viewer.engines.minecraft.mods.boxes import subtracted
from viewer.engines.minecraft.mods.diagnosis import diagnose
from viewer.engines.minecraft.mods.shares import measure_shares

VANILLA = "minecraft:1.21.4"
GRID = (-40_000, -40_000, 160, 160, 503)


def winners(parameters, point):
    distances = parameters.distances(point)
    return {parameters.biome(entry) for entry in np.flatnonzero(distances == distances.min())}


def random_change(random, name):
    """A pack that renames biomes, gives the surface ranges of depth, drops entries, and adds banded caves."""

    def change(entries):
        biomes = sorted({each["biome"] for each in entries})
        new = {*random.choice(biomes, 3), "minecraft:forest", "minecraft:lush_caves"}
        reach = float(random.choice([0, 0.05, 0.29]))
        changed = []
        for each in entries:
            ranges = each["parameters"]
            if each["biome"] not in new:
                changed.append(each)
            elif not (reach and np.min(ranges["depth"]) == 1):
                depth = [0, reach] if np.max(ranges["depth"]) == 0 else ranges["depth"]
                own = f"{name}:{each['biome'].removeprefix('minecraft:')}"
                changed.append({"biome": own, "parameters": ranges | {"depth": depth}})
        for band in ([0.1, 0.3], [0.6, float(random.choice([0.8, 1]))]):
            low, offset = float(random.integers(-9, 5)) / 10, float(random.choice([0, 0, 0.1]))
            spans = {"temperature": [low, low + 0.5], "depth": band, "offset": offset}
            changed.append({"biome": f"{name}:cave", "parameters": dict.fromkeys(AXES, (-1, 1)) | spans})
        return changed

    return change


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "count", "options"),
    [(1, 2, {"remedy": "allocate"}), (2, 3, {"remedy": "allocate", "balance": True}), (3, 2, {})],
)
def test_a_merge_only_shows_a_biome_that_one_of_its_packs_puts_there(tmp_path, seed, count, options):
    random, vanilla = np.random.default_rng(seed), viewer.open_world(VANILLA).parameters
    packs = [write_pack(tmp_path / name, vanilla, random_change(random, name)) for name in "abc"[:count]]
    lists = [viewer.open_world(pack).parameters for pack in packs]
    world = viewer.open_world(packs, merge=True, **options)
    merged, surface = world.parameters, np.unique(world.sample(["biome"], *GRID)["biome"])
    points = random.integers(-9000, 9000, (300, 6))
    points[:, 4] = random.choice([-3000, 0, 300, 1500, 2500, 5000, 7000, 9500, 11_000], len(points))
    shown = {world.layers["biome"].categories[index] for index in surface}
    for point in points:
        shown |= (found := winners(merged, point))
        assert found <= set().union(*(winners(each, point) for each in lists)), point
    assert {f"{name}:{biome}" for name in "abc"[:count] for biome in ("forest", "cave")} <= shown


@pytest.mark.slow
@pytest.mark.parametrize("remedy", ["naive", "allocate"])
@pytest.mark.parametrize("made", [False, True])
def test_one_pack_alone_is_not_changed_at_any_y(tmp_path, remedy, made):
    pack = REFERENCE / "minecraft" / "all-types"
    if made:
        change = random_change(np.random.default_rng(5), "a")
        pack = write_pack(tmp_path / "a", viewer.open_world(VANILLA).parameters, change)
    alone, merged = (
        viewer.open_world([VANILLA, pack], **how) for how in ({}, {"merge": True, "remedy": remedy})
    )
    for y in (None, 50, -30):
        before, after = (
            np.array(world.layers["biome"].categories)[world.sample(["biome"], *GRID, y)["biome"]]
            for world in (alone, merged)
        )
        np.testing.assert_array_equal(after, before)
    assert remedy == "naive" or not made or not measure_shares(merged).impossible


@pytest.mark.slow
def test_a_region_shows_its_pack_as_it_is(tmp_path):
    def without_caves(entries):
        return [
            each for each in renamed("minecraft:forest", "a:new")(entries) if "caves" not in each["biome"]
        ]

    pack = write_pack(tmp_path / "a", viewer.open_world(VANILLA).parameters, without_caves)
    alone, regions = viewer.open_world(pack), viewer.open_world(pack, merge=True, remedy="regions")
    own, found = alone.sample(["biome"], *GRID, 0), regions.sample(["biome", "region"], *GRID, 0)
    before, after = (
        np.array(w.layers["biome"].categories)[s["biome"]] for w, s in ((alone, own), (regions, found))
    )
    is_its = found["region"] == 1
    assert is_its.any()
    np.testing.assert_array_equal(after[is_its], before[is_its])


SPANS = st.lists(st.integers(0, 4), min_size=2, max_size=2).map(sorted)
BOXES = st.lists(st.tuples(SPANS, SPANS, SPANS), min_size=1, max_size=5)


@settings(max_examples=60)
@given(BOXES, BOXES)
def test_subtracting_leaves_every_point_outside_the_holes_and_none_inside(boxes, holes):
    boxes, holes = (np.array([[*box, *[(0, 4)] * 3] for box in each]) * 2 for each in (boxes, holes))
    left, origins = subtracted(boxes, np.zeros(len(boxes)), holes, np.zeros(len(holes)))
    points = np.array([(*point, 3, 3, 3) for point in np.ndindex(9, 9, 9)])[:, None]

    def holding(some, inset=0):
        return ((some[..., 0] + inset <= points) & (points <= some[..., 1] - inset)).all(axis=2).any(axis=1)

    assert not (holding(boxes) & ~holding(holes) & ~holding(left)).any()
    assert not (holding(left) & holding(holes, 1)).any()
    assert (left == left.clip(boxes[origins, :, :1], boxes[origins, :, 1:])).all()


@pytest.mark.slow
def test_touching_boxes_and_faults_on_no_land_are_no_findings(tmp_path):
    def side(name, **spans):
        return [game.entry(name, depth=depth, **spans) for depth in (0, 1)]

    entries = [
        *side("a:cold", temperature=[-1, 0]),
        *side("a:warm", temperature=[0, 1], continentalness=[-1.15, 1]),
        *side("a:warm", temperature=[0, 1], continentalness=[-1.2, -1.15], erosion=[-1, 0.99]),
        *side(
            "a:cold",
            temperature=[0, 1],
            continentalness=[-1.2, -1.15],
            erosion=[0.99, 1],
            humidity=[-1, 0.99],
        ),
        *side(
            "a:cold", temperature=[0.99, 1], erosion=[-1, -0.99], weirdness=[0.98, 0.99], humidity=[0.9, 0.91]
        ),
        game.entry("a:cave", depth=[0.4, 1], humidity=[0.2, 1]),
    ]
    for each in entries[:2]:
        each["parameters"]["continentalness"] = [-1.2, 1]
    found = diagnose(
        game.open_pack(tmp_path / "a", {"data/minecraft/dimension/overworld.json": game.dimension(entries)})
    )
    assert not found.findings, [each.text for each in found.findings]
    texts = " ".join(each.text for each in found.information)
    assert "3 pairs of biomes only touch" in texts and "1 gap" in texts
