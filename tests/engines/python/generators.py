"""A seamless terrain, and the usual ways of getting its chunks wrong."""

import numpy as np


def terrain(x, z, seed=0):
    """Sums waves of many lengths at the blocks x (a row) and z (a column)."""
    random = np.random.default_rng(seed)
    lengths = np.geomspace(9, 400, 16)
    turns, phases = random.uniform(0, 2 * np.pi, (2, len(lengths)))
    return sum(
        length / 12 * np.sin((x * np.cos(turn) + z * np.sin(turn)) * 2 * np.pi / length + phase)
        for length, turn, phase in zip(lengths, turns, phases, strict=True)
    )


def seamless(cx, cz, count=32, seed=0):
    return terrain(cx * 32 + np.arange(count), cz * 32 + np.arange(count)[:, None], seed)


def sharing_edges(cx, cz):
    return seamless(cx, cz, 33)


def normalised(cx, cz):
    chunk = seamless(cx, cz)
    return (chunk - chunk.min()) / np.ptp(chunk)


def seeded_by_chunk(cx, cz):
    return seamless(cx, cz, seed=hash((cx, cz)) % 1000)


def repeating_its_edge(cx, cz):
    steps = np.linspace(0, 32, 32)
    return terrain(cx * 32 + steps, cz * 32 + steps[:, None])


def skipping_a_row(cx, cz):
    return terrain(cx * 33 + np.arange(32), cz * 33 + np.arange(32)[:, None])


def padding_its_shared_edge(cx, cz):
    return np.pad(seamless(cx, cz), (0, 1), "edge")


def transposed(cx, cz):
    return seamless(cx, cz).T


def with_one_raised_chunk(cx, cz):
    return seamless(cx, cz) + 12 * ((cx, cz) == (3, -2))
