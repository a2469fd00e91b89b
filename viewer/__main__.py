"""The start of the `seamscope` command."""

import os
import signal


def main() -> None:
    # Nothing needs tidying yet, and a library may turn an interrupt of its import into another error.
    usual = signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    from viewer import cli

    signal.signal(signal.SIGINT, usual)
    cli.main()


if __name__ == "__main__":
    main()
