import os
import random
import struct

import numpy as np
import pytest

import viewer
from tests.engines.minecraft.saves import writing as w
from tests.engines.minecraft.saves.fuzzing import read_all
from tests.robustness.children import output_of
from viewer.core.paths import cache_folder
from viewer.engines.minecraft.saves import region_file


def sound(cx=0):
    return w.chunk(cx, 0, np.arange(4096).reshape(16, 16, 16) % 5)


def with_blocks(**changes):
    stored = sound()
    stored["sections"][0]["block_states"] |= changes
    return stored


def nested(depth):
    return w.nbt(sound())[:-1] + b"\x0a\0\0" * depth + b"\0" * (depth + 1)


def status_of(folder):
    world = viewer.open_world(folder)
    assert world.details_at(16, 0)["status"] == "full"
    return world.details_at(0, 0)["status"]


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (b"", "NBT"),
        (nested(512), "NBT"),
        (b"\x0a\0\0\x09\0\0\0\x7f\xff\xff\xff\0", "NBT"),
        ({"DataVersion": 1}, "xPos"),
        (with_blocks(data=np.zeros(255, ">u8")), "palette"),
        (with_blocks(data=w.packed([0] * 77 + [5] + [0] * 4018, 4)), "palette"),
        (with_blocks(palette=[{"Name": 1}] * 5), "palette"),
        (with_blocks(palette=[1] * 5), "palette"),
        (with_blocks(palette=[]), "palette"),
    ],
    ids=range(9),
)
def test_a_bad_chunk_says_what_is_wrong(tmp_path, stored, cause):
    status = status_of(w.write_regions(tmp_path / "a", {(0, 0): stored, (1, 0): sound(1)}))
    assert status.startswith("damaged: ") and cause in status


@pytest.mark.parametrize(("size", "bits"), [(17, 5), (33, 6), (100, 7), (200, 8), (300, 9), (1025, 11)])
def test_an_index_past_the_palette_is_found_wherever_it_lies_in_its_long(tmp_path, size, bits):
    cells = [*range(64 // bits), 4095, None]
    stored = {}
    for cx, cell in enumerate(cells):
        data = w.packed(np.where(np.arange(4096) == cell, size, size - 1), bits)
        stored[cx, 0] = with_blocks(palette=["stone"] * size, data=data) | {"xPos": cx}
    world = viewer.open_world(w.write_regions(tmp_path / "a", stored))
    assert [world.probe(16 * cx, 0)["saved:status"] for cx, _ in stored] == ["damaged"] * len(cells[1:]) + [
        "full"
    ]


@pytest.mark.parametrize(
    ("at", "content", "cause"),
    [
        (0, struct.pack(">I", 1 << 8 | 1), "outside the file"),
        (0, struct.pack(">I", 99 << 8 | 1), "outside the file"),
        (0, struct.pack(">I", 2 << 8), "outside the file"),
        (8192, struct.pack(">I", 0), "length"),
        (8192, struct.pack(">I", 5000), "length"),
        (8196, b"\x7f", "compression"),
        (8196, b"\x82", ".mcc"),
        (8230, b"junk", "unpacked"),
    ],
)
@pytest.mark.parametrize("compression", [1, 2, 4])
def test_a_bad_container_costs_one_chunk(tmp_path, compression, at, content, cause):
    stored = {(cx, 0): w.chunk(cx, 0, w.columns(3, 16)) for cx in (0, 1)}
    with (w.write_regions(tmp_path / "a", stored, compression) / "r.0.0.mca").open("r+b") as stream:
        stream.seek(at)
        stream.write(content)
    assert cause in status_of(tmp_path / "a")


def test_nesting_and_size_have_generous_limits(tmp_path):
    def padded(size):
        return sound() | {"padding": np.zeros(size, np.uint8)}

    for name, stored, expected in (
        ("deep", nested(511), "full"),
        ("large", padded(24 << 20), "full"),
        ("bomb", padded(region_file.MAX_CHUNK_BYTES), "damaged"),
    ):
        assert status_of(w.write_regions(tmp_path / name, {(0, 0): stored, (1, 0): sound(1)})).startswith(
            expected
        )


@pytest.mark.parametrize("compression", [1, 2, 3, 4])
def test_a_fuzzed_region_file_is_read_or_refused(tmp_path, compression):
    draw = random.Random(compression)
    file = w.write_regions(tmp_path / "a", {(cx, 0): sound(cx) for cx in range(4)}, compression) / "r.0.0.mca"
    whole, read = file.read_bytes(), 0
    for turn in range(20):
        content = bytearray(whole[: draw.choice([None, None, draw.randrange(len(whole))])])
        for _ in range(6 * bool(content)):
            content[(draw.randrange(6) * 4096 + draw.randrange(40)) % len(content)] = draw.randrange(256)
        (copy := tmp_path / str(turn)).mkdir()
        (copy / file.name).write_bytes(content)
        try:
            read += bool(read_all(copy))
        except viewer.InputError as error:
            assert "r.0.0.mca" in str(error) or "no chunks" in str(error)
    assert read > 10


@pytest.mark.slow
def test_no_fuzzed_chunk_makes_a_kernel_leave_its_arrays(tmp_path):
    checked = {"NUMBA_BOUNDSCHECK": "1", "SEAMSCOPE_CACHE": str(cache_folder() / "with bounds checks")}
    output = output_of("tests.engines.minecraft.saves.fuzzing", tmp_path, 8, env=os.environ | checked)
    assert all(50 < int(readable) < 900 for readable in output.split())
