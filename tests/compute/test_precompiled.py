import subprocess
import sys

import numpy as np
import pytest

from viewer.compute.jit import cache, compiler, precompiled
from viewer.compute.jit.precompiled import Kernel
from viewer.core.problems import InputError

SOURCE = """
import math
from viewer.compute.jit.compiler import routine

@routine
def weigh(out, values, gain, count):
    if count < 0:
        raise ValueError
    for j in range(values.shape[0]):
        for i in range(values.shape[1]):
            out[j] += math.tanh(values[j, i]) * gain
    return count + values.size
"""
VALUES = np.arange(24.0).reshape(4, 6) / 10


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Gives the kernel as a new process would have it."""
    source = tmp_path / "source" / "weighing.py"
    source.parent.mkdir()
    source.write_text(SOURCE)
    monkeypatch.syspath_prepend(source.parent)
    monkeypatch.setenv("SEAMSCOPE_CACHE", str(tmp_path / "cache"))

    def load():
        cache.folder_for.cache_clear()
        sys.modules.pop("weighing", None)
        return Kernel("weighing", "weigh")

    yield load
    load()


def assert_weighs(weigh, values=VALUES):
    out = np.zeros(len(values))
    assert weigh(out, values, 0.5, 2**40) == 2**40 + values.size
    assert out == pytest.approx(np.tanh(values).sum(axis=1) / 2)


def test_each_type_and_layout_gets_its_own_code(start):
    weigh = start()
    for values in (VALUES, VALUES.T, VALUES[::-1, ::2], VALUES.astype(np.float32), VALUES[:0]):
        assert_weighs(weigh, values)


def test_an_exception_is_not_lost(start):
    with pytest.raises(RuntimeError, match="weigh"):
        start()(np.zeros(4), VALUES, 0.5, -1)


def test_a_second_start_needs_no_compile(start, monkeypatch):
    assert not start().is_ready()
    assert_weighs(start())
    monkeypatch.delattr(compiler, "machine_code")
    assert start().is_ready()
    assert_weighs(start())


def test_a_change_to_a_neighbouring_file_empties_the_cache(start, tmp_path):
    assert_weighs(start())
    (tmp_path / "source" / "callee.py").write_text("LIMIT = 1")
    assert not start().is_ready()


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:200], lambda data: data[:300] + b"\xcc" * 8 + data[308:]]
)
def test_a_damaged_file_is_replaced(start, tmp_path, monkeypatch, damage):
    assert_weighs(start())
    (file,) = (tmp_path / "cache").rglob("weigh-*")
    file.write_bytes(damage(file.read_bytes()))
    assert not start().is_ready()
    assert_weighs(start())
    monkeypatch.delattr(compiler, "machine_code")
    assert_weighs(start())


def test_it_runs_with_nowhere_to_write(start, tmp_path):
    (tmp_path / "cache").write_text("a file, so no folder can be made here")
    assert_weighs(start())


def test_a_warm_map_does_not_import_numba(tmp_path):
    script = (
        "import sys, viewer\n"
        "from viewer.render import kernels as pixels\n"
        "pixels.warm_up()\n"
        "for name in ('broad', 'minecraft'):\n"
        "    world = viewer.open_world(name)\n"
        "    world.sample(list(world.layers)[:8], 0, 0, 4, 4)\n"
        "print('numba' in sys.modules)"
    )
    _, warm = (subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2))
    assert warm.strip() == "False"


@pytest.mark.parametrize("change", ["gone", "parameters", "value"])
def test_a_changed_numba_gives_a_clear_error_and_stores_nothing(start, tmp_path, monkeypatch, change):
    real = compiler.machine_code
    if change == "gone":
        monkeypatch.setattr(compiler, "compiled", lambda *_: object())
    elif change == "parameters":
        monkeypatch.setattr(compiler, "machine_code", lambda *given: (real(*given)[0], []))
    else:
        monkeypatch.setattr(precompiled, "_call", lambda *_: 0)
    precompiled._check_compiler.cache_clear()
    with pytest.raises(InputError, match="cannot compile with Numba"):
        assert_weighs(start())
    assert not list((tmp_path / "cache").rglob("weigh-*"))


def test_shipped_code_is_used_in_place_even_with_nowhere_to_write(start, tmp_path, monkeypatch):
    assert_weighs(start())
    (tmp_path / "shipped").mkdir()
    (tmp_path / "cache/kernels").rename(tmp_path / "shipped/level")
    (tmp_path / "cache/kernels").write_text("a file, so no folder can be made here")
    monkeypatch.setattr(cache, "SHIPPED_KERNELS", tmp_path / "shipped")
    assert not start().is_ready()
    monkeypatch.setattr(cache, "chosen_level", lambda: "level")
    monkeypatch.delattr(compiler, "machine_code")
    assert start().is_ready()
    assert_weighs(start())
