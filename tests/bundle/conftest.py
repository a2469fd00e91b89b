"""These tests drive a built bundle, which `.ci/bundle` names in one of two variables.

SEAMSCOPE_BUNDLE is its `seamscope` program. SEAMSCOPE_INSTALLER is the Windows installer, which is then run.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# What a desktop sets, and nothing that leads to Python or to this checkout.
DESKTOP = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "WINDIR", "TEMP", "TMP")


class Bundle:
    def __init__(self, program, home):
        self.program, self.home = program, home
        self.environment = {
            **{name: os.environ[name] for name in DESKTOP if name in os.environ},
            "HOME": str(home),
            "PATH": str(home),
            "LANG": "C.UTF-8",
        }
        if sys.platform == "win32":  # which finds a user's folders in the registry
            self.environment |= {"SEAMSCOPE_CACHE": str(home / "cache"), "SEAMSCOPE_SETTINGS": str(home)}

    def start(self, *arguments, program=None, **variables):
        return subprocess.Popen(
            [program or self.program, *map(str, arguments)],
            env=self.environment | variables,
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )

    def __call__(self, *arguments, status=0, **variables):
        with self.start(*arguments, **variables) as process:
            out, err = process.communicate(timeout=600)
        assert process.returncode == status, err
        return out + err if status == 2 else out

    def compiled(self):
        """The kernels that it has had to compile."""
        return [file for file in self.home.rglob("kernels/*/*") if file.is_file()]

    def log(self):
        return "".join(file.read_text("utf-8") for file in self.home.rglob("seamscope.log"))


@pytest.fixture(scope="session")
def program():
    if installer := os.environ.get("SEAMSCOPE_INSTALLER"):
        from tests.bundle.installing import installed

        with installed(Path(installer).resolve()) as folder:
            yield folder / "seamscope.exe"
    elif built := os.environ.get("SEAMSCOPE_BUNDLE"):
        yield Path(built).resolve()
    else:
        pytest.skip("no bundle is built; .ci/bundle builds one and runs these tests")


@pytest.fixture
def bundle(program, tmp_path):
    (home := tmp_path / "Zoë's 地图").mkdir()
    return Bundle(program, home)
