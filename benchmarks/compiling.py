"""The processor time that each group of kernels takes to compile, as on a first start.

python -m benchmarks.compiling
"""

import os
import tempfile
from unittest import mock

from benchmarks.timing import print_table
from viewer.app.warm_up import all_kernels, compile_apart
from viewer.core.progress import silent


def main() -> None:
    seconds = {}
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, SEAMSCOPE_CACHE=cache):
        for module in all_kernels():
            before = sum(os.times()[2:4])
            compile_apart([module], silent)
            seconds[module] = sum(os.times()[2:4]) - before
    seconds["all"] = sum(seconds.values())
    print_table(
        "Compiling", ["kernels", "seconds"], [(name, f"{each:.1f}") for name, each in seconds.items()]
    )


if __name__ == "__main__":
    main()
