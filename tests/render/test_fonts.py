"""Letters that the bundled font lacks."""

import subprocess
import sys

import pytest

CHILD = """
from PySide6.QtGui import QFontDatabase, QTextLayout
from viewer.render.qt.fonts import font
from viewer.render.qt.headless import start_headless

start_headless()
assert QFontDatabase.families(), "no font of the system was found"
layout = QTextLayout("\\u5730\\u56fe", font())
layout.beginLayout(), layout.createLine(), layout.endLayout()
if QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
    print(*(glyph for run in layout.glyphRuns() for glyph in run.glyphIndexes()))
"""


def test_without_a_display_the_systems_fonts_supply_chinese_letters():
    child = subprocess.run([sys.executable, "-c", CHILD], capture_output=True, timeout=120)
    assert child.returncode == 0, child.stderr
    if not (glyphs := set(map(int, child.stdout.split()))):
        pytest.skip("the system has no Chinese font")
    assert len(glyphs) == 2 and 0 not in glyphs  # glyph 0 is the empty box
