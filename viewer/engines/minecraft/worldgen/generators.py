"""The game's two random generators."""

import hashlib
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable

from viewer.engines.minecraft.options import java_hash
from viewer.engines.minecraft.worldgen.kernels.tables import LEGACY_BITS, LEGACY_FACTOR, LEGACY_STEP

_WORD = 2**64 - 1
_GOLDEN, _SILVER = 0x9E3779B97F4A7C15, 0x6A09E667F3BCC909
_LEGACY_STATES = 2**LEGACY_BITS


def signed(value: int, bits: int = 64) -> int:
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half


def hashed_seed(seed: int) -> int:
    """The seed of the jitter between blocks and cells."""
    return int.from_bytes(hashlib.sha256(struct.pack("<q", seed)).digest()[:8], "little", signed=True)


class Generator(ABC):
    """A seeded source of random numbers. The kernel `draw` takes over its state to draw a lattice."""

    state: tuple[int, int]

    @abstractmethod
    def fork(self) -> Callable[[str], "Generator"]:
        """Draws a family of generators, which has one for each name."""


class Xoroshiro(Generator):
    """The xoroshiro128++ generator, which the game has used since 1.18."""

    def __init__(self, low: int, high: int) -> None:
        self.state = (low, high) if low or high else (_GOLDEN, _SILVER)

    @classmethod
    def seeded(cls, seed: int) -> "Xoroshiro":
        start = (seed ^ _SILVER) & _WORD
        return cls(_mix(start), _mix((start + _GOLDEN) & _WORD))

    def word(self) -> int:
        low, high = self.state
        total, both = (low + high) & _WORD, low ^ high
        self.state = ((low << 49 | low >> 15) ^ both ^ both << 21) & _WORD, (both << 28 | both >> 36) & _WORD
        return ((total << 17 | total >> 47) + low) & _WORD

    def fork(self) -> Callable[[str], Generator]:
        low, high = self.word(), self.word()

        def named(name: str) -> Generator:
            first, second = struct.unpack(">QQ", hashlib.md5(name.encode(), usedforsecurity=False).digest())
            return Xoroshiro(low ^ first, high ^ second)

        return named


def _mix(value: int) -> int:
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    value = (value ^ value >> 27) * 0x94D049BB133111EB & _WORD
    return value ^ value >> 31


class Legacy(Generator):
    """The generator of java.util.Random."""

    def __init__(self, seed: int) -> None:
        self.state = (seed ^ LEGACY_FACTOR) % _LEGACY_STATES, 0

    def _integer(self) -> int:
        self.skip(1)
        return signed(self.state[0] >> (LEGACY_BITS - 32), 32)

    def skip(self, steps: int) -> None:
        """Takes that many steps at once, as a geometric series."""
        power = pow(LEGACY_FACTOR, steps, _LEGACY_STATES * (LEGACY_FACTOR - 1))
        added = LEGACY_STEP * (power - 1) // (LEGACY_FACTOR - 1)
        self.state = (self.state[0] * power + added) % _LEGACY_STATES, 0

    def fork(self) -> Callable[[str], Generator]:
        family = (self._integer() << 32) + self._integer()
        return lambda name: Legacy(family ^ java_hash(name))
