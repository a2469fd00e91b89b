"""The parts of the build that need no built bundle."""

import ast
import re
import struct
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from viewer.bundle.contents import UNUSED_MODULES, is_wanted, modules_imported_by_name
from viewer.bundle.file_types import world_suffixes
from viewer.bundle.notices import notices
from viewer.bundle.shrinking import icu_subset


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/plugins/platforms/qoffscreen.dll", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        ("PySide6/Qt/lib/QtCore.framework/Versions/A/QtCore", True),
        ("PySide6/Qt/lib/libQt6Network.so.6", False),
        ("PySide6/Qt6Core.dll", True),
        ("PySide6/Qt/lib/libicuuc.so.73", True),
        ("icuuc.dll", False),
        ("VCRUNTIME140.dll", True),
        ("libffi-8.dll", True),
        ("libpython3.12.dylib", True),
        ("libxcb-cursor.so.0", True),
        ("libstdc++.so.6", False),
        ("libfontconfig.so.1", False),
    ],
)
def test_each_system_gets_the_libraries_that_it_lacks(name, wanted):
    assert is_wanted(name) == wanted


def test_the_files_of_each_engine_are_offered():
    assert {".png", ".r16", ".mca", ".jar"} <= set(world_suffixes())


def icu_package(names, table, data):
    header = struct.pack("<H10x4s16x", 32, b"CmnD")
    return header + struct.pack(f"<{1 + len(table)}I", len(table) // 2, *table) + names + data


def test_an_icu_subset_keeps_its_items_whole_and_aligned():
    whole = icu_package(b"a\0b\0c\0".ljust(20, b"\0"), [28, 48, 30, 64, 32, 96], b"A" * 16 + b"B" * 32 + b"C")
    assert icu_subset(b"an ELF header" + whole, re.compile(b"b")) == icu_package(
        b"b\0\0\0", [12, 16], b"B" * 32
    )


@pytest.mark.slow
def test_nothing_that_the_program_imports_needs_a_module_that_is_left_out():
    statements = {
        ast.unparse(node)
        for name in modules_imported_by_name()
        if name.startswith("viewer")
        for node in ast.walk(ast.parse(Path(find_spec(name).origin).read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    statements = sorted(line for line in statements if not re.search("__future__|_typeshed", line))
    assert "from scipy.optimize import linprog" in statements
    # Lupa loads the newest Lua whose file it finds, and in the bundle it finds only one.
    refused = [name for name in UNUSED_MODULES.split() if not name.startswith("lupa")]
    refusal = f"import sys; sys.modules.update(dict.fromkeys({refused}))"
    subprocess.run([sys.executable, "-"], input="\n".join([refusal, *statements]).encode(), check=True)


@pytest.mark.slow
def test_a_shipped_package_brings_its_notice_and_no_other_does():
    text = notices([Path(find_spec("tomlkit").origin)])
    assert "Sébastien Eustace" in text and "Python Software Foundation" in text and "NumPy" not in text
