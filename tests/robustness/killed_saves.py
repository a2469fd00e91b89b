"""Kills a process that keeps saving, again and again, and says which version each file then holds."""

import itertools
import json
import os
import random
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

from tests.robustness.samples import FIXTURES
from viewer.core.saving import save_edits
from viewer.report.files import read_report, read_views, write_report, write_view

KILLS = 12
SCRIPTS = [f"-- {letter * 200_000}\n" for letter in "ab"]
REPORT, ALBUM = read_report(FIXTURES / "report-1.html")
((_, RECIPE),) = read_views(FIXTURES / "view-1.seamview")


def save(path, version):
    if path.suffix == ".lua":
        before = {path.name: path.read_text("utf-8")} if path.exists() else {}
        save_edits(path.parent, before, {path.name: SCRIPTS[version]})
    elif path.suffix == ".seamview":
        write_view(replace(RECIPE, width=1 + version), path)
    else:
        write_report(replace(REPORT, title=f"Version {version}"), ALBUM, path)


def save_until_killed(path, seconds):
    if not (saver := os.fork()):
        try:
            for version in itertools.cycle((0, 1)):
                save(path, version)
        finally:
            os._exit(1)
    time.sleep(seconds)
    os.kill(saver, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(saver, 0)[1]) == -signal.SIGKILL


def versions_left(path, draw):
    whole = {}
    for version in (0, 1):
        began = time.monotonic()
        save(path, version)
        seconds, whole[path.read_bytes()] = time.monotonic() - began, version
    for _ in range(KILLS):
        save_until_killed(path, draw.uniform(0, 0.01 + 2 * seconds))
        if path.suffix == ".md":  # whose recipe and pictures are files of their own
            assert read_report(path)[1] == ALBUM
        yield whole.get(path.read_bytes())


if __name__ == "__main__":
    print(json.dumps({path: list(versions_left(Path(path), random.Random(0))) for path in sys.argv[1:]}))
