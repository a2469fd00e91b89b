import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import viewer
from tests.engines.python import generators
from viewer.engines.python import generator


@given(
    st.sampled_from([1, 5, 32]),
    st.booleans(),
    st.sampled_from([0, -(10**40)]),
    st.integers(-70, 70),
    st.sampled_from([1, 3, 32, 33, 10**25]),
)
def test_each_block_comes_from_its_chunk(size, shares_edges, far, start, step):
    def value(x, z):
        return x % 1009 + z % 997 * 1009

    buffer = np.empty((size + shares_edges,) * 2)

    def generate(cx, cz):
        assert type(cx) is type(cz) is int
        steps = range(len(buffer))
        buffer[:] = [[value(cx * size + i, cz * size + j) for i in steps] for j in steps]
        return buffer  # the same one every time

    world, x, z = viewer.from_chunks(generate, size), far + start, -start
    expected = [[value(x + i * step, z + j * step) for i in range(4)] for j in range(3)]
    assert world.sample(["height"], x, z, 4, 3, step)["height"].tolist() == expected
    assert world.probe(x, z) == {"height": value(x, z)}


def test_the_function_is_called_once_a_chunk_and_never_by_two_threads():
    calls, running = Counter(), []

    def generate(cx, cz):
        running.append(cx)
        time.sleep(0.001)
        assert running == [cx]
        calls[running.pop(), cz] += 1
        return np.zeros((8, 8))

    world = viewer.from_chunks(generate, 8)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda x: world.sample(["height"], x, 0, 64, 16), [0, 0, 8, -32]))
    assert calls == {(cx, cz): 1 for cx in range(-4, 9) for cz in (0, 1)}


def test_the_cache_keeps_to_its_budget(monkeypatch):
    monkeypatch.setattr(generator, "BUDGET", 1 << 20)
    calls = []
    world = viewer.from_chunks(lambda cx, cz: calls.append(cx) or np.zeros((64, 64)), 64)
    world.sample(["height"], 0, 0, 100, 1, 64)
    world.probe(99 * 64, 0)
    world.probe(0, 0)
    assert calls == [*range(100), 0]


def test_a_category_may_first_turn_up_far_away():
    world = viewer.from_chunks(lambda cx, cz: {"biome": [["ice" if cx > 500 else "sea"] * 4] * 4}, 4)
    assert world.layers["biome"].categories == ("sea",)
    assert world.probe(10**6, 0) == {"biome": "ice"}
    assert world.layers["biome"].categories == ("sea", "ice")


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (None, r"generate\(2, -1\) must give 'height' as a 2D array \[z, x\], but gives a NoneType"),
        (np.zeros((4, 5)), r"\(4, 5\), but size=4 needs \(4, 4\), or \(5, 5\)"),
        ({"other": np.zeros((4, 4))}, r"\['other'\], but chunk \(0, 0\) has \['height'\]"),
        (np.full((4, 4), "a"), "began as a layer of numbers"),
    ],
)
def test_a_bad_chunk_is_named(result, message):
    world = viewer.from_chunks(lambda cx, cz: result if cx else np.zeros((4, 4)), 4)
    with pytest.raises(viewer.InputError, match=message):
        world.probe(8, -1)


@pytest.mark.slow
def test_the_functions_exception_comes_out_of_a_scan_with_its_traceback():
    def fragile(cx, cz):
        return np.full((32, 32), 1 / (cx + 3))

    with pytest.raises(ZeroDivisionError) as raised:
        viewer.find_seams(viewer.from_chunks(fragile))
    assert traceback.extract_tb(raised.tb)[-1].name == "fragile"
    assert raised.value.__notes__[0].startswith("Raised by your function fragile(-3, ")


@pytest.mark.slow
@pytest.mark.parametrize("generate", [generators.seamless, generators.sharing_edges])
def test_a_seamless_generator_passes(generate):
    assert not viewer.find_seams(viewer.from_chunks(generate))


@pytest.mark.slow
@pytest.mark.parametrize(
    "generate",
    [
        generators.normalised,
        generators.seeded_by_chunk,
        generators.repeating_its_edge,
        generators.skipping_a_row,
        generators.padding_its_shared_edge,
        generators.transposed,
        generators.with_one_raised_chunk,
    ],
)
def test_a_faulty_generator_fails_on_its_chunk_grid(generate):
    assert viewer.find_seams(viewer.from_chunks(generate))[0].level.name == "chunk"


@pytest.mark.parametrize("written", [np.s_[:, :31], np.s_[:31, :31], np.s_[1:]])
def test_a_loop_that_stops_short_leaves_a_crack(written):
    def generate(cx, cz):
        chunk = np.full((32, 32), np.nan)
        chunk[written] = generators.seamless(cx, cz)[written]
        return chunk

    found = viewer.find_seams(viewer.from_chunks(generate), area=(-128, -128, 256, 256))
    assert [(each.kind, each.level.name) for each in found] == [("crack", "chunk")]


def test_a_sea_without_values_is_no_crack():
    world = viewer.from_chunks(lambda cx, cz: np.ma.masked_less(generators.seamless(cx, cz), 0))
    assert not viewer.find_seams(world)
