"""What the benchmarks share: timing that tolerates a busy machine, and a table of results."""

import time
from collections.abc import Callable, Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def children_time() -> float:
    """Return the processor time of the child processes that have ended."""
    import resource  # Windows has none, and the other helpers work there

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def best_times(
    jobs: Sequence[Callable[[], object]], rounds: int = 7, clock: Callable[[], float] = time.thread_time
) -> list[float]:
    """Each job's shortest time in seconds. The jobs take turns, so that a slow spell hits all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            start = clock()
            job()
            taken.append(clock() - start)
    return [min(taken) for taken in times]


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headings, title=Text(title), title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*[Text(str(cell)) for cell in row])
    Console().print(table)
