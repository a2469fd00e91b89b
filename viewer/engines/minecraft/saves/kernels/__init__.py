"""The kernels that read chunks. `saves.decoding` prepares their arrays."""

import numpy as np

from viewer.compute.jit.precompiled import ArrayKind, Kernel, Kind

read_chunks = Kernel(f"{__name__}.chunks", "read_chunks")
xxh32 = Kernel(f"{__name__}.checksum", "xxh32")


def _array(dtype: type, dimensions: int) -> ArrayKind:
    return ArrayKind(np.dtype(dtype), dimensions, True)


_BYTES, _TABLE, _IDS = _array(np.uint8, 1), _array(np.int64, 2), _array(np.int16, 3)
_RESULTS = (_TABLE, _IDS, _IDS, _array(np.int64, 1), _array(np.int16, 4))
_ARGUMENTS: dict[Kernel, tuple[Kind, ...]] = {
    read_chunks: (_BYTES, *[_TABLE] * 6, "int64", "int64", *_RESULTS),
    xxh32: (_BYTES, "int64"),
}


def is_compiled() -> bool:
    return all(kernel.is_ready() for kernel in _ARGUMENTS)


def warm_up() -> None:
    """Compile what is not yet on disk."""
    for kernel, kinds in _ARGUMENTS.items():
        kernel.ensure_compiled(kinds)
