"""The manual's generated pages are current, and its links lead somewhere."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_its_heading(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def test_every_picture_is_shown_on_some_page():
    shown = {name for page in PAGES for name in re.findall(r"images/([\w.-]+)\)", page.read_text("utf-8"))}
    assert shown == {picture.name for picture in ROOT.glob("docs/images/*.png")}


def test_every_page_that_the_source_names_exists():
    texts = (path.read_text("utf-8") for path in ROOT.glob("viewer/**/*.py"))
    named = {name for text in texts for name in re.findall(r"docs/[\w/]+\.md", text)}
    assert named and [name for name in named if not (ROOT / name).is_file()] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["commands.md", "keys.md"])
def test_a_generated_page_is_current(qapp, name):
    made = runpy.run_path(str(ROOT / "docs/make_lists.py"))["PAGES"][name]()
    assert (ROOT / "docs/reference" / name).read_text("utf-8") == made, "run: python docs/make_lists.py"
