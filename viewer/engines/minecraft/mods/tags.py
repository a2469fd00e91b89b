"""The words that a claim may use for its climate. Their edges are those of the game's own bands."""

from collections import defaultdict
from collections.abc import Iterable

from viewer.core.problems import InputError, did_you_mean
from viewer.engines.minecraft.mods.boxes import REACH

Spans = list[tuple[int, int]]

TAGS: dict[str, tuple[str, Spans]] = {
    "frozen": ("temperature", [(-REACH, -4500)]),
    "cold": ("temperature", [(-4500, -1500)]),
    "temperate": ("temperature", [(-1500, 2000)]),
    "warm": ("temperature", [(2000, 5500)]),
    "hot": ("temperature", [(5500, REACH)]),
    "arid": ("humidity", [(-REACH, -3500)]),
    "dry": ("humidity", [(-REACH, -1000)]),
    "moderate": ("humidity", [(-1000, 1000)]),
    "wet": ("humidity", [(1000, REACH)]),
    "humid": ("humidity", [(3000, REACH)]),
    "island": ("continentalness", [(-REACH, -10500)]),
    "deep_ocean": ("continentalness", [(-10500, -4550)]),
    "ocean": ("continentalness", [(-10500, -1900)]),
    "coast": ("continentalness", [(-1900, -1100)]),
    "land": ("continentalness", [(-1900, REACH)]),
    "inland": ("continentalness", [(-1100, REACH)]),
    "far_inland": ("continentalness", [(3000, REACH)]),
    "mountain": ("erosion", [(-REACH, -3750)]),
    "hills": ("erosion", [(-3750, 500)]),
    "flat": ("erosion", [(500, REACH)]),
    "swamp": ("erosion", [(5500, REACH)]),
    "river": ("weirdness", [(-500, 500)]),
    "lowland": ("weirdness", [(-2666, -500), (500, 2666)]),
    "highland": ("weirdness", [(-9333, -4000), (4000, 9333)]),
    "peak": ("weirdness", [(-7666, -5666), (5666, 7666)]),
    "variant": ("weirdness", [(500, REACH)]),
    "cave": ("depth", [(2000, 9000)]),
}
_OFF_RIVERS = [(-REACH, -500), (500, REACH)]


def tagged(tags: Iterable[str], settled: Iterable[str]) -> dict[str, Spans]:
    """The spans on each axis. Unless `settled` otherwise, a surface biome keeps to land, off rivers."""
    spans: dict[str, Spans] = defaultdict(list)
    for tag in tags:
        if (name := "_".join(tag.lower().replace("-", " ").split())) not in TAGS:
            hint = did_you_mean(name, TAGS) or f"; the tags are {', '.join(TAGS)}"
            raise InputError(f"there is no tag {tag!r}{hint}")
        spans[TAGS[name][0]] += TAGS[name][1]
    said = {*spans, *settled}
    if spans and "depth" not in said:
        if "continentalness" not in said:
            spans["continentalness"] = TAGS["land"][1]
        is_ashore = any(low >= TAGS["land"][1][0][0] for low, _ in spans.get("continentalness", []))
        if is_ashore and "weirdness" not in said:
            spans["weirdness"] = _OFF_RIVERS
    return dict(spans)
