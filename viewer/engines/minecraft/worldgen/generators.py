"""The game's two random generators."""

import hashlib
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable

from viewer.engines.minecraft.options import java_hash

_WORD = 2**64 - 1
_GOLDEN, _SILVER = 0x9E3779B97F4A7C15, 0x6A09E667F3BCC909
_LEGACY_FACTOR, _LEGACY_STATES = 0x5DEECE66D, 2**48


def signed(value: int, bits: int = 64) -> int:
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half


def hashed_seed(seed: int) -> int:
    """The seed of the jitter between blocks and cells."""
    return int.from_bytes(hashlib.sha256(struct.pack("<q", seed)).digest()[:8], "little", signed=True)


class Generator(ABC):
    """A seeded source of random numbers."""

    @abstractmethod
    def below(self, bound: int) -> int: ...

    @abstractmethod
    def fraction(self) -> float: ...

    @abstractmethod
    def fork(self) -> Callable[[str], "Generator"]:
        """Draws a family of generators, which has one for each name."""


class Xoroshiro(Generator):
    """The xoroshiro128++ generator, which the game has used since 1.18."""

    def __init__(self, low: int, high: int) -> None:
        self._state = (low, high) if low or high else (_GOLDEN, _SILVER)

    @classmethod
    def seeded(cls, seed: int) -> "Xoroshiro":
        start = (seed ^ _SILVER) & _WORD
        return cls(_mix(start), _mix((start + _GOLDEN) & _WORD))

    def word(self) -> int:
        low, high = self._state
        total, both = (low + high) & _WORD, low ^ high
        self._state = ((low << 49 | low >> 15) ^ both ^ both << 21) & _WORD, (both << 28 | both >> 36) & _WORD
        return ((total << 17 | total >> 47) + low) & _WORD

    def below(self, bound: int) -> int:
        while (product := (self.word() & 0xFFFFFFFF) * bound) & 0xFFFFFFFF < 2**32 % bound:
            pass
        return product >> 32

    def fraction(self) -> float:
        return (self.word() >> 11) * 2.0**-53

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
        self._state = (seed ^ _LEGACY_FACTOR) % _LEGACY_STATES

    def _bits(self, count: int) -> int:
        self._state = (self._state * _LEGACY_FACTOR + 11) % _LEGACY_STATES
        return self._state >> (48 - count)

    def skip(self, steps: int) -> None:
        for _ in range(steps):
            self._bits(0)

    def below(self, bound: int) -> int:
        if bound & (bound - 1) == 0:
            return bound * self._bits(31) >> 31
        while (drawn := self._bits(31)) - drawn % bound + bound > 2**31:
            pass
        return drawn % bound

    def fraction(self) -> float:
        return ((self._bits(26) << 27) + self._bits(27)) * 2.0**-53

    def fork(self) -> Callable[[str], Generator]:
        family = (signed(self._bits(32), 32) << 32) + signed(self._bits(32), 32)
        return lambda name: Legacy(family ^ java_hash(name))
