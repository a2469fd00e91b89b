"""Rules about the project's own source and docs."""

import ast
import pkgutil
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/**/*.md")) - {ROOT / "docs/architecture.md"})]
SHOWN_BY_0_2_0 = [
    *(f"viewer.{name}" for name in ("open_world", "find_seams", "InputError", "analysis.seams.scan")),
    *(
        f"viewer.analysis.seams.intended.{name}"
        for name in ("marks_file", "load_marks", "apply_marks", "mark", "unmark")
    ),
]


def imports(path):
    """The dotted names that a file imports, wherever in it."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def names_in(text):
    yield from re.findall(r"(?<![\w/.])viewer(?:\.\w+)+", text)
    for module, names in re.findall(r"from (viewer[\w.]*) import ([\w, ]+)", text):
        yield from (f"{module}.{name.split()[0]}" for name in names.split(","))
    for module, sentence in re.findall(r"`(viewer[\w.]*)` has ([^.]+)", text):
        yield from (f"{module}.{name}" for name in re.findall(r"`(\w+)`", sentence))


def documented_names():
    return sorted({*SHOWN_BY_0_2_0, *(name for page in PAGES for name in names_in(page.read_text("utf-8")))})


@pytest.mark.parametrize("name", documented_names())
def test_every_python_name_in_the_manual_imports(name):
    assert pkgutil.resolve_name(name) is not None


def test_names_are_found_in_prose_and_code():
    text = "`viewer.a` has `b` and `c`. See viewer/x.py, or `from viewer.d import e, f`."
    assert set(names_in(text)) == {
        "viewer.a",
        "viewer.a.b",
        "viewer.a.c",
        "viewer.d",
        "viewer.d.e",
        "viewer.d.f",
    }


def test_no_class_name_is_defined_twice():
    homes = defaultdict(list)
    for path in ROOT.glob("viewer/**/*.py"):
        for name in re.findall(r"^ *class (\w+)[(:\[]", path.read_text("utf-8"), re.MULTILINE):
            homes[name].append(path.relative_to(ROOT).as_posix())
    assert "World" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def kernel_folders():
    files = (*ROOT.glob("viewer/**/kernels/*.py"), *ROOT.glob("viewer/compute/interpreter/*.py"))
    return sorted({file.parent.relative_to(ROOT).as_posix() for file in files})


@pytest.mark.parametrize("folder", kernel_folders())
def test_a_kernel_folder_imports_only_itself_and_jit(folder):
    """Its machine code is stored under a hash of those two, and would go stale if it called another."""
    allowed = (f"{folder.replace('/', '.')}.", "viewer.compute.jit.")
    own = [
        name for path in (ROOT / folder).glob("*.py") for name in imports(path) if name.startswith("viewer")
    ]
    assert own
    assert [name for name in own if not name.startswith(allowed)] == []


def test_no_test_imports_a_benchmark():
    pattern = re.compile(rb"^ *(from|import) benchmarks", re.MULTILINE)
    assert [path for path in ROOT.glob("tests/**/*.py") if pattern.search(path.read_bytes())] == []


def test_the_lock_file_names_only_the_public_index():
    hosts = {
        urlsplit(url).netloc for url in re.findall(r'"(\w+://[^"]+)"', (ROOT / "uv.lock").read_text("utf-8"))
    }
    assert hosts == {"pypi.org", "files.pythonhosted.org"}
