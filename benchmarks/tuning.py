"""What measuring and fitting cost, also against sampling the desert mask for one 1,024² picture.

python -m benchmarks.tuning [PACK...]
"""

import sys
from dataclasses import replace

import viewer
from benchmarks.timing import best_times, print_table
from viewer.analysis.coverage import QUICK, measure_coverage
from viewer.analysis.targets import evaluate_targets, load_targets, parse_targets, starter_text
from viewer.analysis.tuning import choose_knobs, tune
from viewer.core.editing import with_knobs


def measure(name: str) -> None:
    world = viewer.open_world(name)
    targets = load_targets(world) or parse_targets(starter_text(world), world)
    mask, knob = targets[0].layers[0], choose_knobs(world, targets)[0]
    turns = (knob.value + step / 1000 for step in range(1, 100))
    shares = replace(QUICK, patch_side=0)

    def turned():
        return with_knobs(world, {knob.id: next(turns)})

    jobs = {
        "one picture of the mask": lambda: world.sample([mask], 0, 0, 1024, 1024, 128),
        "turn a knob": turned,
        "turn, and quick targets": lambda: evaluate_targets(turned(), targets, QUICK),
        "turn, and quick coverage of the mask": lambda: measure_coverage(turned(), [mask], scope=QUICK),
        "turn, and quick shares of everything": lambda: measure_coverage(turned(), scope=shares),
        "targets": lambda: evaluate_targets(world, targets),
        "coverage": lambda: measure_coverage(world),
        "tune": lambda: tune(world, targets),
    }
    times = best_times(list(jobs.values()), rounds=2)
    rows = [
        (job, f"{1000 * taken:,.0f}", f"{taken / times[0]:.1f}")
        for job, taken in zip(jobs, times, strict=True)
    ]
    print_table(world.name, ["job", "ms", "pictures"], rows)


if __name__ == "__main__":
    for pack in sys.argv[1:] or ["classic"]:
        measure(pack)
