"""The peak memory and the time of exports of 16,384² pixels, each in a process of its own.

python -m benchmarks.export_memory [SIDE]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

LIMIT = 1 << 30
JOBS = {
    "picture.png": ("render", "--layer", "temperature", "--shade", "temperature", "--grid", "group"),
    "values.png": ("export", "--layer", "temperature"),
    "values.tif": ("export", "--layer", "temperature"),
    "values.npy": ("export", "--layer", "temperature"),
}


def measure(arguments: list[str]) -> tuple[int, float]:
    """Peak resident bytes, and processor seconds."""
    process = subprocess.Popen([sys.executable, "-m", "viewer", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"seamscope {' '.join(arguments)} failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), usage.ru_utime + usage.ru_stime


def main() -> None:
    side, worst = sys.argv[1] if sys.argv[1:] else "16384", 0
    for name, job in JOBS.items():
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / name
            peak, seconds = measure([*job, "broad", "--size", side, side, "--scale", "2", "--out", str(out)])
            print(
                f"{name:12} {peak >> 20:5} MB at peak, {peak / LIMIT:.2f} of the limit; "
                f"{seconds:.0f} s of processor time; a file of {out.stat().st_size >> 20} MB"
            )
        worst = max(worst, peak)
    raise SystemExit(worst > LIMIT)


if __name__ == "__main__":
    main()
