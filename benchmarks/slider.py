"""What a slider move costs before tiles can start: turning a knob, and lowering the pack again.

    python -m benchmarks.slider [PACK]

The default pack is `broad`, filled up to the size of a large real one. Exits with 1 if a move is too slow.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import print_table
from viewer.core.editing import Knob, KnobKind, with_knobs
from viewer.core.paths import DATA
from viewer.sources.omnigrid import PackWorld, open_pack
from viewer.sources.saving import save_copy

FIELDS, SCRIPTS, BIOMES, PASSES = 50, 25, 10, 35
LIMIT_MS = 30
MOVES = 9


def large_pack(folder: Path) -> Path:
    """The added masks each repeat the climate's noises, as real ones do."""
    broad = open_pack(DATA / "worlds" / "broad")
    texts = dict(broad.texts)
    worldgen, biomes = json.loads(texts["worldgen.json"]), json.loads(texts["biomes.json"])
    scripts = [
        f"scripts/extra_{n}.lua" for n in range(SCRIPTS - sum(name.endswith(".lua") for name in texts))
    ]
    for n, script in enumerate(scripts):
        texts[script] = texts["scripts/desert_mask.lua"].replace("604", str(900 + n))
    for n in range(FIELDS - len(worldgen["fields"])):
        # A script's second field has another salt, or it would be the first one over again.
        lap, script = divmod(n, len(scripts))
        field = {"id": f"extra_{n}", "dimension": "2d", "script": scripts[script], "salt": 1000 + lap}
        worldgen["fields"].append(field)
    sand = next(step for step in worldgen["passes"] if step["id"] == "sand")
    for n in range(PASSES - len(worldgen["passes"])):
        worldgen["passes"].append({**sand, "id": f"extra_{n}", "maskField": f"extra_{n}"})
    for n in range(BIOMES - len(biomes["biomes"])):
        biomes["biomes"].append(
            {**biomes["biomes"][1], "id": f"extra:b{n}", "terrainMaskField": f"extra_{n}"}
        )
    texts |= {"worldgen.json": json.dumps(worldgen), "biomes.json": json.dumps(biomes)}
    save_copy(broad.folder, texts, folder)
    return folder


def milliseconds(job: Callable[[], object]) -> float:
    start = time.thread_time()
    job()
    return 1000 * (time.thread_time() - start)


def chosen_knobs(world: PackWorld) -> list[Knob]:
    """Of each kind the first knob, and those that reach most layers. A whole one is never replayed."""
    chosen = {}
    for kind in KnobKind:
        if knobs := [knob for knob in world.knobs().values() if knob.kind is kind]:
            plain = [knob for knob in knobs if not knob.shapes_climate] or knobs
            named = [knob for knob in knobs if knob.title.isidentifier()] or knobs
            whole = [knob for knob in knobs if knob.whole] or knobs
            for knob in (
                plain[0],
                *(max(some, key=lambda knob: len(knob.layers)) for some in (plain, named, whole, knobs)),
            ):
                chosen[knob.id] = knob
    return list(chosen.values())


def chosen_drags(world: PackWorld) -> dict[str, list[Knob]]:
    """Single knobs, then many at once as in a fit."""
    knobs = world.knobs().values()
    widest = max((knob for knob in knobs if not knob.shapes_climate), key=lambda knob: len(knob.layers))
    return {
        **{knob.id: [knob] for knob in chosen_knobs(world)},
        f"all of {widest.group}": [knob for knob in knobs if knob.group == widest.group and not knob.whole],
        "all of the climate": [knob for knob in knobs if knob.shapes_climate],
    }


def moved(knob: Knob, percent: int) -> float:
    end = knob.high if knob.high > knob.value else knob.low
    return knob.value + (percent if knob.whole else (end - knob.value) * percent / 100)


def drag(world: PackWorld, knobs: list[Knob]) -> tuple[float, float, int]:
    """The first move's time, the median, and how many layers change. No cache has seen any of the values."""
    moves = [{knob.id: moved(knob, percent) for knob in knobs} for percent in range(1, MOVES + 1)]
    times = [milliseconds(partial(with_knobs, world, move)) for move in moves]
    layers = with_knobs(world, moves[-1]).layers
    return (
        times[0],
        statistics.median(times),
        sum(layers[name].digest != old.digest for name, old in world.layers.items()),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="What a slider move costs.")
    parser.add_argument("pack", nargs="?", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        folder = parser.parse_args().pack or large_pack(Path(scratch) / "large")
        opening = milliseconds(partial(open_pack, folder, seed=1))
        world = open_pack(folder)
        finding = milliseconds(world.knobs)
        results = {name: drag(world, knobs) for name, knobs in chosen_drags(world).items()}
    print_table(
        f"{len(world.fields)} fields, {len(world.layers)} layers: opened in {opening:.0f} ms, "
        f"{len(world.knobs())} knobs found in {finding:.0f} ms",
        ["knob", "layers", "first ms", "median ms", "of opening", f"within {LIMIT_MS} ms"],
        [
            (
                name,
                changed,
                f"{first:.0f}",
                f"{taken:.1f}",
                f"{taken / opening:.0%}",
                "yes" if taken <= LIMIT_MS else "NO",
            )
            for name, (first, taken, changed) in results.items()
        ],
    )
    return int(any(taken > LIMIT_MS for _, taken, _ in results.values()))


if __name__ == "__main__":
    sys.exit(main())
