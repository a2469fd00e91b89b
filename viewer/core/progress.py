"""How long work reports, and how it is stopped."""

from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")

Progress = Callable[[float, str], None]
"""Called often by long work with the share done (0 to 1) and what it is doing. May raise `Cancelled`."""


class Cancelled(Exception):
    """Raised by a `Progress` to end the work that called it."""


def silent(done: float, doing: str) -> None:
    """The `Progress` of a caller that does not watch."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` for one stage of a job, which covers `start` to `end` of the whole."""
    return lambda done, doing: progress(start + done * (end - start), doing)


def shared_among(progress: Progress, items: Collection[_Item]) -> Iterator[tuple[_Item, Progress]]:
    """Pair each item with the `Progress` for its equal share of a job."""
    for index, item in enumerate(items):
        yield item, part(progress, index / len(items), (index + 1) / len(items))


_is_cancelled = ContextVar[Callable[[], bool]]("is_cancelled", default=lambda: False)


def cancel_when(condition: Callable[[], bool]) -> None:
    """Make `checkpoint` raise on this thread once the condition holds."""
    _is_cancelled.set(condition)


def checkpoint() -> None:
    """Raise `Cancelled` if this thread's work is no longer wanted. Slow worlds call it while they sample."""
    if _is_cancelled.get()():
        raise Cancelled
