"""A progress bar on standard error, drawn only for a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_WIDTH = 30


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None] | None]:
    """Yield a function of the share done, or None off a terminal. The bar is wiped at the end."""
    if not sys.stderr.isatty():
        yield None
        return
    shown = ""

    def draw(share: float) -> None:
        nonlocal shown
        line = f"{label} [{'#' * int(share * _WIDTH):<{_WIDTH}}] {share:4.0%}"
        if line != shown:
            shown = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        print(f"\r{' ' * len(shown + '^C')}\r", end="", file=sys.stderr, flush=True)
