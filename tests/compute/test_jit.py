import os
import runpy
import subprocess
import sys

import numba
import pytest

from viewer.compute.jit import cache, compiler

SOURCE = """
from viewer.compute.jit.compiler import kernel

@kernel
def double(x):
    return 2 * x
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Loads a kernel as a new process would."""
    source = tmp_path / "source" / "doubling.py"
    source.parent.mkdir()
    source.write_text(SOURCE)
    monkeypatch.setenv("SEAMSCOPE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(
        sys.modules, "doubling", sys.modules[compiler.__name__]
    )  # a cached kernel names its module

    def load():
        cache.folder_for.cache_clear()
        return runpy.run_path(str(source), run_name="doubling")["double"]

    return load


def test_a_second_start_needs_no_compile(start):
    first = start()
    assert not compiler.is_ready(first)
    assert first(2) == 4
    second = start()
    assert compiler.is_ready(second)
    assert second(3) == 6
    assert not second.stats.cache_misses


def test_the_callers_own_cache_folder_is_left_alone(start, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "theirs"))
    assert start()(2) == 4
    assert str(tmp_path / "theirs") == numba.config.CACHE_DIR
    assert not (tmp_path / "theirs").exists()


def test_a_change_to_a_neighbouring_file_empties_the_cache(start, tmp_path):
    start()(2)
    (tmp_path / "source" / "callee.py").write_text("LIMIT = 1")
    assert not compiler.is_ready(start())


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("length", [0, 60])
def test_a_truncated_file_is_replaced(start, tmp_path, suffix, length):
    start()(2)
    (damaged,) = tmp_path.rglob(f"*.{suffix}")
    os.truncate(damaged, length)
    assert start()(4) == 8
    mended = start()
    assert mended(5) == 10
    assert not mended.stats.cache_misses


def test_damage_inside_the_machine_code_is_noticed(start, tmp_path):
    start()(2)
    (damaged,) = tmp_path.rglob("*.nbc")
    content = damaged.read_bytes()
    damaged.write_bytes(content[:600] + bytes(2000) + content[2600:])
    assert not compiler.is_ready(again := start())
    assert again(4) == 8 and again.stats.cache_misses
    assert compiler.is_ready(start())


def test_kernels_run_with_nowhere_to_write(start, tmp_path):
    (tmp_path / "cache").write_text("a file, so no folder can be made here")
    assert start()(2) == 4
    assert not list(tmp_path.rglob("*.nbi"))


def test_only_old_surplus_folders_are_pruned(start, tmp_path):
    parent = tmp_path / "cache" / "kernels"
    for k in range(12):
        (parent / f"old-{k}").mkdir(parents=True)
        os.utime(parent / f"old-{k}", (k, k))
    start()(2)
    assert {path.name for path in parent.glob("old-*")} == {f"old-{k}" for k in range(5, 12)}
    for k in range(12):
        (parent / f"new-{k}").mkdir()
    start()(2.0)
    assert len(list(parent.glob("new-*"))) == 12


def test_loading_a_kernel_does_not_import_the_compiler(start, tmp_path):
    start()(2)
    script = (
        "import doubling, sys; assert doubling.double(4) == 8; assert 'numba.np.linalg' not in sys.modules"
    )
    path = f"import sys; sys.path.append({str(tmp_path / 'source')!r}); "
    subprocess.run([sys.executable, "-c", path + script], check=True)


def test_shipped_code_is_used_and_never_added_to(start, tmp_path, monkeypatch):
    start()(2)
    (shipped := tmp_path / "shipped").mkdir()
    (tmp_path / "cache/kernels").rename(shipped / "level")
    monkeypatch.setattr(cache, "SHIPPED_KERNELS", shipped)
    monkeypatch.setattr(cache, "chosen_level", lambda: "level")
    assert compiler.is_ready(double := start())
    assert double(3) == 6 and not double.stats.cache_misses
    assert double(1.5) == 3.0
    assert len(list(shipped.rglob("*.nbc"))) == len(list((tmp_path / "cache").rglob("*.nbc"))) == 1


def test_warming_up_leaves_none_of_the_scans_kernels_to_compile_later():
    script = """
import gc, numba
from viewer.analysis.seams.warm_up import warm_up
warm_up()
functions = [each for each in gc.get_objects() if type(each) is numba.core.registry.CPUDispatcher]
kernels = [each for each in functions if each.targetoptions.get("nogil")]
assert kernels and all(each.signatures for each in kernels), [each for each in kernels if not each.signatures]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
