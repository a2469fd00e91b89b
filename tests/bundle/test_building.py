"""The parts of the build that need no built bundle."""

import re
import struct

import pytest

from viewer.bundle.contents import is_wanted
from viewer.bundle.file_types import world_suffixes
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
