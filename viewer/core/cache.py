"""A cache that stays within a number of bytes."""

from collections.abc import Hashable
from threading import Lock
from typing import Generic, Protocol, TypeVar

from cachetools import LRUCache

_OVERHEAD = 1024  # an entry's key and bookkeeping, so that tiny tiles cannot pile up without end


class HasByteSize(Protocol):
    """Anything that can say how much memory it takes."""

    @property
    def nbytes(self) -> int: ...


T = TypeVar("T", bound=HasByteSize)


class ByteCache(Generic[T]):
    """A cache that drops its least recently used entries to stay within a budget. Any thread may call it."""

    def __init__(self, budget: int) -> None:
        self._entries: LRUCache[Hashable, T] = LRUCache(budget, lambda entry: entry.nbytes + _OVERHEAD)
        self._lock = Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            return self._entries.get(key)

    def put(self, key: Hashable, entry: T) -> None:
        with self._lock:
            self._entries[key] = entry
