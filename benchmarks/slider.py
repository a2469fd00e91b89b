"""What a slider move costs before tiles can start: turning a knob, and lowering the pack again.

    python -m benchmarks.slider [PACK]

The default pack is that of `benchmarks.real_size`. Exits with 1 if a move is too slow.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.real_size import write_pack
from benchmarks.timing import print_table
from viewer.core.editing import Knob, KnobKind, with_knobs
from viewer.engines.omnigrid.world import PackWorld, open_pack

LIMIT_MS = 30
MOVES = 9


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
        folder = parser.parse_args().pack or write_pack(Path(scratch) / "large")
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
