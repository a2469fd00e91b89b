"""Programs that run in a process of their own."""

import subprocess
import sys
from pathlib import Path

_ROOT = Path(__file__).parents[2]


def start(module, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        [sys.executable, "-m", module, *map(str, arguments)], cwd=_ROOT, **pipes | options
    )


def finish(child):
    """Its status, output and errors. It does not outlive the call."""
    with child:
        try:
            out, errors = child.communicate(timeout=300)
        finally:
            child.kill()
    return child.returncode, out, errors.decode(errors="replace")


def output_of(module, *arguments, **options):
    status, out, errors = finish(start(module, *arguments, **options))
    assert status == 0 and "Traceback" not in errors, errors
    return out.decode()
