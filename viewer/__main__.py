"""The start of the `seamscope` command."""

import os
import signal


def main() -> None:
    # Nothing needs tidying yet, and a library may turn an interrupt of its import into another error.
    usual = signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    from viewer.cli import main as run_command

    signal.signal(signal.SIGINT, usual)
    run_command()


if __name__ == "__main__":
    main()
