"""Calling a program's chunk function: one call at a time, checked, and cached."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any
from uuid import uuid4

from numpy.typing import NDArray

from viewer.core.cache import ByteCache
from viewer.core.chunking import Chunking
from viewer.core.layer import Layer
from viewer.core.problems import CALLER_FAULT, InputError
from viewer.core.progress import checkpoint
from viewer.engines.python.values import Categories, named_arrays, readers_for

Generate = Callable[[int, int], Any]

BUDGET = 192 << 20
_FEWEST_CACHED = 9  # chunks, however large they are, so that a chunk and its neighbours fit
_SMALLEST_BATCH = 32  # blocks; below that, the bookkeeping of a batch would cost more than its chunks
# One lock for all worlds, since two may share a function, or the state of `random` that it seeds.
_CALLING = RLock()


@dataclass(frozen=True)
class GeneratedChunk:
    """One chunk's arrays by layer. An array may have a last row and column that the next chunks repeat."""

    arrays: dict[str, NDArray[Any]]

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())


class ChunkGenerator:
    """A function and the chunks that it has made. Making one calls the function for chunk (0, 0)."""

    def __init__(self, generate: Generate, size: int, categories: Categories | None) -> None:
        self.size = size
        self.name = getattr(generate, "__name__", "generate").replace("<lambda>", "generate")
        self.digest = uuid4().hex  # nothing tells whether two functions give the same values
        self.layers: dict[str, Layer] = {}
        """Its keys are fixed, but a layer is replaced whenever a chunk brings a new category."""
        self._generate = generate
        with _CALLING:
            named = self._call(0, 0)
            self._readers = readers_for(named, categories)
            first = self._checked(named, 0, 0)
        self._cache = ByteCache[GeneratedChunk](max(BUDGET, _FEWEST_CACHED * first.nbytes))
        self._cache.put((0, 0), first)

    def chunk(self, cx: int, cz: int) -> GeneratedChunk:
        """Return a chunk from the cache, or else from the function. Any thread may call."""
        if (chunk := self._cache.get((cx, cz))) is None:
            with _CALLING:
                checkpoint()
                if (chunk := self._cache.get((cx, cz))) is None:  # or another thread has just made it
                    chunk = self._checked(self._call(cx, cz), cx, cz)
                    self._cache.put((cx, cz), chunk)
        return chunk

    def _call(self, cx: int, cz: int) -> dict[str, NDArray[Any]]:
        try:
            result = self._generate(cx, cz)
        except Exception as error:
            error.add_note(f"{CALLER_FAULT} {self.name}({cx}, {cz})")
            raise
        return named_arrays(result, f"{self.name}({cx}, {cz})")

    def _checked(self, named: dict[str, NDArray[Any]], cx: int, cz: int) -> GeneratedChunk:
        what, size = f"{self.name}({cx}, {cz})", self.size
        if named.keys() != self._readers.keys():
            raise InputError(f"{what} gives the layers {[*named]}, but chunk (0, 0) has {[*self._readers]}")
        arrays = {}
        for name, reader in self._readers.items():
            if (shape := named[name].shape) not in ((size, size), (size + 1, size + 1)):
                raise InputError(
                    f"{what} gives {name!r} with the shape {shape}, but size={size} needs {(size, size)}, "
                    f"or {(size + 1, size + 1)} if neighbours share an edge"
                )
            arrays[name] = reader.read(named[name], what)
            if name not in self.layers or self.layers[name].categories != reader.layer.categories:
                chunking = Chunking(size, -(-_SMALLEST_BATCH // size) * size)
                self.layers[name] = replace(reader.layer, digest=f"{self.digest}:{name}", chunking=chunking)
        return GeneratedChunk(arrays)
