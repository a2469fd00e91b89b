"""The start of the `seamscope` command."""

import gc
import os
import signal
import sys
from importlib import import_module

# Objects made between collections. The usual 700 has the libraries' objects searched again and again.
_COLLECT_AFTER = 50_000


def main() -> None:
    if len(sys.argv) == 3 and sys.argv[1] == "--compile":  # the child process of `viewer.app.warm_up`
        gc.disable()  # Numba makes millions of objects, and a short-lived process need not collect them
        import_module(sys.argv[2]).warm_up()
        return
    gc.set_threshold(_COLLECT_AFTER)
    # Nothing needs tidying yet, and a library may turn an interrupt of its import into another error.
    usual = signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    from viewer.cli import main as run_command

    signal.signal(signal.SIGINT, usual)
    run_command()


if __name__ == "__main__":
    main()
