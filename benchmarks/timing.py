"""Timing and tables for every benchmark."""

from collections.abc import Callable, Iterable, Sequence
from time import perf_counter


def best_time(work: Callable[[], object], budget: float = 0.3) -> float:
    """Seconds of the quickest run among those that fit in `budget` seconds; at least one."""
    best, deadline = float("inf"), perf_counter() + budget
    while True:
        start = perf_counter()
        work()
        end = perf_counter()
        best = min(best, end - start)
        if end > deadline:
            return best


def duration(seconds: float) -> str:
    """Three significant digits in the unit that suits them."""
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
