"""The top block of a pack whose caves break the surface, one 3D noise, and the commands that depend on them.

    python -m benchmarks.terrain [--against CHECKOUT] [--commands] [PACK]

CHECKOUT is a copy of another version, whose runs take turns with this one's. Needs the `bench` extra.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial, reduce
from pathlib import Path

import numpy as np
from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, NoiseType

import viewer
from benchmarks.timing import best_times, print_table
from viewer.compute.evaluate import Program
from viewer.compute.graph import Node, Seeds, constant, integer, noise3

HERE = Path(__file__).resolve().parents[1]
CARVED = HERE / "tests" / "conformance" / "inputs" / "carved"
SIDE = 256
CORNERS = [(-122_880, 77_824), (0, 0), (61_440, -77_824)]  # far apart, as the cost depends on the terrain
ROUNDS = 3
NOISES = 8
# Reads a step from each line, and prints the time of a sample. It uses only what every version has.
WORKER = f"""
import sys, time, viewer
world = viewer.open_world(sys.argv[1])
for step in sys.stdin:
    start = time.thread_time()
    for x, z in {CORNERS}:
        world.sample(["top_block", "height"], x, z, {SIDE}, {SIDE}, int(step))
    print((time.thread_time() - start) / {len(CORNERS) * SIDE**2}, flush=True)
"""


def compared(times: list[float], unit: float = 1) -> list[str]:
    """Formats this version's time and, if there is another, its time and the ratio."""
    return [f"{each * unit:.4g}" for each in times] + [f"{other / times[0]:.1f}×" for other in times[1:]]


def top_block(pack: Path, checkouts: list[Path]) -> None:
    def timed(worker: subprocess.Popen, step: int) -> float:
        print(step, file=worker.stdin, flush=True)
        return float(worker.stdout.readline())

    command, pipe, rows = [sys.executable, "-c", WORKER, pack], subprocess.PIPE, []
    with ExitStack() as running:
        workers = [
            running.enter_context(subprocess.Popen(command, cwd=each, stdin=pipe, stdout=pipe, text=True))
            for each in checkouts
        ]
        for step in (1, 16, 256):
            rounds = [[timed(worker, step) for worker in workers] for _ in range(ROUNDS)]
            rows.append((step, *compared(np.min(rounds, axis=0).tolist(), 1e9)))
    print_table("Top block and height, ns a sample", ["step", "ours", "other", "faster (aim: 5×)"], rows)


def one_noise() -> None:
    rows = []
    for scale, step in ((0.007, 1), (0.027, 1), (0.027, 16), (0.027, 256)):
        noises = [noise3(Seeds(1, 2), (constant(scale),) * 3, integer(salt)) for salt in range(NOISES)]
        blocks = range(0, SIDE * step, step)
        peer = FastNoiseLite(1)
        peer.noise_type, peer.frequency = NoiseType.NoiseType_OpenSimplex2S, scale
        points = np.array(np.meshgrid(blocks, [0], blocks), np.float32).reshape(3, -1)
        summed = Program([reduce(Node.__add__, noises)])
        ours, theirs = best_times(
            [partial(summed.on_grid, blocks, blocks), partial(peer.gen_from_coords, points)]
        )
        rows.append((scale, step, *compared([ours / NOISES, theirs], 1e9 / SIDE**2)))
    print_table("One 3D noise, ns", ["scale", "step", "ours", "FastNoiseLite", "faster (aim: 2.5×)"], rows)


def points(pack: Path) -> None:
    world, rows = viewer.open_world(pack), []
    for step in (16, 4096):
        xs, zs = np.random.default_rng(0).integers(0, SIDE * step, (2, SIDE**2))
        for layer in ("biome", "height", "top_block"):
            grid = partial(world.sample, [layer], 0, 0, SIDE, SIDE, step, precise=True)
            times = best_times([grid, partial(world.sample_points, [layer], xs, zs)], ROUNDS)
            rows.append((layer, step, *compared(times, 1e9 / SIDE**2)))
    print_table("A grid and as many random points, ns", ["layer", "step", "grid", "points", "slower"], rows)


def commands(pack: Path, checkouts: list[Path]) -> None:
    def timed(checkout: Path, *arguments: object) -> tuple[float, float]:
        used, start = sum(os.times()[2:4]), time.perf_counter()
        subprocess.run([sys.executable, "-m", "viewer", *arguments], cwd=checkout, capture_output=True)
        return sum(os.times()[2:4]) - used, time.perf_counter() - start

    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for checkout in checkouts:
            timed(checkout, "seams", "classic", "--layer", "height")  # compiles, if it has to
        for name, *options in (["seams"], ["check"], ["report", "--out", Path(scratch, "report.html")]):
            used, waited = zip(*[timed(each, name, pack, *options) for each in checkouts], strict=True)
            rows.append((name, f"{used[0] / waited[0]:.1f}", *compared(list(used))))
    print_table("Commands, processor seconds", ["", "cores used", "ours", "other", "faster (aim: 3×)"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the top block, 3D noise and separate points.")
    parser.add_argument("pack", nargs="?", type=Path, default=CARVED)
    parser.add_argument("--against", type=Path, help="a checkout of another version")
    parser.add_argument("--commands", action="store_true", help="time seams, check and report instead")
    given = parser.parse_args()
    pack, checkouts = given.pack.resolve(), [HERE, *filter(None, [given.against])]
    if given.commands:
        commands(pack, checkouts)
    else:
        top_block(pack, checkouts)
        one_noise()
        points(pack)


if __name__ == "__main__":
    main()
