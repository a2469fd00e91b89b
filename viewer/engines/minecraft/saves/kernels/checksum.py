"""The XXH32 hash, with which lz4-java guards each block of a stream."""

from viewer.compute.jit.compiler import inline, routine
from viewer.engines.minecraft.saves.kernels.walk import Bytes, unsigned

_P1, _P2, _P3, _P4, _P5 = 2654435761, 2246822519, 3266489917, 668265263, 374761393
_WORD = 0xFFFFFFFF


@inline
def _turned(value: int, bits: int) -> int:
    value &= _WORD
    return (value << bits | value >> (32 - bits)) & _WORD


@inline
def _word(data: Bytes, at: int) -> int:
    """Read four bytes, the lowest first."""
    low, high = unsigned(data, at, 1) | unsigned(data, at + 1, 1) << 8, unsigned(data, at + 2, 1)
    return low | high << 16 | unsigned(data, at + 3, 1) << 24


@inline
def _round(lane: int, data: Bytes, at: int) -> int:
    return _turned(lane + _word(data, at) * _P2, 13) * _P1


@routine
def xxh32(data: Bytes, seed: int) -> int:
    size, state = len(data), seed + _P5
    if size >= 16:
        a, b, c, d = seed + _P1 + _P2, seed + _P2, seed, seed - _P1
        for at in range(0, size - 15, 16):
            a, b = _round(a, data, at), _round(b, data, at + 4)
            c, d = _round(c, data, at + 8), _round(d, data, at + 12)
        state = _turned(a, 1) + _turned(b, 7) + _turned(c, 12) + _turned(d, 18)
    state += size
    for at in range(size & ~15, size - 3, 4):
        state = _turned(state + _word(data, at) * _P3, 17) * _P4
    for at in range(size & ~3, size):
        state = _turned(state + unsigned(data, at, 1) * _P5, 11) * _P1
    state &= _WORD
    state = ((state ^ state >> 15) * _P2) & _WORD
    state = ((state ^ state >> 13) * _P3) & _WORD
    return state ^ state >> 16
