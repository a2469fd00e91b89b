"""Ordinary Lua idioms against their plainly written twins, in processor time on one thread.

python -m benchmarks.lua_idioms
"""

import time

import numpy as np

from tests.engines.omnigrid.lua.oracle import lower
from tests.reference import REFERENCE
from viewer.compute.evaluate import Program

SIDE, STEPS, TARGET = 512, (1, 16, 256), 3
INDEX = "math.floor((noise2(0.01, {}) * 0.5 + 0.5) * 255)"


def scripts():
    """Yield the name, the text and the twin of each idiom."""
    texts = {path.stem: path.read_text() for path in sorted((REFERENCE / "inputs" / "lua").glob("*.lua"))}
    loops = "for i=cx-1,cx+1 do for j=cz-1,cz+1 do", "for a=-1,1 do for b=-1,1 do local i,j=cx+a,cz+b"
    bodies = {
        "best_record": "local a, b = 0, 0 for i = 1, 6 do local s = math.max(0, noise2(0.01, i)) "
        "if s > a then a, b = s, a elseif s > b then b = s end end return a - b",
        "lut2d_256": f"return {INDEX.format(1)} * {INDEX.format(2)} % 7",
        "memo_curve": f"return ({INDEX.format(1)} / 255) ^ 2.2",
        "scratch_cleared": "local t = {} for i = 1, 4 do local v = noise2(0.01, i) "
        "if v > 0 then t[#t + 1] = v end end return #t",
    }
    twins = {name: f"function sample(seed) {body} end" for name, body in bodies.items()}
    twins["worley"] = texts["worley"].replace(*loops)
    return [(name, text, twins[name]) for name, text in texts.items()]


def timed(source, step):
    """Return the best nanoseconds a pixel, and the values."""
    program, blocks, times = Program([lower(source).value]), range(0, SIDE * step, step), []
    for _ in range(5):
        began = time.process_time()
        values = program.on_grid(blocks, blocks)
        times.append(time.process_time() - began)
    return min(times) / SIDE**2 * 1e9, values


def main():
    print(f"{'script':16} blocks a pixel: ns, against its twin (target: at most {TARGET}×)")
    for name, text, twin in scripts():
        cells = []
        for step in STEPS:
            (own, values), (plain, expected) = timed(text, step), timed(twin, step)
            np.testing.assert_allclose(values, expected, atol=1e-6)
            cells.append(f"{step}: {own:6.1f}, {own / plain:.2f}×")
        print(f"{name:16}", *cells, sep="   ")


if __name__ == "__main__":
    main()
