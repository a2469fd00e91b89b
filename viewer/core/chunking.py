"""Sampling worlds whose values are made, or read, a whole chunk at a time."""

from typing import NamedTuple


class Chunking(NamedTuple):
    """How a slow layer is cut up. The window samples it batch by batch, and shows each as it comes."""

    chunk: int
    """Blocks along each side of the square that is made whole, however few of its values are needed."""
    batch: int
    """Blocks along each side of the square that is best sampled in one call."""


def overlap(blocks: range, start: int, length: int) -> tuple[slice, slice]:
    """Return the samples that lie in a span of blocks: as indexes into `blocks`, and as offsets in it."""
    first = max(-((blocks.start - start) // blocks.step), 0)
    if not (inside := blocks[first : max(-((blocks.start - start - length) // blocks.step), 0)]):
        return slice(0), slice(0)
    offsets = slice(inside[0] - start, inside[-1] - start + 1, min(blocks.step, length))
    return slice(first, first + len(inside)), offsets


def spans(blocks: range, size: int) -> list[tuple[int, slice, slice]]:
    """Return the index of each chunk that holds samples, with their `overlap`."""
    if blocks.step > size:
        touched = [block // size for block in blocks]
    else:
        touched = list(range(blocks[0] // size, blocks[-1] // size + 1))
    return [(index, *overlap(blocks, index * size, size)) for index in touched]
