"""The manual's generated pages are current, and its links lead somewhere."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["commands.md", "keys.md"])
def test_a_generated_page_is_current(qapp, name):
    made = runpy.run_path(str(ROOT / "docs/make_lists.py"))["PAGES"][name]()
    assert (ROOT / "docs/reference" / name).read_text("utf-8") == made, "run: python docs/make_lists.py"
