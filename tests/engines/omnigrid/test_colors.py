import math
from itertools import combinations

from viewer.engines.omnigrid.colors import biome_colors, block_color
from viewer.engines.omnigrid.schema import Biome, BlockDef


def color(name):
    return block_color(BlockDef(id=name))


def test_blocks_are_coloured_by_their_words():
    for name, strongest in ("a:deep_water", 2), ("a:oakLeaves", 1), ("a:grass_block", 1), ("a:lava", 0):
        assert max(color(name)) == color(name)[strongest]
    assert min(color("a:snow")) > 200
    assert color("a:red_sand")[1] < color("a:sand")[1] - 40
    assert len({color(f"a:{name}") for name in ("stone", "gravel", "quux", "xyzzy")}) == 4


def test_alike_biomes_get_unlike_colours():
    names = [
        "forest",
        "birch_forest",
        "dark_forest",
        "plains",
        "meadow",
        "desert",
        "dunes",
        "ocean",
        "sea",
        "q",
    ]
    colors = biome_colors([Biome(id=f"a:{name}") for name in names], {})
    assert min(math.dist(a, b) for a, b in combinations(colors, 2)) > 30
    assert max(colors[0]) == colors[0][1]
